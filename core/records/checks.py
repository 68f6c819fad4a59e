"""What came of a check."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from .storing import UNSTORED


class CheckKind(StrEnum):
    TESTS = "tests"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    OTHER = "other"


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    EMPTY = "empty"  # no test was executed
    INCOMPLETE = "incomplete"  # interrupted or cut off
    AMBIGUOUS = "ambiguous"  # red and green for the same thing, or not surely about this source
    TIMEOUT = "timeout"
    ERROR = "error"  # could not run
    UNKNOWN = "unknown"  # a log that no reader knows


class CaseOutcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"  # also pending, ignored, todo and expected failures


class Age(StrEnum):
    NEW = "new"
    PREEXISTING = "preexisting"
    FLAKY = "flaky"


@dataclass(frozen=True)
class Failure:
    """A failing test, a suite that did not load, or one lint or type error."""

    id: str
    output: str = ""
    age: Age | None = None  # None until it is compared with the base
    packages: tuple[str, ...] = ()  # those that it fails in, where one command ran several


@dataclass(frozen=True)
class Tool:
    name: str
    version: str


@dataclass(frozen=True)
class CheckResult:
    name: str
    kind: CheckKind
    outcome: Outcome
    passed: int | None = None  # None where the output has no counts
    failed: int | None = None
    skipped: int | None = None
    failures: tuple[Failure, ...] = ()
    detail: str = ""  # what the counts do not say: "interrupted", "coverage 71% is under 90%"
    notes: tuple[str, ...] = ()  # harmless but worth knowing: "1 test passed on its second try"
    coverage: float | None = None  # total percent
    threshold_missed: bool = False  # red only because of a coverage threshold
    runner: str | None = None  # the log reader that recognised the output
    command: str | None = None  # None where we were handed a log
    exit_code: int | None = None
    seconds: float | None = None
    output: str = ""  # the last lines, kept where it is not green
    tools: tuple[Tool, ...] = ()  # those whose version could be read when it ran
    cases: Mapping[str, CaseOutcome] = field(
        default_factory=dict[str, CaseOutcome], repr=False, compare=False, metadata=UNSTORED
    )
    # The runner says that it ended before some of its tests.
    stopped_early: bool = field(default=False, repr=False, compare=False, metadata=UNSTORED)
    cwd: str | None = None  # where it ran, from the project's root; None for a log
    # Failures that are counted in `failed`, but were too many to name.
    unlisted: int = field(default=0, repr=False, compare=False, metadata=UNSTORED)
    # What an analyser found that is less than an error.
    warnings: int = field(default=0, repr=False, compare=False, metadata=UNSTORED)
    # It was green on the project's old build output, before we built that anew.
    passed_unbuilt: bool = field(default=False, repr=False, compare=False, metadata=UNSTORED)
    # Under `--clean`: of the manifests, lock files and toolchain that its environment came from.
    environment_digest: str | None = None
    # What its output shows that only the live environment has, each in a few words.
    undeclared: tuple[str, ...] = field(default=(), repr=False, compare=False, metadata=UNSTORED)

    @property
    def failure_count(self) -> int:
        """Where there are very many, `failures` holds only some."""
        return max(self.failed or 0, len(self.failures))


def total(counts: Iterable[int | None]) -> int | None:
    """The sum of the counts that are known; None where none is."""
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


@dataclass(frozen=True)
class AgentCommand:
    """A command that the agent itself ran, as its hooks or transcript record it."""

    command: str
    exit_code: int | None = None
    edited_since: bool = False  # the agent changed files after it
