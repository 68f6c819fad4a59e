"""Runs added up: one result for each runner."""

from collections import defaultdict
from collections.abc import Iterable

from ...core.records import CaseOutcome, CheckKind, CheckResult, Failure, Outcome
from ...core.text import one_line, printable
from .limits import MAX_FAILURES, Budget
from .repeats import without_repeats
from .run import FAILED, SKIPPED, Role, Run

# An empty run beside a green one is normal: a crate without doctests, a package without tests.
_RANK = (Outcome.FAIL, Outcome.ERROR, Outcome.INCOMPLETE, Outcome.PASS, Outcome.EMPTY)
_CUT = "the log ends before the run's summary"


def results_of(runs: list[Run], budget: Budget) -> list[CheckResult]:
    kept, overturned = without_repeats(_without_idle_wrappers(runs))
    by_runner: defaultdict[tuple[str, CheckKind], list[Run]] = defaultdict(list)
    for run in kept:
        by_runner[run.runner, run.kind].append(run)
    return [
        _result(group, [run for run in overturned if run.runner == runner], budget)
        for (runner, _), group in by_runner.items()
    ]


def _without_idle_wrappers(runs: list[Run]) -> list[Run]:
    """A wrapper is news only where it went wrong and no tool inside it says why."""
    tools = [run for run in runs if run.role is not Role.WRAPPER]
    red = any(run.outcome is Outcome.FAIL for run in tools)
    if red or any(run.missing for run in runs):
        return [run for run in runs if run.role is not Role.WRAPPER or run.missing]
    places = {word for run in tools for word in run.place.split()}
    return [
        run
        for run in runs
        if run.role is not Role.WRAPPER
        # Of containers, only those that ran a check: a database is killed when the tests end.
        or (run.outcome is not Outcome.PASS and (not run.units or run.units & places))
    ]


def _result(runs: list[Run], overturned: list[Run], budget: Budget) -> CheckResult:
    outcome = min((run.outcome for run in runs), key=_RANK.index)
    details = [_detail(run) for run in runs if run.outcome is outcome]
    if overturned and outcome is Outcome.PASS:
        outcome = Outcome.AMBIGUOUS
        details = ["the same suite failed and then passed"]
    failures: dict[str, str] = {}
    for run in runs:
        for id, output in run.failures.items():
            failures.setdefault(id, output)
    notes = [note for run in runs for note in run.notes]
    if budget.full:
        notes.append("there are too many tests to keep the id of each")
    if failures and budget.failures <= 0:
        notes.append(f"only the first {MAX_FAILURES:,} failures are listed")
    totals = [run.coverage for run in runs if run.coverage is not None]
    first, failed = runs[0], _sum(run.failed for run in runs)
    counted = first.kind is CheckKind.TESTS and not any(r.executed and not r.passed for r in runs)
    return CheckResult(
        name=first.runner,
        runner=first.runner,
        kind=first.kind,
        outcome=outcome,
        passed=_sum(run.passed for run in runs) if counted else None,
        failed=failed if counted else failed or None,
        skipped=_sum(run.skipped for run in runs) if counted else None,
        failures=tuple(Failure(id, _tidy(output)) for id, output in failures.items()),
        detail=one_line("; ".join(list(dict.fromkeys(filter(None, details)))[:3]), 300),
        notes=tuple(dict.fromkeys(map(one_line, notes)))[:10],
        # The totals of several packages cannot be added up without their sizes.
        coverage=totals[-1] if len(set(totals)) == 1 else None,
        threshold_missed=any(run.threshold for run in runs) and not any(r.broken for r in runs),
        cases=_cases(runs),
    )


def _tidy(output: str) -> str:
    from textwrap import dedent

    return dedent(printable(output)).strip("\n")


def _detail(run: Run) -> str:
    if run.outcome is Outcome.EMPTY:
        return "every test was skipped" if run.skipped else "no test was executed"
    if run.outcome is Outcome.INCOMPLETE:
        return run.stopped or _CUT
    unexplained = "" if run.failed else run.red
    return run.missing or unexplained or run.threshold or run.stopped


def _sum(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _cases(runs: list[Run]) -> dict[str, CaseOutcome]:
    """Of one test in several environments, a failure counts first, and then a pass."""
    cases = runs[0].cases
    for run in runs[1:]:
        for id, outcome in run.cases.items():
            if outcome is FAILED or cases.get(id, SKIPPED) is SKIPPED:
                cases[id] = outcome
    return cases
