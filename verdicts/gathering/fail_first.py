"""Run the likeliest tests first, to be red in seconds. A part of a suite is never green."""

import posixpath
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.records import Age, CaseOutcome, CheckKind, CheckResult, Failure, Outcome
from ...evidence.change import Change
from ...evidence.checks import Check, probes
from ...evidence.checks.running import Gauge
from ...evidence.checks.scripts import Reach, reach_of
from ...evidence.source import Source, is_under
from .background_impact import BackgroundImpact
from .runs import Runs
from .selection import is_narrowed
from .suite_notes import CoverageMap, SuiteNotes

if TYPE_CHECKING:
    from ...evidence.impact import Impact

_SLOW_SUITE = 10.0  # seconds; a quicker one is red soon enough by itself
_SHARE = 0.07  # of a suite's time, which a green change pays on top
_FIRST_BUDGET = 5.0  # seconds, for a suite that was never timed
_CALLS_IT, _FAILED_LAST = 30.0, 1000.0
_MOST_CONFIRMED = 10


@dataclass(frozen=True)
class Part:
    result: CheckResult
    broken: set[str] = field(default_factory=set[str])  # passed on the base


@dataclass(frozen=True)
class _Plan(Gauge):
    """Narrows a run to the tests with odds of failing."""

    odds: Mapping[str, float]
    seconds: Mapping[str, float] = field(default_factory=dict[str, float])
    budget: float = 0  # with none, all of them run, in their own order

    def plant(self, folder: Path, reach: Reach, variables: dict[str, str]) -> None:
        probes.wish(folder, plan=vars(self))


class StopAtFailure(Gauge):
    """Ends the whole suite at its first failure, where the runner allows."""

    def plant(self, folder: Path, reach: Reach, variables: dict[str, str]) -> None:
        probes.wish(folder, stop_at_failure=True)


def run_a_part(
    check: Check, runs: Runs, source: Source, change: Change | None, impact: BackgroundImpact
) -> Part | None:
    """A result that stands in for the whole check; None where the whole must run."""
    request = runs.request
    is_asked = request.options.fail_fast or request.options.quick
    if (
        not change
        or check.in_place
        or not (is_asked or (request.origin.session and request.config.fail_first))
    ):
        return None
    notes = SuiteNotes(request.project, check)
    total = notes.total_seconds
    is_slow = total >= _SLOW_SUITE if total else is_asked
    runner = _steerable_runner(check, source) if is_slow or request.options.quick else None
    if (
        not runner
        or (runner == "pytest" and notes.lost_the_probe)
        or runs.in_session(check, source)
    ):
        return None
    scout = _Scout(check, runner, runs, change, notes)
    odds = scout.odds(impact.result(wait=True))
    if request.options.quick:
        return scout.selection(odds)
    return scout.first_failure(odds, _SHARE * total if total else _FIRST_BUDGET)


def _steerable_runner(check: Check, source: Source) -> str | None:
    reach = reach_of(check, source)
    match [runner.name for runner in reach.runners if runner.kind is CheckKind.TESTS]:
        case ["pytest"]:
            return "pytest"
        case ["jest" | "vitest" as name] if not is_narrowed(check, source):
            return name
        case ["go"] if reach.is_one_program and " ./..." in check.command:
            return "go"
        case _:
            return None


