"""Everything that the judge knows, apart from the claims."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..claims import ParsedMessage
from ..core.records import (
    Age,
    CheckKind,
    CheckResult,
    Claim,
    Exam,
    Failure,
    FileChange,
    FileCoverage,
    Finding,
    Outcome,
    Requirement,
    Severity,
    total,
)

if TYPE_CHECKING:
    from ..evidence.agent_runs.ledger import Ledger
    from ..evidence.impact import Impact
    from .statements.work import Weighed


class Answer(NamedTuple):
    """What was run because a claim names it."""

    checks: tuple[str, ...] = ()  # by name
    lack: str = ""  # why something that it names did not run


@dataclass
class Facts:
    message: str = ""
    checks: list[CheckResult] = field(default_factory=list[CheckResult])
    findings: list[Finding] = field(default_factory=list[Finding])
    doubts: list[str] = field(default_factory=list[str])  # missing evidence; each gives review
    notes: list[str] = field(default_factory=list[str])
    changes: Sequence[FileChange] | None = None  # None where there is no base
    statements: "dict[Claim, Weighed]" = field(default_factory=lambda: {})
    answers: dict[Claim, Answer] = field(default_factory=dict[Claim, Answer])
    chores: set[str] = field(default_factory=set[str])  # the checks of formatters and hooks
    agent_runs: "Ledger | None" = None  # None where the agent's commands are not known
    # For each check's command: itself, and the bodies of the scripts that it leads to.
    scripts: Mapping[str, Sequence[str]] = field(default_factory=dict[str, Sequence[str]])
    partial: bool = False  # we ran only a part of the project's tests
    # The checks whose `paths` the change does not touch, by name.
    left_out: dict[str, CheckKind] = field(default_factory=dict[str, CheckKind])
    new_tests: Collection[str] = ()  # ids of the tests that the change adds
    broken: set[str] = field(default_factory=set[str])  # passed on the base, and fail now
    failed_before: set[str] = field(default_factory=set[str])  # known where a check is red
    # What each failure blames that the base shares, and that may come from our surroundings.
    differences: dict[str, str] = field(default_factory=dict[str, str])
    red_only_when_clean: set[str] = field(default_factory=set[str])  # checks, wholly or in part
    written: set[str] = field(default_factory=set[str])  # failures in tests that the change adds
    only_tests_changed: bool = False  # and perhaps documents
    tolerated: set[str] = field(default_factory=set[str])  # red checks with no new failure
    tolerable: set[str] = field(default_factory=set[str])  # the same, where that is not allowed
    known: set[str] = field(default_factory=set[str])  # failures and findings of earlier turns
    left_over: set[str] = field(default_factory=set[str])  # those of edits that no verdict covered
    spans_branches: bool = False  # the message may be about another branch than the one judged
    is_stale: bool = False  # the source has changed since the message was written
    required: set[str] = field(default_factory=set[str])  # the checks that were asked for
    criteria: set[str] = field(default_factory=set[str])  # those that show this task to be done
    requirements: list[Requirement] = field(default_factory=list[Requirement])
    exams: list[Exam] = field(default_factory=list[Exam])
    shows_the_work: bool = False  # a test of an exam passes that could tell this work from none
    isolation: str | None = None
    policy_digest: str | None = None
    impact: "Impact | None" = None
    coverage: Sequence[FileCoverage] = ()
    coverage_range: tuple[float, float] | None = None  # the total, and its kindest reading

    @cached_property
    def parsed(self) -> ParsedMessage:
        return ParsedMessage(self.message)

    @property
    def test_checks(self) -> list[CheckResult]:
        """The test runs. Without any, a command that we do not know stands in for them."""
        return self.of_kind(CheckKind.TESTS) or self.of_kind(CheckKind.OTHER)

    @property
    def has_exam_results(self) -> bool:
        return any(exam.passed or exam.failed for exam in self.exams)

    # The judge asks these for each claim. Nothing asks them while the checks are still gathered.

    @cached_property
    def failing_tests(self) -> list[Failure]:
        """Those that count against the code: not flaky, and from a run that we trust."""
        red = (check for check in self.test_checks if check.outcome is Outcome.FAIL)
        return [each for check in red for each in check.failures if each.age is not Age.FLAKY]

    @cached_property
    def failing_ids(self) -> list[str]:
        return [failure.id for failure in self.failing_tests]

    @cached_property
    def test_ids(self) -> list[str]:
        ran = [test for check in self.test_checks for test in check.cases]
        return list(dict.fromkeys([*ran, *self.failing_ids]))

    def unlisted_beside(self, tests: Sequence[str]) -> int:
        """The failures that were too many to name, if these are all that were named."""
        unlisted = sum(check.unlisted for check in self.test_checks)
        return unlisted if unlisted and len(tests) >= len(self.failing_tests) else 0

    @property
    def tests_passed(self) -> int | None:
        """None where no run has a count."""
        return total(check.passed for check in self.test_checks)

    def findings_of(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is severity]

    def of_kind(self, kind: CheckKind) -> list[CheckResult]:
        return [check for check in self.checks if check.kind is kind]
