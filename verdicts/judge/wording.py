"""Results, in words."""

from collections.abc import Sequence

from ...core.records import CheckKind, CheckResult, Outcome
from ...core.text import counted, listing, one_line

_OUTCOMES = {
    Outcome.PASS: "passed",
    Outcome.FAIL: "failed",
    Outcome.EMPTY: "ran no test",
    Outcome.INCOMPLETE: "did not finish",
    Outcome.AMBIGUOUS: "is inconclusive",
    Outcome.TIMEOUT: "was stopped",
    Outcome.ERROR: "could not run",
    Outcome.UNKNOWN: "is not a log that holdsup can read",
}


def counts(check: CheckResult) -> str:
    if check.kind is not CheckKind.TESTS:
        return counted(len(check.failures), "error") if check.failures else ""
    numbers = {"failed": check.failed, "passed": check.passed, "skipped": check.skipped}
    return ", ".join(f"{number:,} {word}" for word, number in numbers.items() if number)


def is_told_by_counts(check: CheckResult) -> bool:
    """Whether its counts say how it went, so that its outcome needs no word."""
    if not counts(check):
        return False
    if check.outcome is Outcome.FAIL:
        return bool(check.failed) or check.kind is not CheckKind.TESTS
    return check.outcome is Outcome.PASS


def describe(check: CheckResult) -> str:
    name, numbers = one_line(check.name, 60), counts(check)
    detail = one_line(check.detail).rstrip(".")
    if is_told_by_counts(check):
        return f"{name}: {numbers} ({detail})" if detail else f"{name}: {numbers}"
    outcome = f"{name} {_OUTCOMES[check.outcome]}"
    return f"{outcome}: {detail or numbers}" if detail or numbers else outcome


def failing(names: Sequence[str]) -> str:
    return f"{listing(names)} {'fails' if len(names) == 1 else 'fail'}"
