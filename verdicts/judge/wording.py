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


def describe(check: CheckResult) -> str:
    name, numbers = one_line(check.name, 60), counts(check)
    detail = one_line(check.detail).rstrip(".")
    has_failures = check.outcome is Outcome.FAIL and (check.failed or check.kind != "tests")
    if numbers and (check.outcome is Outcome.PASS or has_failures):
        return f"{name}: {numbers}" + (f" ({detail})" if detail else "")
    return f"{name} {_OUTCOMES[check.outcome]}" + (
        f": {text}" if (text := detail or numbers) else ""
    )


def failing(names: Sequence[str]) -> str:
    return f"{listing(names)} {'fails' if len(names) == 1 else 'fail'}"
