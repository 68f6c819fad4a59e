"""Run the chosen checks on the change, and compare each red one with the base."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...core.records import Age, CheckKind, CheckResult, Failure, Outcome
from ...core.text import listing
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.context import Instrument
from ...evidence.source import Source
from ...evidence.workspaces.confinement import shortfall
from ..facts import Facts
from ..judge.wording import has_only_old_failures
from ..own_runs import excused_by_agents_run
from .background_impact import BackgroundImpact
from .differences import of_a_stand_in, points_at_surroundings, shared_differences, with_differences
from .fail_first import Part, StopAtFailure, run_a_part
from .failures import identity, with_age
from .runs import Runs, counterpart, ran_to_its_end
from .suite_notes import RedChecks

if TYPE_CHECKING:
    from ...evidence.coverage import Meter
    from .additions import AdditionsWatch


class Checking:
    def __init__(self, runs: Runs, source: Source, change: Change | None, facts: Facts) -> None:
        self._runs = runs
        self._request = runs.request
        self._source = source
        self._change = change
        self._facts = facts
        self.ran: list[tuple[Check, CheckResult]] = []  # those that ran whole
        self.is_cut_short = False  # some tests were left out, so there is no replay

    def run_all(
        self, checks: Sequence[Check], impact: BackgroundImpact, meter: "Meter | None"
    ) -> bool:
        """Returns whether it went through every test of every check without stopping."""
        options = self._request.options
        for check in checks:
            first = len(self._facts.checks)
            part = run_a_part(check, self._runs, self._source, self._change, impact)
            if part:
                self._take_part(check, part)
            else:
                self._run(check, [meter.on(check)] if meter else [])
            last = self._facts.checks[-1]
            self._note_written_tests(check, self._facts.checks[first:])
            self._note_if_red(check, self._facts.checks[first:])
            is_red = last.outcome is Outcome.FAIL and last.name not in self._facts.tolerated
            failed_first = part is not None and not options.quick
            if is_red and (options.fail_fast or failed_first):
                if check is not checks[-1]:
                    self.is_cut_short = True
                return False
        self._set_aside_packages_without_tests()
        return not self.is_cut_short

    def _set_aside_packages_without_tests(self) -> None:
        """Beside a suite that ran, a package that never had a test leaves nothing in doubt."""
        request, facts = self._request, self._facts
        if all(check.outcome is Outcome.EMPTY for check in facts.test_checks):
            return
        asked_for = (request.given_check, *request.criteria, *request.config.named_checks)
        for check, result in list(self.ran):
            if check in asked_for or check.name in facts.required or not _has_no_test(result):
                continue
            on_base = self._on_the_base(check, result, self._change) if self._change else None
            if on_base and _has_no_test(on_base):
                self.ran.remove((check, result))
                facts.checks[:] = [each for each in facts.checks if each.name != result.name]
                facts.notes.append(f"{check.name} has no tests, and had none before the change.")

    def regressions(self) -> tuple[str, ...]:
        """What the agent has broken so far. Only a whole run shows that a test is mended."""
        checks = self._facts.checks
        tests = [check for check in checks if check.kind is CheckKind.TESTS]
        names_its_tests = all(check.outcome is Outcome.PASS or check.cases for check in tests)
        broken: list[str] = []
        if self.is_cut_short or not names_its_tests:
            broken += self._request.still_open.regressions
        for result in checks:
            broken += [identity(result, each) for each in result.failures if each.age is Age.NEW]
        return tuple(dict.fromkeys(broken))

    def _note_if_red(self, check: Check, results: Sequence[CheckResult]) -> None:
        """So that a later turn runs it again, whatever paths that turn touches."""
        request = self._request
        if request.origin.session and any(each.paths for each in request.config.named_checks):
            counting = [each for each in results if each.name not in self._facts.tolerated]
            is_red = any(each.outcome is not Outcome.PASS for each in counting)
            RedChecks(request.project).keep(check.name, is_red=is_red)

    def _note_written_tests(self, check: Check, results: Sequence[CheckResult]) -> None:
        red = [result for result in results if result.outcome is Outcome.FAIL]
        if not (red and self._change and self._change.test_paths):
            return
        from .written_tests import WrittenTests

        written = WrittenTests(self._change, check.cwd)
        self._facts.only_tests_changed = written.is_all_that_changed
        for result in red:
            self._facts.written |= written.failures_of(result)

    def _take_part(self, check: Check, part: Part) -> None:
        self._add(self._explained(check, part.result))
        self._facts.broken |= part.broken
        self._facts.known |= set(self._request.still_open.regressions)
        self._facts.partial = True
        self.is_cut_short = True

    def _run(self, check: Check, instruments: Sequence[Instrument]) -> None:
        stops_early = self._request.options.fail_fast and not self._request.tolerates_old_failures
        results = self._results(check, instruments, stops_early)
        for result in (self._explained(check, each) for each in results):
            if stops_early and result.outcome is Outcome.FAIL:
                self.is_cut_short = True
            else:
                self.ran.append((check, result))
            self._add(result)
            if self._facts.checks[-1].outcome is Outcome.FAIL and self._change:
                self._facts.checks[-1] = self._compared(check, result, self._change)

    def _explained(self, check: Check, result: CheckResult) -> CheckResult:
        """Under `--clean`, with what the live environment has that it lacks."""
        has_run = result.environment_digest and result.exit_code is not None
        died_for_a_package = result.undeclared and result.outcome is not Outcome.TIMEOUT
        is_red = result.outcome in (Outcome.FAIL, Outcome.ERROR) or died_for_a_package
        if not (has_run and is_red):
            return result
        from .live_environment import with_cause

        explained = with_cause(result, check, self._source, self._request)
        if explained:
            self._facts.red_only_when_clean.add(result.name)
        return explained or result

    def _results(
        self, check: Check, instruments: Sequence[Instrument], stops_early: bool
    ) -> list[CheckResult]:
        watch = self._watch_for(check)
        if stops_early:
            stopping = [*instruments, StopAtFailure()]
            results = self._runs.on_change(check, self._source, stopping, watch)
            failures = [failure for result in results for failure in result.failures]
            # One that may be no fault of the code has stopped the run, and hidden the rest.
            if not any(map(self._may_be_no_fault, failures)):
                return results
        return self._runs.on_change(check, self._source, instruments, watch)

    def _watch_for(self, check: Check) -> "AdditionsWatch | None":
        change = self._change
        if change is None or not any(map(change.is_test_side, change.paths)):
            return None
        from .additions import watch_for

        return watch_for(check, change)

    def _may_be_no_fault(self, failure: Failure) -> bool:
        if failure.age is Age.FLAKY:
            return True
        return points_at_surroundings(failure.output, self._source, self._request.project)

    def _add(self, result: CheckResult) -> None:
        self._facts.isolation = self._runs.isolation
        in_place = bool(self._runs.ran_in_place)
        if warning := shortfall(self._request.confinement, in_place):
            self._facts.notes.append(f"Warning: {warning}")
        if result.name not in self._facts.red_only_when_clean:
            result = excused_by_agents_run(result, self._facts.agent_runs)
        self._facts.checks.append(result)

    def _compared(self, check: Check, result: CheckResult, change: Change) -> CheckResult:
        from .baseline import aged, broken_tests

        facts = self._facts
        on_base = self._on_the_base(check, result, change)
        result = aged(result, on_base, change, check)
        if on_base:
            facts.broken |= broken_tests(result, on_base, change, check)
            facts.failed_before |= {failure.id for failure in on_base.failures}
        result = self._with_earlier_regressions(result)
        if not ran_to_its_end(result, check, self._source):
            facts.partial = True
        elif _is_tolerable(result):
            allowed = self._request.tolerates_old_failures
            (facts.tolerated if allowed else facts.tolerable).add(result.name)
        if on_base and result.name not in facts.red_only_when_clean:
            differences = shared_differences(result, on_base, change, self._request.project)
            differences = of_a_stand_in(result, on_base, check) | differences
            facts.differences |= differences
            result = with_differences(result, differences, result.name in facts.tolerated)
        return _with_unknown_ages_noted(result)

    def _on_the_base(self, check: Check, result: CheckResult, change: Change) -> CheckResult | None:
        if not change.files:
            return result
        failed = [failure.id for failure in result.failures]
        can_select = self.is_cut_short and all(name in result.cases for name in failed)
        only = failed if can_select else ()
        results = self._runs.for_comparison(check, change.base, "the code before the change", only)
        base = counterpart(results, result)
        if base and _may_be_green_in_part(base, result, results):
            return replace(base, stopped_early=True)
        return base

    def _with_earlier_regressions(self, result: CheckResult) -> CheckResult:
        """What the agent broke in an earlier turn is in this turn's base, but is its own doing."""
        earlier = self._request.still_open.regressions
        own = {each.id for each in result.failures if identity(result, each) in earlier}
        self._facts.known |= own
        return with_age(result, own, Age.NEW)


def _has_no_test(result: CheckResult) -> bool:
    return result.outcome is Outcome.EMPTY and not result.skipped


def _may_be_green_in_part(
    base: CheckResult, now: CheckResult, beside: Sequence[CheckResult]
) -> bool:
    """Whether another step of the command failed, and may have kept some of this from running."""
    if base.outcome is Outcome.FAIL or not any(each.outcome is not Outcome.PASS for each in beside):
        return False
    if base.kind is CheckKind.TESTS:
        return len(beside) > 1
    # A linter that printed nothing is taken for green, unless a known tool explains the failure.
    return base.runner != now.runner or not any(each.failures for each in beside)


def _with_unknown_ages_noted(result: CheckResult) -> CheckResult:
    unknown = [failure.id for failure in result.failures if failure.age is None]
    if not unknown:
        return result
    note = f"it is not known whether {listing(unknown)} failed before the change"
    return replace(result, notes=(*result.notes, note))


def _is_tolerable(result: CheckResult) -> bool:
    return has_only_old_failures(result) and not result.threshold_missed and result.passed != 0
