"""Run the likeliest tests first, to be red in seconds. A part of a suite is never green."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.case_ids import CaseId
from ...core.records import Age, CaseOutcome, CheckKind, CheckResult, Failure, Outcome
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.context import Instrument, Plan, RunContext
from ...evidence.source import Source, is_under
from ..request import Request
from .background_impact import BackgroundImpact
from .differences import points_at_surroundings
from .parts import Parts, selection_for
from .runs import Runs
from .suite_notes import CoverageMap, SuiteNotes

if TYPE_CHECKING:
    from ...evidence.impact import Impact

_SLOW_SUITE = 10.0  # seconds; a quicker one is red soon enough by itself
_SHARE = 0.07  # of a suite's time, which a green change pays on top
_FIRST_BUDGET = 5.0  # seconds, for a suite that was never timed
_MOST_CONFIRMED = 10

# The odds of failing, for a test next to the change.
_REACHES_IT = 1.0
_IS_NAMED_AFTER_IT = 3.0
_CALLS_IT = 30.0
_FAILED_LAST = 1000.0

_REACHED_ONLY = "--quick ran only the tests that the change reaches"


@dataclass(frozen=True)
class Part:
    result: CheckResult
    broken: set[str] = field(default_factory=set[str])  # passed on the base


class StopAtFailure(Instrument):
    """Ends the whole suite at its first failure, where the runner allows."""

    def before(self, context: RunContext) -> None:
        context.stop_at_failure = True


def run_a_part(
    check: Check, runs: Runs, source: Source, change: Change | None, impact: BackgroundImpact
) -> Part | None:
    """A result that stands in for the whole check; None where the whole must run."""
    request = runs.request
    notes = SuiteNotes(request.project, check)
    if not change or check.in_place or not _is_worth_trying(request, notes):
        return None
    selection = selection_for(check, source)
    if selection is None or (selection.by_test and notes.lost_the_probe):
        return None
    if runs.in_session(check, source):
        return None
    partial = _PartialRuns(runs, check, selection, change, notes)
    odds = partial.odds(impact.result(wait=True))
    if request.options.quick:
        return partial.reached_tests(odds)
    total = notes.total_seconds
    return partial.first_failure(odds, _SHARE * total if total else _FIRST_BUDGET)


def _is_worth_trying(request: Request, notes: SuiteNotes) -> bool:
    if request.options.quick:
        return True
    if not request.options.fail_fast and not (request.origin.session and request.config.fail_first):
        return False
    if not notes.total_seconds:
        return request.options.fail_fast
    return notes.total_seconds >= _SLOW_SUITE


@dataclass
class _PartialRuns(Parts):
    change: Change
    notes: SuiteNotes

    def odds(self, impact: "Impact | None") -> dict[str, float]:
        """By test as the runner names it, or by file."""
        odds = self._odds_by_distance(impact) if impact else {}
        if not self.selection.by_test:
            return odds
        request = self.runs.request
        mapped = CoverageMap(request.project, self.check.cwd)
        for each in impact.changed if impact else ():
            for test in mapped.tests_calling(each.path, each.symbol):
                odds[test] = _CALLS_IT * (0.1 + min(1, odds.get(test, 0)))
        for test in (*self.notes.failed, *request.still_open.regressions):
            # An old failure that cannot end the run would only hide a new one.
            odds[test] = _FAILED_LAST if request.options.quick or self._may_trust(test) else 0
        return odds

    def _odds_by_distance(self, impact: "Impact") -> dict[str, float]:
        cwd = self.check.cwd
        stems = {Path(path).stem.strip("_") for path in self.change.code_paths}
        odds: dict[str, float] = {}
        for test, distance in impact.tests.items():
            path = CaseId(test).place
            if is_under(path, cwd) and path.endswith(self.selection.test_endings):
                is_namesake = any(stem in Path(path).stem for stem in stems)
                nearest = _IS_NAMED_AFTER_IT if is_namesake else _REACHES_IT
                odds[test.removeprefix(f"{cwd}/")] = nearest / (1 + distance) ** 2
        return odds

    def first_failure(self, odds: Mapping[str, float], budget: float) -> Part | None:
        odds = self._of_the_best_files(odds, budget)
        if not odds:
            return None
        plan = Plan(odds, self.notes.seconds, budget)
        result = self.run(plan, self.change.new, "the tests likeliest to fail", 2 * budget + 2)
        if result.outcome is not Outcome.FAIL or not result.failures:
            return None
        failures, on_base = self._repeated(result, plan)
        broken = {each.id for each in failures if each.age is Age.NEW and _passed(each.id, on_base)}
        sure = [each for each in failures if each.id in broken or self._is_known(each)]
        return self._part(result, sure, broken, "stopped at the first failure") if sure else None

    def reached_tests(self, odds: Mapping[str, float]) -> Part:
        result = self.run(Plan(odds), self.change.new, "a selection") if odds else None
        if result is None or result.outcome is Outcome.EMPTY:
            detail = "--quick found no test that reaches the change"
            nothing = CheckResult(self.check.name, CheckKind.TESTS, Outcome.INCOMPLETE)
            return Part(replace(nothing, detail=detail))
        if result.outcome is Outcome.PASS:
            detail = f"{_REACHED_ONLY}, and {result.passed or 'those'} passed"
            return Part(replace(result, outcome=Outcome.INCOMPLETE, detail=detail))
        if result.outcome is Outcome.FAIL and result.failures:
            return self._confirmed(result, Plan(odds))
        return Part(result)

    def _confirmed(self, result: CheckResult, plan: Plan) -> Part:
        failures, on_base = self._repeated(result, plan)
        sure = [each for each in failures if each.age is Age.NEW or self._is_known(each)]
        if sure:
            broken = {each.id for each in sure if _passed(each.id, on_base)}
            return self._part(result, sure, broken, _REACHED_ONLY)
        detail = f"{result.failures[0].id} is flaky, failed before, or needs other tests to run"
        return Part(replace(result, outcome=Outcome.AMBIGUOUS, detail=detail))

    def _part(self, run: CheckResult, sure: list[Failure], broken: set[str], detail: str) -> Part:
        """A count of the passing tests in a part would read as a drop in the history."""
        cases = {each.id: CaseOutcome.FAILED for each in sure if each.id in run.cases}
        result = replace(run, failures=tuple(sure), cases=cases, detail=detail, coverage=None)
        result = replace(result, passed=None, skipped=None, failed=len(sure))
        only_tests_changed = all(map(self.change.is_test_side, self.change.paths))
        return Part(result, set() if only_tests_changed else broken)

    def _repeated(
        self, result: CheckResult, first: Plan
    ) -> tuple[list[Failure], CheckResult | None]:
        """The failures that recur, with their age by the same tests on the base.

        A test that needs others to run first fails there too, and so is never new.
        """
        from .baseline import aged

        failures = result.failures[:_MOST_CONFIRMED]
        places = self.selection.to_repeat([each.id for each in failures], list(first.odds))
        plan = Plan(dict.fromkeys(places, 1.0))
        again = {each.id for each in self.run(plan, self.change.new, "retry").failures}
        result = replace(result, failures=tuple(each for each in failures if each.id in again))
        if not (result.failures and self.change.files):
            return list(result.failures), None
        on_base = self.run(plan, self.change.base, "the code before the change")
        known = self.runs.request.still_open.regressions
        failures = aged(result, on_base, self.change, self.check).failures
        return [replace(f, age=Age.NEW) if f.id in known else f for f in failures], on_base

    def _may_trust(self, test: str) -> bool:
        request = self.runs.request
        return test in request.still_open.regressions or not (
            request.origin.session or request.tolerates_old_failures
        )

    def _is_known(self, failure: Failure) -> bool:
        """Whether it failed like this in the whole suite, so that the order is not to blame."""
        if points_at_surroundings(failure.output, self.change.new, self.runs.request.project):
            return False  # only the whole run shows whether anything else fails
        return self._may_trust(failure.id) and self.notes.failed_alike(failure)

    def _of_the_best_files(self, odds: Mapping[str, float], budget: float) -> dict[str, float]:
        """Each file costs time to load, and more where the runner must then run all of it."""
        ranked = sorted((test for test in odds if odds[test]), key=lambda test: -odds[test])
        files = list(dict.fromkeys(CaseId(test).place for test in ranked))
        files_a_second = 3 if self.selection.by_test else 1
        best = set(files[: 3 + int(budget * files_a_second)])
        return {test: each for test, each in odds.items() if CaseId(test).place in best}


def _passed(test: str, base: CheckResult | None) -> bool:
    """For a file or package that no longer loads, whether it held passing tests."""
    if base is None:
        return False
    if test in base.cases:
        return base.cases[test] is CaseOutcome.PASSED
    passing = (name for name, case in base.cases.items() if case is CaseOutcome.PASSED)
    return any(CaseId(name).is_inside(test) for name in passing)
