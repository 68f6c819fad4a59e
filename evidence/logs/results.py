"""Runs added up: one result for each runner."""

from collections import defaultdict

from ...core.records import CaseOutcome, CheckKind, CheckResult, Failure, Outcome, total
from ...core.text import counted, one_line, printable
from ...core.tools import is_a_prover
from ..runners import runner_named
from .limits import MAX_FAILURES, Budget
from .repeats import without_repeats
from .run import FAILED, SKIPPED, Role, Run

# An empty run beside a green one is normal: a crate without doctests, a package without tests.
_RANK = (
    Outcome.FAIL,
    Outcome.ERROR,
    Outcome.INCOMPLETE,
    Outcome.AMBIGUOUS,
    Outcome.PASS,
    Outcome.EMPTY,
)
_CUT = "the log ends before the run's summary"
_MOST_DETAILS = 3
_MOST_NOTES = 10


def results_of(runs: list[Run], budget: Budget, names_files: bool = False) -> list[CheckResult]:
    """With `names_files`, a run that did not finish is told of with its log's name."""
    for run in runs:
        if names_files and run.outcome is Outcome.INCOMPLETE:
            run.stopped = f"in {run.file}, {run.stopped or _CUT}. Run its job again"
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
    is_explained = any(run.outcome is Outcome.FAIL for run in tools) or any(r.missing for r in runs)
    places = {word for run in tools for word in run.place.split()}

    def is_news(wrapper: Run) -> bool:
        if is_explained:
            return bool(wrapper.missing)
        # Of containers, only those that ran a check: a database is killed when the tests end.
        if wrapper.units and not wrapper.units & places:
            return False
        return wrapper.outcome is not Outcome.PASS

    return [run for run in runs if run.role is not Role.WRAPPER or is_news(run)]


def _result(runs: list[Run], overturned: list[Run], budget: Budget) -> CheckResult:
    if runs[0].form and (told_once := runner_named(runs[0].runner).output.told_once):
        runs = told_once(runs)
    outcome, detail = _outcome(runs, overturned)
    warnings = len({each for run in runs for each in run.warnings})
    if warnings and outcome is Outcome.PASS:
        detail = counted(warnings, "warning")
    passed, failed, skipped = _counts(runs)
    failures = _failures(runs)
    if unlisted := sum(run.unlisted for run in runs):
        failed = failed or len(failures) + unlisted  # a linter has no count of its own
        unlisted = max(failed - len(failures), 0)
    return CheckResult(
        name=runs[0].runner,
        runner=runs[0].runner,
        kind=runs[0].kind,
        outcome=outcome,
        passed=passed,
        failed=failed,
        skipped=skipped,
        failures=failures,
        unlisted=unlisted,
        warnings=warnings,
        detail=detail,
        notes=_notes(runs, budget),
        coverage=_coverage(runs),
        threshold_missed=any(run.threshold for run in runs) and not any(r.broken for r in runs),
        cases=_cases(runs),
    )


def _outcome(runs: list[Run], overturned: list[Run]) -> tuple[Outcome, str]:
    """The worst, and what the runs that had it say of it."""
    outcome = min((run.outcome for run in runs), key=_RANK.index)
    if overturned and outcome is Outcome.PASS:
        return Outcome.AMBIGUOUS, "the same suite failed and then passed"
    details = dict.fromkeys(_detail(run) for run in runs if run.outcome is outcome)
    said = [detail for detail in details if detail]
    return outcome, one_line("; ".join(said[:_MOST_DETAILS]), 300)


def _counts(runs: list[Run]) -> tuple[int | None, int | None, int | None]:
    """Passed, failed and skipped. One run that does not count its tests spoils the sum."""
    failed = total(run.failed and max(run.failed - run.failed_twice, 1) for run in runs)
    has_counts = runs[0].kind is CheckKind.TESTS or is_a_prover(runs[0].runner)
    if not has_counts or any(run.is_uncounted for run in runs):
        return None, failed or None, None
    return total(run.passed for run in runs), failed, total(run.skipped for run in runs)


def _failures(runs: list[Run]) -> tuple[Failure, ...]:
    is_a_workspace = len({run.package for run in runs}) > 1
    outputs: dict[str, str] = {}
    packages: dict[str, dict[str, None]] = {}
    for run in runs:
        for id, output in run.failures.items():
            outputs.setdefault(id, output)
            if is_a_workspace and run.package:
                packages.setdefault(id, {})[run.package] = None
    return tuple(
        Failure(id, _tidy(output), packages=tuple(packages.get(id, ())))
        for id, output in outputs.items()
    )


def _notes(runs: list[Run], budget: Budget) -> tuple[str, ...]:
    notes = [note for run in runs for note in run.notes]
    if budget.full:
        notes.append("there are too many tests to keep the id of each")
    if any(run.unlisted for run in runs):
        notes.append(f"only the first {MAX_FAILURES:,} failures are listed")
    return tuple(dict.fromkeys(map(one_line, notes)))[:_MOST_NOTES]


def _coverage(runs: list[Run]) -> float | None:
    """The totals of several packages cannot be added up without their sizes."""
    totals = {run.coverage for run in runs if run.coverage is not None}
    return totals.pop() if len(totals) == 1 else None


def _tidy(output: str) -> str:
    if not output:
        return output
    from textwrap import dedent

    return dedent(printable(output)).strip("\n")


def _detail(run: Run) -> str:
    if run.outcome is Outcome.EMPTY:
        return "every test was skipped" if run.skipped else "no test was executed"
    if run.outcome is Outcome.INCOMPLETE:
        return run.stopped or _CUT
    if run.outcome is Outcome.AMBIGUOUS:
        return run.doubt
    unexplained = "" if run.failed else run.red
    return run.missing or unexplained or run.threshold or run.stopped


def _cases(runs: list[Run]) -> dict[str, CaseOutcome]:
    """Of one test in several environments, a failure counts first, and then a pass."""
    cases = runs[0].cases
    for run in runs[1:]:
        for id, outcome in run.cases.items():
            if outcome is FAILED or cases.get(id, SKIPPED) is SKIPPED:
                cases[id] = outcome
    return cases
