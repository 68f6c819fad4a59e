"""The changed lines that no test executed."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ..core.errors import HoldsupError
from ..core.records import Claim, ClaimKind, Finding, Outcome, Severity
from ..core.text import listing, read_text
from ..evidence.change import Change
from .facts import Facts
from .rules.catalogue import finding
from .task import Task

if TYPE_CHECKING:
    from ..evidence.coverage import Meter

_REPORT_BYTES = 256 << 20


def meter_for(task: Task, change: Change | None, claims: Sequence[Claim]) -> "Meter | None":
    """None where coverage is not asked for, or there is nothing to measure."""
    policy, wants_total = task.policy, any(claim.kind is ClaimKind.COVERAGE for claim in claims)
    is_asked = task.measures_coverage or task.coverage_files or policy.coverage_files
    if not (is_asked and change and (change.code_paths or wants_total)):
        return None
    from ..evidence.coverage import Meter

    root = task.project.root
    given = (
        str(path.relative_to(root)) for path in task.coverage_files if path.is_relative_to(root)
    )
    return Meter(change, [*policy.coverage_files, *given], wants_total, task.measures_coverage)


def report_coverage(meter: "Meter", task: Task, facts: Facts) -> Iterator[Finding]:
    from ..evidence.coverage import changed_lines, read_report, total

    for path in task.coverage_files:
        try:
            meter.add(
                hits := read_report(read_text(path, "coverage file", _REPORT_BYTES)), task.cwd
            )
            problem = "" if hits else f"{path} is no LCOV or Cobertura report, or is empty."
        except HoldsupError as error:
            problem = str(error)
        if problem and not (path.is_relative_to(task.project.root) and meter.hits):
            facts.notes.append(f"Coverage: {problem}")
    if any(check.outcome is not Outcome.PASS for check in facts.test_checks):
        facts.notes.append("There is no coverage data, since the tests are not green.")
        return
    facts.coverage = list(changed_lines(meter))
    facts.coverage_range = total(meter) if meter.wants_total else None
    if unknown := [file.path for file in facts.coverage if not file.measured]:
        is_binding = task.policy.rules.get("untested-change") in ("review", "block")
        said = f"There is no coverage data for {listing(unknown)}."
        (facts.doubts if is_binding else facts.notes).append(said)
    tested = sum(len(file.tested) for file in facts.coverage)
    if measured := tested + sum(len(file.untested) for file in facts.coverage):
        facts.notes.append(f"Tests executed {tested:,} of {measured:,} changed statements.")
    for file in (file for file in facts.coverage if file.untested):
        lines = f"line{'s' * bool(file.untested[1:])} {listing(list(_spans(file.untested)), 8)}"
        yield finding(
            "untested-change",
            Severity.NOTE,
            f"No test executed {lines} of {file.path}; add one that does.",
            file.path,
            file.untested[0],
            subject=f"untested {file.path}",
            about=meter.change.new.text(file.path),
        )


def _spans(lines: Sequence[int]) -> Iterator[str]:
    for _, group in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]):
        first, *rest = (line for _, line in group)
        yield f"{first}-{rest[-1]}" if rest else str(first)