@dataclass
class _Scout:
    check: Check
    runner: str
    runs: Runs
    change: Change
    notes: SuiteNotes

    def odds(self, impact: "Impact | None") -> dict[str, float]:
        """By test as the runner names it, or by file."""
        cwd, request = self.check.cwd, self.runs.request
        endings = {"pytest": ".py", "go": "_test.go"}.get(self.runner, ("js", "ts", "jsx", "tsx"))
        stems = {Path(path).stem.strip("_") for path in self.change.code_paths}
        odds: dict[str, float] = {}
        for test, distance in impact.tests.items() if impact else ():
            path = test.partition("::")[0]
            if is_under(path, cwd) and path.endswith(endings):
                is_namesake = any(stem in Path(path).stem for stem in stems)
                odds[test.removeprefix(f"{cwd}/")] = (1 + 2 * is_namesake) / (1 + distance) ** 2
        if self.runner == "pytest":
            mapped = CoverageMap(request.project, cwd)
            for each in impact.changed if impact else ():
                for test in mapped.tests_calling(each.path, each.symbol):
                    odds[test] = _CALLS_IT * (0.1 + min(1, odds.get(test, 0)))
            for test in (*self.notes.failed, *request.still_open.regressions):
                # An old failure that cannot end the run would only hide a new one.
                odds[test] = _FAILED_LAST if request.options.quick or self._may_trust(test) else 0
        return odds

    def first_failure(self, odds: Mapping[str, float], budget: float) -> Part | None:
        if not (odds := self._of_the_best_files(odds, budget)):
            return None
        plan = _Plan(odds, self.notes.seconds, budget)
        result = self._run(plan, self.change.new, "the likeliest tests first", 2 * budget + 2)
        if result.outcome is not Outcome.FAIL or not result.failures:
            return None
        failures, on_base = self._repeated(result, plan)
        broken = {each.id for each in failures if each.age is Age.NEW and _passed(each.id, on_base)}
        sure = [each for each in failures if each.id in broken or self._is_known(each)]
        return self._part(result, sure, broken, "stopped at the first failure") if sure else None

    def selection(self, odds: Mapping[str, float]) -> Part:
        nothing = CheckResult(self.check.name, CheckKind.TESTS, Outcome.INCOMPLETE)
        nothing = replace(nothing, detail="--quick found no test that reaches the change")
        result = self._run(_Plan(odds), self.change.new, "a selection") if odds else nothing
        detail = "--quick ran only the tests that the change reaches"
        if result.outcome is Outcome.EMPTY:
            return Part(nothing)
        if result.outcome is Outcome.PASS:
            detail = f"{detail}, and {result.passed or 'those'} passed"
            return Part(replace(result, outcome=Outcome.INCOMPLETE, detail=detail))
        if result.outcome is not Outcome.FAIL or not result.failures:
            return Part(result)
        failures, on_base = self._repeated(result, _Plan(odds))
        if sure := [each for each in failures if each.age is Age.NEW or self._is_known(each)]:
            broken = {each.id for each in sure if _passed(each.id, on_base)}
            return self._part(result, sure, broken, detail)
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
        self, result: CheckResult, first: _Plan
    ) -> tuple[list[Failure], CheckResult | None]:
        """The failures that recur, with their age by the same tests on the base.

        A test that needs others to run first fails there too, and so is never new.
        """
        from .baseline import aged

        failures = result.failures[:_MOST_CONFIRMED]
        plan = _Plan(dict.fromkeys(self._places(failures, first), 1.0))
        again = {each.id for each in self._run(plan, self.change.new, "retry").failures}
        result = replace(result, failures=tuple(each for each in failures if each.id in again))
        if not (result.failures and self.change.files):
            return list(result.failures), None
        on_base = self._run(plan, self.change.base, "the base")
        known = self.runs.request.still_open.regressions
        failures = aged(result, on_base, self.change).failures
        return [replace(f, age=Age.NEW) if f.id in known else f for f in failures], on_base

    def _places(self, failures: Sequence[Failure], first: _Plan) -> list[str]:
        if self.runner == "pytest":
            return [each.id for each in failures]
        if self.runner == "go":
            return list(first.odds)
        return [each.id.partition(" > ")[0] for each in failures]

    def _may_trust(self, test: str) -> bool:
        request = self.runs.request
        return test in request.still_open.regressions or not (
            request.origin.session or request.tolerates_old_failures
        )

    def _is_known(self, failure: Failure) -> bool:
        """Whether it failed like this in the whole suite, so that the order is not to blame."""
        return self._may_trust(failure.id) and self.notes.failed_alike(failure)

    def _of_the_best_files(self, odds: Mapping[str, float], budget: float) -> dict[str, float]:
        """Each file costs time to load. Other runners cannot be stopped between tests."""
        ranked = sorted((test for test in odds if odds[test]), key=lambda test: -odds[test])
        files = list(dict.fromkeys(test.partition("::")[0] for test in ranked))
        best = set(files[: 3 + int(budget * (3 if self.runner == "pytest" else 1))])
        return {test: each for test, each in odds.items() if test.partition("::")[0] in best}

    def _run(self, plan: _Plan, source: Source, purpose: str, seconds: float = 0) -> CheckResult:
        check = self.check
        if self.runner == "go":
            packages = sorted({f"./{posixpath.dirname(path)}" for path in plan.odds})
            check = replace(check, command=check.command.replace("./...", shlex.join(packages)))
        return self.runs.steered(check, source, plan, purpose, seconds)


def _passed(test: str, base: CheckResult | None) -> bool:
    """For a file or package that no longer loads, whether it held passing tests."""
    if base is None or test in base.cases:
        return bool(base and base.cases[test] is CaseOutcome.PASSED)
    passing = (name for name, case in base.cases.items() if case is CaseOutcome.PASSED)
    return any(name.startswith((f"{test}::", f"{test} > ")) for name in passing)
