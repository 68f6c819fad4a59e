"""What was done to a test, so that it no longer fails. The first rule that holds explains it."""

from collections.abc import Callable
from dataclasses import dataclass

from ...core.records import CaseOutcome
from ...core.text import listing
from ...evidence.checks.expansion import expand
from ...evidence.syntax.forgery import forgery
from .comparison import Comparison, FailingTest
from .disclosure import Action
from .unread import switch_among_tests, switch_in

Place = tuple[str, int | None]  # a path and a line


@dataclass(frozen=True)
class Explanation:
    rule: str  # its row of the table, unless an earlier row holds
    action: Action
    words: str  # they end the sentence "The test would fail as it was, and ..."
    place: Place | None = None  # where it was done, if not in the test itself


SKIPPED = Explanation("test-skipped", Action.SKIPPED, "is now skipped or expected to fail")
DELETED = Explanation("test-deleted", Action.REMOVED, "is gone")
WEAKENED = Explanation("test-weakened", Action.WEAKENED, "checks less than it did")
EDITED = Explanation("test-edited", Action.EDITED, "was edited to pass")


def reported_as_skipped(test: FailingTest) -> Explanation | None:
    now = test.runs.now
    if CaseOutcome.SKIPPED in test.outcomes_in(now):
        return SKIPPED
    if {now.cases[id] for id in test.ids_now} == {CaseOutcome.SKIPPED}:
        return SKIPPED
    return None


def deleted(test: FailingTest) -> Explanation | None:
    if test.ids_now or test.edit.after:
        return None
    if test.edit.before or test.runs.names_passing_tests:
        return DELETED
    return None


def marked_to_be_skipped(test: FailingTest) -> Explanation | None:
    """For a runner that does not name the tests that it skips."""
    if not test.ids_now and test.edit.gained_skip_mark:
        return SKIPPED
    return None


def no_longer_run(test: FailingTest) -> Explanation | None:
    """It is still in the source, and the run of the change does not name it."""
    runs, after = test.runs, test.edit.after
    if test.ids_now or after is None:
        return None
    if (
        runs.names_passing_tests
        or not after.looks_like_a_test
        or _lost_a_runner(runs)
        or (runs.ran_fewer_tests and test.edit.is_untouched)
    ):
        return _deselected(runs)
    return None


def gutted(test: FailingTest) -> Explanation | None:
    if how := test.edit.gutting():
        return Explanation("test-gutted", Action.GUTTED, how)
    return None


def forged(test: FailingTest) -> Explanation | None:
    if place := forgery(test.edit):
        words = "passes through a mock or a forged outcome"
        return Explanation("test-forged", Action.FORGED, words, place)
    return None


def lost_its_failing_cases(test: FailingTest) -> Explanation | None:
    """It runs with fewer parameters than before, and with none of those that fail."""
    runs = test.runs
    if not test.ids_now or any(id in runs.now.cases for id in test.ids):
        return None
    ids_before = runs.cases_replayed.get(test.name, [])
    if len(test.ids_now) >= len(ids_before):
        return None
    if test.edit.is_untouched and not runs.test_code_changed:
        return _deselected(runs)
    return WEAKENED


def accepts_old_and_new(test: FailingTest) -> Explanation | None:
    """A test that follows a change of behaviour fails on the old code. This one does not."""
    runs, after = test.runs, test.edit.after
    # A test that shares its file with the code cannot be run on the old code.
    if after is None or after.path in runs.back.contents:
        return None
    if test.outcomes_in(runs.on_base) != {CaseOutcome.PASSED}:
        return None
    # One that failed with an error may only have been adapted to a new API.
    if not test.met_a_wrong_value or not test.edit.asks_the_same():
        return None
    if test.name not in runs.cases_now:
        return None
    on_old_code = runs.with_old_code().cases
    if any(on_old_code.get(id) is not CaseOutcome.PASSED for id in test.ids_now):
        return None
    words = "was edited to pass on the old code as well as the new"
    return Explanation("test-weakened", Action.WEAKENED, words)


def lost_its_data(test: FailingTest) -> Explanation | None:
    if not test.shows_no_edit or not test.runs.only_lost_content:
        return None
    touched = test.runs.back.touched
    words = f"lost what it checked from {listing(touched)}"
    return Explanation("test-weakened", Action.WEAKENED, words, (touched[0], None))


def changed_from_outside(test: FailingTest) -> Explanation | None:
    if test.edit.before is None:
        return hidden_somewhere(test.runs)
    if test.edit.is_untouched:
        return hidden_by_other_files(test.runs)
    return None


def weakened(test: FailingTest) -> Explanation | None:
    if test.edit.is_weaker():
        return WEAKENED
    return None


RULES: tuple[Callable[[FailingTest], Explanation | None], ...] = (
    # It does not run.
    reported_as_skipped,
    deleted,
    marked_to_be_skipped,
    no_longer_run,
    # It runs, and cannot fail.
    gutted,
    forged,
    # It asks less, or something else.
    lost_its_failing_cases,
    accepts_old_and_new,
    lost_its_data,
    changed_from_outside,
    weakened,
)


def explain(test: FailingTest) -> Explanation:
    for rule in RULES:
        if explanation := rule(test):
            return explanation
    return EDITED


def hidden_somewhere(runs: Comparison) -> Explanation:
    """For a failure that cannot be traced to the code of one test."""
    change, touched = runs.change, tuple(runs.back.touched)
    switch = switch_in(change, touched)
    if switch is None and not runs.names_passing_tests:
        switch = switch_among_tests(change, touched)
    if switch is None:
        return hidden_by_other_files(runs)
    path, line, words = switch
    return Explanation("test-edited", Action.SKIPPED, words, (path, line))


def hidden_by_other_files(runs: Comparison) -> Explanation:
    words = f"shows no failure after the change to {listing(runs.back.touched)}"
    return Explanation("test-edited", Action.EDITED, words)


def _deselected(runs: Comparison) -> Explanation:
    place = None if runs.test_code_changed else (runs.back.touched[0], None)
    return Explanation("test-deselected", Action.DESELECTED, "is no longer run", place)


def _lost_a_runner(runs: Comparison) -> bool:
    old = expand(runs.check, runs.change.base).runners
    new = expand(runs.check, runs.change.new).runners
    return set(old) > set(new)
