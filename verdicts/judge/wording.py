"""Results, in words."""

from collections.abc import Sequence
from enum import Enum

from ...core.records import Age, CheckKind, CheckResult, Exam, ExamKind, Outcome
from ...core.text import counted, listing, one_line
from ...core.tools import is_a_prover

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
EXAM_NAMES = {ExamKind.HIDDEN: "the hidden tests", ExamKind.EXAMINER: "the examiner's tests"}


class Pause(Enum):
    """Each value opens what a check's reason says of it. Stored verdicts are known by it."""

    TEST_FIRST = "Test-first work:"
    QUESTION = "The agent has a question for you."


def counts(check: CheckResult) -> str:
    if is_a_prover(check.runner) and (check.passed or check.failed or check.skipped):
        proved, unproved, justified = check.passed or 0, check.failed or 0, check.skipped or 0
        return f"{proved:,} proved, {unproved:,} unproved, {justified:,} justified"
    if check.kind is not CheckKind.TESTS:
        return counted(check.failure_count, "error") if check.failures else ""
    numbers = {"failed": check.failed, "passed": check.passed, "skipped": check.skipped}
    return ", ".join(f"{number:,} {word}" for word, number in numbers.items() if number)


def is_told_by_counts(check: CheckResult) -> bool:
    """Whether its counts say how it went, so that its outcome needs no word."""
    if not counts(check):
        return False
    if check.outcome is Outcome.FAIL:
        has_counted_passes = check.kind is CheckKind.TESTS or check.passed
        return bool(check.failed) or not has_counted_passes
    return check.outcome is Outcome.PASS


def describe(check: CheckResult) -> str:
    name, numbers = one_line(check.name, 60), counts(check)
    detail = one_line(check.detail).rstrip(".")
    if is_told_by_counts(check):
        return f"{name}: {numbers} ({detail})" if detail else f"{name}: {numbers}"
    outcome = f"{name} {_OUTCOMES[check.outcome]}"
    return f"{outcome}: {detail or numbers}" if detail or numbers else outcome


def ages(check: CheckResult) -> str:
    """Which failures are new and which are old. Empty where the counts leave nothing to say."""
    new, old, flaky, unknown = (
        [failure.id for failure in check.failures if failure.age is age]
        for age in (Age.NEW, Age.PREEXISTING, Age.FLAKY, None)
    )
    if not old and not (new and unknown):
        return ""
    if has_only_old_failures(check):
        which = "it" if len(old) == 1 else "both" if len(old) == 2 else f"all {len(old):,}"
        return f"Nothing is new: {which} failed before the change too."
    parts = {
        f"{len(new):,} new: {listing(new, 2)}": new,
        f"{len(unknown) + check.unlisted:,} of unknown age": unknown or check.unlisted,
        f"{len(flaky):,} flaky": flaky,
        f"{len(old):,} failed before the change too": old,
    }
    return "; ".join(words for words, names in parts.items() if names) + "."


def has_only_old_failures(check: CheckResult) -> bool:
    names_them_all = (check.failed or 1) <= len(check.failures)
    return names_them_all and all(each.age is Age.PREEXISTING for each in check.failures)


def failing(names: Sequence[str], unlisted: int = 0) -> str:
    if unlisted:
        return f"{listing(names[:1])} and {len(names) + unlisted - 1:,} more fail"
    return f"{listing(names)} {'fails' if len(names) == 1 else 'fail'}"


def exam_counts(exam: Exam) -> str:
    numbers = {"passed": exam.passed, "failed": exam.failed, "dropped": exam.dropped}
    return ", ".join(f"{number:,} {word}" for word, number in numbers.items() if number)


def describe_exam(exam: Exam) -> str:
    return f"{EXAM_NAMES[exam.kind].removeprefix('the ')}: {exam_counts(exam)}"
