"""The tests that a change adds, and whether they would have caught what it claims to fix."""

from collections.abc import Sequence

from ...core.records import CaseOutcome, CheckResult, Claim, Finding, Outcome, Severity
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.context import Plan
from ...evidence.source import Source
from ...evidence.syntax.cases import Definitions
from ...evidence.syntax.edits import new_tests
from ..rules.catalogue import finding
from .parts import Parts, run_files, selection_for
from .runs import Runs, is_cheap_to_repeat, of_kind
from .suite_notes import SuiteNotes

_PURPOSE = "new tests, old code"


def new_case_ids(change: Change, result: CheckResult) -> list[str]:
    added = Definitions(new_tests(change))
    return [name for name in result.cases if added.answer_to(name)]


def passing_without_the_fix(
    runs: Runs,
    change: Change,
    check: Check,
    result: CheckResult,
    new: Sequence[str],
    claims: Sequence[Claim],
) -> list[Finding]:
    if not (new and change.code_paths and any(claim.speaks_of_a_fix for claim in claims)):
        return []
    if result.outcome is not Outcome.PASS:
        return []
    snapshots = change.new.snapshots
    unfixed = snapshots.overlay(change.new.digest, change.base.digest, change.code_paths)
    before = _run_alone(runs, change, check, result, new, Source(snapshots, unfixed))
    if not before or any(before.cases.get(name) is not CaseOutcome.PASSED for name in new):
        return []
    test = next(test for test in new_tests(change) if test.answers_to(new[0]))
    message = (
        f"The new test `{test.name}` also passes without the fix; add one that fails without it."
    )
    return [
        finding(
            "new-test-passes-before", Severity.NOTE, message, test.path, test.line, subject=new[0]
        )
    ]


def _run_alone(
    runs: Runs, change: Change, check: Check, now: CheckResult, new: Sequence[str], source: Source
) -> CheckResult | None:
    """With as few old tests as the runner allows. None where that would take long."""
    selection = selection_for(check, source)
    notes = SuiteNotes(runs.request.project, check)
    if selection and selection.by_test and not notes.lost_the_probe:
        return Parts(runs, check, selection).run(Plan(dict.fromkeys(new, 1.0)), source, _PURPOSE)
    files = sorted({test.path for test in new_tests(change)})
    if selection and not selection.by_test:
        return run_files(runs, check, source, files, _PURPOSE)
    if not is_cheap_to_repeat(now):
        return None
    return of_kind(runs.for_comparison(check, source, _PURPOSE, new), now.kind)
