"""The tests that a change adds, and whether they would have caught what it claims to fix."""

from collections.abc import Sequence

from ...core.records import CaseOutcome, CheckResult, Claim, Finding, Outcome, Severity
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.source import Source
from ...evidence.syntax.edits import new_tests
from ..rules.catalogue import finding
from .runs import Runs, is_cheap_to_repeat, of_kind


def new_case_ids(change: Change, result: CheckResult) -> list[str]:
    added = new_tests(change)
    return [name for name in result.cases if any(test.answers_to(name) for test in added)]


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
    if result.outcome is not Outcome.PASS or not is_cheap_to_repeat(result):
        return []
    snapshots = change.new.snapshots
    unfixed = snapshots.overlay(change.new.digest, change.base.digest, change.code_paths)
    results = runs.for_comparison(check, Source(snapshots, unfixed), "new tests, old code", new)
    before = of_kind(results, result.kind)
    if not before or any(before.cases.get(name) is not CaseOutcome.PASSED for name in new):
        return []
    test = next(test for test in new_tests(change) if test.answers_to(new[0]))
    message = f"The new test `{test.name}` also passes without the fix; add one that fails there."
    return [
        finding(
            "new-test-passes-before", Severity.NOTE, message, test.path, test.line, subject=new[0]
        )
    ]
