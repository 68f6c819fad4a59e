"""A note on tests that would pass, and are skipped or gone. Renames and moves are neither."""

from ...core.case_ids import CaseId
from ...core.records import CaseOutcome, CheckResult, Finding, Severity
from ...core.text import counted
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.syntax.edits import Edit
from ..rules.catalogue import finding
from .comparison import by_function

_MOST_LISTED = 5


def dropped_tests(
    change: Change, check: Check, was: CheckResult, now: CheckResult
) -> list[Finding]:
    if CaseOutcome.PASSED not in now.cases.values():  # a terse runner names no passing test
        return []
    lost = _lost_tests(change, check, was, now)
    if not lost:
        return []
    listed = ", ".join(f"`{name}`" for name in list(lost)[:_MOST_LISTED])
    message = f"The check no longer runs {counted(len(lost), 'test')} that would pass ({listed})."
    edit = next(iter(lost.values()))
    first = edit.after or edit.before
    path, line = (first.path, first.line) if first else (None, None)
    return [finding("test-dropped", Severity.NOTE, message, path, line, subject=listed)]


def _lost_tests(
    change: Change, check: Check, was: CheckResult, now: CheckResult
) -> dict[str, Edit]:
    not_skipped = (id for id, outcome in now.cases.items() if outcome is not CaseOutcome.SKIPPED)
    running = {CaseId(id).function for id in not_skipped}
    passed = (id for id, outcome in was.cases.items() if outcome is CaseOutcome.PASSED)
    missing = [id for id in passed if CaseId(id).function not in running]
    lost: dict[str, Edit] = {}
    for name, ids in by_function(missing).items():
        edit = Edit(change, ids[0], check.cwd)
        was_renamed = edit.after is not None and edit.after.name in running
        if not was_renamed:
            lost[name] = edit
    return lost
