"""Compare a red check with the base, test by test."""

from collections import Counter
from dataclasses import replace

from ...core.case_ids import CaseId
from ...core.records import Age, CaseOutcome, CheckKind, CheckResult, Failure, Outcome
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.syntax.cases import file_of
from ...evidence.syntax.edits import Edit
from .failures import identity


def aged(result: CheckResult, base: CheckResult | None, change: Change) -> CheckResult:
    """Mark each failure as new or pre-existing, as far as the base's run shows it."""
    if base is None or base.outcome not in (Outcome.PASS, Outcome.FAIL, Outcome.EMPTY):
        return result
    old = Counter(_followed(identity(base, failure), change) for failure in base.failures)
    failures: list[Failure] = []
    for failure in result.failures:
        key = identity(result, failure)
        age = Age.PREEXISTING if old[key] > 0 else _age_of_unmatched(key, result, base)
        old[key] -= 1
        failures.append(replace(failure, age=failure.age or age))
    return replace(result, failures=tuple(failures))


def _age_of_unmatched(name: str, result: CheckResult, base: CheckResult) -> Age | None:
    if base.outcome is not Outcome.FAIL or name in base.cases:
        return Age.NEW
    if result.kind is not CheckKind.TESTS:
        return Age.NEW if base.failures else None
    moved = [f.id for f in base.failures if f.id in base.cases and f.id not in result.cases]
    if CaseId(name).function in {CaseId(each).function for each in moved}:
        return Age.PREEXISTING
    # Where the base did not build, or named nothing, this test may have been failing there too.
    all_loaded = base.failures and all(failure.id in base.cases for failure in base.failures)
    return Age.NEW if all_loaded else None


def broken_tests(result: CheckResult, base: CheckResult, change: Change, check: Check) -> set[str]:
    """The tests that passed on the base and fail now, test-first work aside.

    A command that names no test stands for all that it runs.
    """
    if result.kind not in (CheckKind.TESTS, CheckKind.OTHER):
        return set()
    if not result.failures:
        was_green = base.outcome is Outcome.PASS and not result.threshold_missed
        return {result.name} if was_green and not change.test_paths else set()
    if all(map(change.is_test_side, change.paths)):
        return set()
    return {
        failure.id
        for failure in result.failures
        if failure.age is Age.NEW and _passed_before(failure.id, result, base, change, check.cwd)
    }


def _passed_before(
    name: str, result: CheckResult, base: CheckResult, change: Change, cwd: str
) -> bool:
    if name in base.cases:
        return base.cases[name] is CaseOutcome.PASSED
    if name not in result.cases:
        # A file that does not load; if it was just edited, it may await code still to come.
        return base.passed != 0 and file_of(name, change.new, cwd) not in change.test_paths
    lists_passes = CaseOutcome.PASSED in base.cases.values()
    return not lists_passes and Edit(change, name, cwd).before is not None


def _followed(name: str, change: Change) -> str:
    for file in change.files:
        if file.old_path and name.startswith(file.old_path):
            return file.path + name.removeprefix(file.old_path)
    return name
