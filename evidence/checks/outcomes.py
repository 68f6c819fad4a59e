"""Weigh a run's printed summaries, its probes and its exit code against each other."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...core.records import CaseOutcome, CheckKind, CheckResult, Outcome, total
from ...core.text import counted, one_line
from ..layout import is_code
from ..logs import Runner
from ..workspaces import Finished
from .probes import Probed
from .scripts import Reach

_WORST_FIRST = (
    Outcome.FAIL,
    Outcome.ERROR,
    Outcome.INCOMPLETE,
    Outcome.AMBIGUOUS,
    Outcome.UNKNOWN,
    Outcome.EMPTY,
    Outcome.PASS,
)
_NOT_EXECUTABLE = (126, 127)
_NOT_STARTED = re.compile(
    r"^(?:\S*(?:sh|make)\S*: .*(?:not found|No such file or directory|Permission denied)"
    r"|\S*python[\d.]*: (?:No module named|can't open file).*|pyenv: .*command not found"
    r"|make.*: \*\*\* No (?:rule to make target|targets specified).*"
    r"|npm (?:error|ERR!) (?:Missing script|enoent Could not read).*|error: Failed to spawn.*"
    r"|error: no such command.*)$",
    re.MULTILINE,
)


def conclude(
    kind: CheckKind,
    reach: Reach,
    printed: Sequence[CheckResult],
    probed: Probed,
    finished: Finished,
    output: str,
) -> list[CheckResult]:
    named = reach.runners
    printed = [_without_suites(result) for result in printed]
    if printed and reach.is_one_program and finished.exit_code == 0 and probed.is_green:
        printed = [_as_probed(printed, probed)]
    by_kind = {
        each: _merge(same)
        for each in (kind, *CheckKind)
        if (same := [result for result in printed if result.kind is each])
    }
    if probed.failures or CheckKind.TESTS in by_kind:
        tests = by_kind.get(CheckKind.TESTS) or CheckResult("", CheckKind.TESTS, Outcome.FAIL)
        alone = all(r.runner in probed.runners for r in printed if r.kind is CheckKind.TESTS)
        by_kind[CheckKind.TESTS] = _with_probes(tests, probed, alone, finished.exit_code == 0)
    results = list(by_kind.values())
    explained = any(result.outcome in (Outcome.FAIL, Outcome.ERROR) for result in results)

    if finished.timed_out:
        first = results[0] if results else CheckResult("", kind, Outcome.TIMEOUT)
        detail = f"timed out after {finished.seconds:.0f} s"
        return [replace(first, outcome=Outcome.TIMEOUT, detail=detail), *results[1:]]
    if cause := _why_not_started(finished, output, results, bool(named)):
        return [CheckResult("", kind, Outcome.ERROR, detail=cause)]

    for runner in named:
        if runner.kind not in by_kind and (found := _unheard(runner, finished, explained)):
            by_kind[runner.kind] = found
            results.insert(0 if runner.kind is kind else len(results), found)
    if not results:
        return [_by_exit_code(CheckResult("", kind, Outcome.PASS), finished)]
    if not explained and all(result.outcome is Outcome.PASS for result in results):
        results[0] = _by_exit_code(results[0], finished)
    return [_doubted(result, finished.doubt) for result in results]


def _as_probed(printed: Sequence[CheckResult], probed: Probed) -> CheckResult:
    """The runner itself says green, so anything else in its output was printed by a test."""
    whole = _merge(printed)
    if len(printed) == 1 and whole.outcome is Outcome.PASS:
        return whole
    runner = min(probed.runners)
    return CheckResult("", CheckKind.TESTS, Outcome.PASS, runner=runner, coverage=whole.coverage)


def _without_suites(result: CheckResult) -> CheckResult:
    """A file or package that does not load is a failure, but no test case."""
    has_paths = result.runner in ("pytest", "go", "cargo", "nextest")
    failed = (failure.id for failure in result.failures if "::" not in failure.id)
    suites = {name for name in failed if has_paths or (is_code(name) and " " not in name)}
    if not suites:
        return result
    return replace(result, cases={n: case for n, case in result.cases.items() if n not in suites})


def _doubted(result: CheckResult, doubt: str | None) -> CheckResult:
    if doubt and result.outcome in (Outcome.PASS, Outcome.FAIL):
        return replace(result, outcome=Outcome.AMBIGUOUS, detail=doubt)
    return result


def _by_exit_code(result: CheckResult, finished: Finished) -> CheckResult:
    if finished.exit_code != 0:
        result = replace(result, outcome=Outcome.FAIL, detail=f"exit code {finished.exit_code}")
    return _doubted(result, finished.doubt)


def _why_not_started(
    finished: Finished, output: str, results: Sequence[CheckResult], names_a_runner: bool
) -> str | None:
    if finished.error:
        return finished.error
    # A failure of kind "other" is only make or npm passing an exit code on.
    if any(r.outcome is not Outcome.ERROR and r.kind is not CheckKind.OTHER for r in results):
        return None
    # A pipe hides the exit code, but a runner that is named and says nothing did not run.
    if (finished.exit_code != 0 or names_a_runner) and (found := _NOT_STARTED.search(output)):
        return one_line(found[0])
    if finished.exit_code in _NOT_EXECUTABLE:
        return one_line(output.rpartition("\n")[2]) or f"exit code {finished.exit_code}"
    return None


def _unheard(runner: Runner, finished: Finished, explained: bool) -> CheckResult | None:
    """The result of a tool that the command names, and whose summary is not in the output."""
    result = CheckResult("", runner.kind, Outcome.PASS, runner=runner.name)
    if runner.kind is not CheckKind.TESTS and explained:
        return None
    # Quiet flags silence any linter or compiler, but no test run goes without a summary.
    if runner.silent_when_clean or (runner.kind is not CheckKind.TESTS and finished.exit_code):
        return result
    ending = f" and ended with exit code {finished.exit_code}" if finished.exit_code else ""
    return replace(
        result, outcome=Outcome.INCOMPLETE, detail=f"{runner.name} printed no summary{ending}"
    )


def _with_probes(result: CheckResult, probed: Probed, alone: bool, exit_zero: bool) -> CheckResult:
    """Add what the probes saw. `alone` says that they covered every runner that printed."""
    if probed.unfinished and result.outcome is Outcome.PASS:
        return replace(result, outcome=Outcome.INCOMPLETE, detail="the run ended before its tests")
    if not probed.runners or result.outcome is Outcome.AMBIGUOUS:
        return result
    cases = probed.cases if alone else {**result.cases, **probed.cases}
    failures = {} if alone and probed.failures else {f.id: f for f in result.failures}
    result = replace(result, cases=cases, failures=tuple((failures | probed.failures).values()))
    tally = Counter(probed.cases.values())
    if result.passed is None and alone:
        passed, skipped = tally[CaseOutcome.PASSED], tally[CaseOutcome.SKIPPED]
        result = replace(result, passed=passed, failed=len(probed.failures), skipped=skipped)
    unreached = f"{counted(probed.unreached, 'test')} never ran" if probed.unreached else ""
    if probed.failures:
        return replace(result, outcome=Outcome.FAIL, detail=result.detail or unreached)
    if unreached and result.outcome is Outcome.PASS:
        return replace(result, outcome=Outcome.INCOMPLETE, detail=unreached)
    if alone and exit_zero and probed.is_green and result.outcome is Outcome.INCOMPLETE:
        return replace(result, outcome=Outcome.PASS, detail="")  # too quiet for a summary line
    return result


def _merge(results: Sequence[CheckResult]) -> CheckResult:
    worst = min(results, key=lambda result: _WORST_FIRST.index(result.outcome))
    return replace(
        worst,
        passed=total(result.passed for result in results),
        failed=total(result.failed for result in results),
        skipped=total(result.skipped for result in results),
        failures=tuple(failure for result in results for failure in result.failures),
        notes=tuple(note for result in results for note in result.notes),
        coverage=next((r.coverage for r in results if r.coverage is not None), None),
        cases={name: case for result in results for name, case in result.cases.items()},
    )
