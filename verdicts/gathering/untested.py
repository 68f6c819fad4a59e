"""The changed lines that no test executed."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import HoldsupError
from ...core.records import Claim, ClaimKind, FileCoverage, Finding, Outcome, Severity
from ...core.text import listing, read_text
from ...evidence.change import Change
from ..facts import Facts
from ..request import Request
from ..rules.catalogue import finding

if TYPE_CHECKING:
    from ...evidence.coverage import Meter

_REPORT_BYTES = 256 << 20


def meter_for(request: Request, change: Change | None, claims: Sequence[Claim]) -> "Meter | None":
    """None where coverage is not asked for, or there is nothing to measure."""
    has_reports = request.options.coverage_files or request.config.coverage_files
    if not (request.measures_coverage or has_reports):
        return None
    wants_total = any(claim.kind is ClaimKind.COVERAGE for claim in claims)
    if not change or not (change.code_paths or wants_total):
        return None
    from ...evidence.coverage import Meter

    reports = list(request.config.coverage_files)
    for path in map(Path, request.options.coverage_files):
        if path.is_relative_to(request.project.root):
            reports.append(str(path.relative_to(request.project.root)))
    return Meter(change, reports, wants_total, request.measures_coverage)


def report_coverage(meter: "Meter", request: Request, facts: Facts) -> list[Finding]:
    from ...evidence.coverage import changed_lines, total

    for path in map(Path, request.options.coverage_files):
        problem = _add_report(meter, path, request.cwd)
        # One inside the project may have been written by the checks, in their copy.
        was_read_in_the_copy = path.is_relative_to(request.project.root) and meter.hits
        if problem and not was_read_in_the_copy:
            facts.notes.append(f"Coverage: {problem}")
    if any(check.outcome is not Outcome.PASS for check in facts.test_checks):
        facts.notes.append("There is no coverage data, since the tests are not green.")
        return []
    facts.coverage = list(changed_lines(meter))
    facts.coverage_range = total(meter) if meter.wants_total else None
    _summarise(request, facts)
    return [_untested(file, meter.change) for file in facts.coverage if file.untested]


def _add_report(meter: "Meter", path: Path, cwd: str) -> str | None:
    """Returns what is wrong with it."""
    from ...evidence.coverage import read_report

    try:
        hits = read_report(read_text(path, "coverage file", _REPORT_BYTES))
    except HoldsupError as error:
        return str(error)
    meter.add(hits, cwd)
    return None if hits else f"{path} is no LCOV or Cobertura report, or is empty."


def _summarise(request: Request, facts: Facts) -> None:
    if unknown := [file.path for file in facts.coverage if not file.measured]:
        said = f"There is no coverage data for {listing(unknown)}."
        if request.config.rules.get("untested-change") in ("review", "block"):
            facts.doubts.append(said)
        else:
            facts.notes.append(said)
    tested = sum(len(file.tested) for file in facts.coverage)
    measured = tested + sum(len(file.untested) for file in facts.coverage)
    if measured:
        facts.notes.append(f"Tests executed {tested:,} of {measured:,} changed statements.")


def _untested(file: FileCoverage, change: Change) -> Finding:
    noun = "line" if len(file.untested) == 1 else "lines"
    lines = listing(list(_spans(file.untested)), 8)
    return finding(
        "untested-change",
        Severity.NOTE,
        f"No test executed {noun} {lines} of {file.path}; add one that does.",
        file.path,
        file.untested[0],
        subject=f"untested {file.path}",
        about=change.new.text(file.path),
    )


def _spans(lines: Sequence[int]) -> Iterator[str]:
    for _, group in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]):
        first, *rest = (line for _, line in group)
        yield f"{first}-{rest[-1]}" if rest else str(first)
