"""Weigh a run's printed summaries, its probes and its exit code against each other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.case_ids import CaseId
from ...core.records import CaseOutcome, CheckKind, CheckResult, Outcome, total
from ...core.text import counted, one_line
from ...core.tools import is_a_prover, is_an_analyser, is_an_analysers
from ..layout import is_code
from ..logs import Runner
from ..logs.unstarted import set_up_problem
from ..runners import runner_named
from ..workspaces import Finished
from .expansion import Expansion
from .probes import ProbeResults

_WORST_FIRST = (
    Outcome.FAIL,
    Outcome.ERROR,
    Outcome.INCOMPLETE,
    Outcome.AMBIGUOUS,
    Outcome.UNKNOWN,
    Outcome.EMPTY,
    Outcome.PASS,
)
_NOT_EXECUTABLE = (126, 127)  # a shell's exit codes


@dataclass(frozen=True)
class Observed:
    """All that one run of a command showed."""

    printed: Sequence[CheckResult]
    probed: ProbeResults
    finished: Finished
    ending: str  # the last of what it printed


def conclude(kind: CheckKind, expansion: Expansion, observed: Observed) -> list[CheckResult]:
    """One result for each kind of tool and for each analyser, with those of `kind` first."""
    finished = observed.finished
    results = _reported(kind, expansion, observed)
    if finished.timed_out:
        return _timed_out(kind, results, finished)
    cause = _why_not_started(observed, results, bool(expansion.runners))
    if cause:
        return [CheckResult("", kind, Outcome.ERROR, detail=cause)]
    results = _with_unheard(kind, results, expansion.runners, finished)
    if not results:
        results = [CheckResult("", kind, Outcome.PASS)]
    if finished.exit_code != 0 and all(result.outcome is Outcome.PASS for result in results):
        results = _with_exit_code(results, expansion, observed)
    return [_doubted(_unless_partial(each, expansion), finished.doubt) for each in results]


def _unless_partial(result: CheckResult, expansion: Expansion) -> CheckResult:
    if result.outcome is not Outcome.PASS:
        return result
    runner = runner_named(result.runner)
    steps = [step for step in expansion.steps if step.tool and step.tool.name == runner.name]
    limits = [runner.checks_only_a_part(step) for step in steps]
    if limits and all(limits):
        return replace(result, outcome=Outcome.AMBIGUOUS, detail=limits[0])
    return result


def _with_exit_code(
    results: Sequence[CheckResult], expansion: Expansion, observed: Observed
) -> list[CheckResult]:
    """Every tool that spoke was green, so a later step failed, or did not start."""
    first, *others = results
    outcome, detail = Outcome.FAIL, f"exit code {observed.finished.exit_code}"
    if problem := set_up_problem(observed.ending, tests_ran=True):
        outcome, detail = Outcome.ERROR, problem
    elif is_a_prover(first.runner) and expansion.is_one_program:
        outcome, detail = Outcome.AMBIGUOUS, f"no check is unproved, yet it ended with {detail}"
    elif is_a_prover(first.runner):  # the proof stands, whatever failed beside it
        return [CheckResult("", CheckKind.OTHER, outcome, detail=detail), *results]
    return [replace(first, outcome=outcome, detail=detail), *others]


def _reported(kind: CheckKind, expansion: Expansion, observed: Observed) -> list[CheckResult]:
    """What the tools themselves said, in print and to the probes."""
    probed = observed.probed
    exited_well = observed.finished.exit_code == 0
    printed = [_without_suites(_in_check(each, kind, exited_well)) for each in observed.printed]
    if printed and expansion.is_one_program and exited_well and probed.is_green:
        printed = [_as_probed(printed, probed)]
    if exited_well and probed.is_green and _has_quiet_reporters(expansion, observed):
        printed.append(CheckResult("", CheckKind.TESTS, Outcome.PASS, runner=min(probed.runners)))
    # An analyser's result stays apart, since it says nothing of a claim about another tool.
    analysed = list(filter(is_an_analysers, printed))
    by_kind = _merged_by_kind([each for each in printed if each not in analysed], first=kind)
    if probed.failures:
        by_kind.setdefault(CheckKind.TESTS, CheckResult("", CheckKind.TESTS, Outcome.FAIL))
    if CheckKind.TESTS in by_kind:
        printers = {result.runner for result in printed if result.kind is CheckKind.TESTS}
        saw_all = printers.issubset(probed.runners)
        tests = by_kind[CheckKind.TESTS]
        by_kind[CheckKind.TESTS] = _with_probes(tests, probed, saw_all, exited_well)
    return sorted([*by_kind.values(), *analysed], key=lambda result: result.kind is not kind)


def _in_check(result: CheckResult, kind: CheckKind, exited_well: bool) -> CheckResult:
    """Add what a log alone cannot show: what the check is for, and how it ended."""
    output = runner_named(result.runner).output
    if output.builds_tests and kind is CheckKind.TESTS:
        result = replace(result, kind=kind)
    if exited_well and output.no_summary and result.detail == output.no_summary:
        outcome = Outcome.PASS if result.passed else Outcome.EMPTY
        return replace(result, outcome=outcome, detail="")
    return result


def _has_quiet_reporters(expansion: Expansion, observed: Observed) -> bool:
    """Whether only the probes heard the test runners. Output sent elsewhere may hold anything."""
    if any(result.kind is CheckKind.TESTS for result in observed.printed):
        return False
    if any(step.writes for step in expansion.steps if step.tool):
        return False
    named = {runner.name for runner in expansion.runners if runner.kind is CheckKind.TESTS}
    return named <= observed.probed.runners


def _without_suites(result: CheckResult) -> CheckResult:
    """A file or package that does not load is a failure, but no test case."""
    has_places = runner_named(result.runner).output.ids_have_places
    suites = {each.id for each in result.failures if _is_suite(CaseId(each.id), has_places)}
    if not suites:
        return result
    cases = {name: case for name, case in result.cases.items() if name not in suites}
    return replace(result, cases=cases)


def _is_suite(id: CaseId, has_places: bool) -> bool:
    if id.has_names or id.is_titled:
        return False
    return has_places or (is_code(id.text) and " " not in id.text)


def _as_probed(printed: Sequence[CheckResult], probed: ProbeResults) -> CheckResult:
    """The runner itself says green, so anything else in its output was printed by a test."""
    whole = _merge(printed)
    if len(printed) == 1 and whole.outcome is Outcome.PASS:
        return whole
    runner = min(probed.runners)
    return CheckResult("", CheckKind.TESTS, Outcome.PASS, runner=runner, coverage=whole.coverage)


def _merged_by_kind(
    results: Sequence[CheckResult], first: CheckKind
) -> dict[CheckKind, CheckResult]:
    merged: dict[CheckKind, CheckResult] = {}
    for kind in dict.fromkeys((first, *CheckKind)):
        of_kind = [result for result in results if result.kind is kind]
        if of_kind:
            merged[kind] = _merge(of_kind)
    return merged


def _merge(results: Sequence[CheckResult]) -> CheckResult:
    worst = min(results, key=lambda result: _WORST_FIRST.index(result.outcome))
    coverages = (result.coverage for result in results if result.coverage is not None)
    return replace(
        worst,
        passed=_total_passed(results),
        failed=total(result.failed for result in results),
        skipped=total(result.skipped for result in results),
        warnings=sum(result.warnings for result in results),
        failures=tuple(failure for result in results for failure in result.failures),
        notes=tuple(note for result in results for note in result.notes),
        coverage=next(coverages, None),
        cases={name: case for result in results for name, case in result.cases.items()},
    )


def _total_passed(results: Sequence[CheckResult]) -> int | None:
    """A sum that leaves out a green run with no count would refute a true number."""
    if any(result.outcome is Outcome.PASS and result.passed is None for result in results):
        return None
    return total(result.passed for result in results)


def _with_probes(
    result: CheckResult, probed: ProbeResults, saw_all: bool, exited_well: bool
) -> CheckResult:
    """Add what the probes saw. `saw_all` says that they covered every runner that printed."""
    if probed.unfinished and result.outcome is Outcome.PASS:
        return replace(result, outcome=Outcome.INCOMPLETE, detail="the run ended before its tests")
    if not probed.runners or result.outcome is Outcome.AMBIGUOUS:
        return result
    result = _with_probed_cases(result, probed, saw_all)
    if probed.unreached:
        result = _stopped_early(result, probed.unreached)
    if probed.failures:
        return replace(result, outcome=Outcome.FAIL)
    if saw_all and exited_well and probed.is_green and result.outcome is Outcome.INCOMPLETE:
        return replace(result, outcome=Outcome.PASS, detail="")  # too quiet for a summary line
    return result


def _with_probed_cases(result: CheckResult, probed: ProbeResults, saw_all: bool) -> CheckResult:
    printed = {failure.id: failure for failure in result.failures}
    if not saw_all:
        failures = printed | probed.failures
        cases = {**result.cases, **probed.cases}
        return replace(result, cases=cases, failures=tuple(failures.values()))
    failures = probed.failures or printed
    result = replace(result, cases=probed.cases, failures=tuple(failures.values()))
    if probed.failed_twice and result.failed == probed.failed_reports:
        result = replace(result, failed=probed.failed_reports - probed.failed_twice)
    if result.passed is not None:
        return result
    tally = Counter(probed.cases.values())
    return replace(
        result,
        passed=tally[CaseOutcome.PASSED],
        failed=len(probed.failures),
        skipped=tally[CaseOutcome.SKIPPED],
    )


def _stopped_early(result: CheckResult, unreached: int) -> CheckResult:
    detail = f"{counted(unreached, 'test')} never ran"
    result = replace(result, stopped_early=True)
    if result.outcome is Outcome.PASS:
        return replace(result, outcome=Outcome.INCOMPLETE, detail=detail)
    if result.failures:
        return replace(result, detail=result.detail or detail)
    return result


def _timed_out(
    kind: CheckKind, results: Sequence[CheckResult], finished: Finished
) -> list[CheckResult]:
    first, *others = results or [CheckResult("", kind, Outcome.TIMEOUT)]
    detail = f"timed out after {finished.seconds:.0f} s"
    return [replace(first, outcome=Outcome.TIMEOUT, detail=detail), *others]


def _why_not_started(
    observed: Observed, results: Sequence[CheckResult], names_a_runner: bool
) -> str | None:
    finished = observed.finished
    if finished.error:
        return finished.error
    # A failure of kind "other" is only a launcher passing an exit code on.
    if any(r.outcome is not Outcome.ERROR and r.kind is not CheckKind.OTHER for r in results):
        return None
    # A pipe hides the exit code, but a runner that is named and says nothing did not run.
    if finished.exit_code != 0 or names_a_runner:
        refusal = set_up_problem(observed.ending)
        if refusal:
            return refusal
    if finished.exit_code in _NOT_EXECUTABLE:
        last_line = one_line(observed.ending.rpartition("\n")[2])
        return last_line or f"exit code {finished.exit_code}"
    return None


def _with_unheard(
    kind: CheckKind, results: Sequence[CheckResult], named: Sequence[Runner], finished: Finished
) -> list[CheckResult]:
    """Add the tools that the command names, and whose summaries are not in the output."""
    is_explained = any(result.outcome in (Outcome.FAIL, Outcome.ERROR) for result in results)
    results = list(results)
    for runner in named:
        if any(_speaks_for(result, runner) for result in results):
            continue
        if is_explained and runner.kind is not CheckKind.TESTS:
            continue  # the failure before it may have kept it from running
        position = 0 if runner.kind is kind else len(results)
        results.insert(position, _unheard(runner, finished))
    return results


def _speaks_for(result: CheckResult, runner: Runner) -> bool:
    if is_an_analysers(result) or is_an_analyser(runner.name):
        return result.runner == runner.name
    return result.kind is runner.kind


def _unheard(runner: Runner, finished: Finished) -> CheckResult:
    """A green result here is only provisional: the exit code is weighed afterwards."""
    result = CheckResult("", runner.kind, Outcome.PASS, runner=runner.name)
    # Quiet flags silence any linter or compiler, but no test run goes without a summary.
    needs_a_summary = runner.kind is CheckKind.TESTS or is_a_prover(runner.name)
    if runner.silent_when_clean or (finished.exit_code and not needs_a_summary):
        return result
    detail = f"{runner.name} printed no summary"
    if finished.exit_code:
        detail += f" and ended with exit code {finished.exit_code}"
    return replace(result, outcome=Outcome.INCOMPLETE, detail=detail)


def _doubted(result: CheckResult, doubt: str | None) -> CheckResult:
    if doubt and result.outcome in (Outcome.PASS, Outcome.FAIL):
        return replace(result, outcome=Outcome.AMBIGUOUS, detail=doubt)
    return result
