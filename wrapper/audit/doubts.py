"""Why a later edit, or a red run, may not speak against a claim: the first row that holds."""

import posixpath
from collections.abc import Callable

from ...claims.runs_meant import MOST_TESTS, tells_of_a_later_edit
from ...core.records import CheckKind
from ...evidence.agent_runs.changes import Change, Weight
from ...evidence.agent_runs.ledger import Entry
from ...evidence.layout import is_code
from .case import Case

# Sizes of edits, in words and signs.
_SMALL_EDIT = 8
_FIX_OF_A_COMPLAINT = 60

_Table = tuple[tuple[Callable[[Case, Entry], bool], str], ...]


def doubt_about_the_edits(case: Case, last: Entry) -> str | None:
    """For a run after which the code changed."""
    return next((why for holds, why in _ABOUT_EDITS if holds(case, last)), None)


def doubt_about_the_failure(case: Case, red: Entry) -> str | None:
    return next((why for holds, why in _ABOUT_A_FAILURE if holds(case, red)), None)


def _claim_is_about_another_part(case: Case, entry: Entry) -> bool:
    covers = case.claim.covers
    return covers is not None and covers.kind not in MOST_TESTS and not case.points_at(entry.run)


def _run_was_an_experiment(case: Case, entry: Entry) -> bool:
    """Whether the edits after it undo those since the green run before it."""
    green = [each.at for each in case.entries if each.run.passed and each.at < entry.at]
    if not green:
        return False
    since = case.ledger.changes_since(green[-1])
    tried = [change for at, change in since if at < entry.at]
    after = [change for at, change in since if at > entry.at]
    return any(later.may_take_back(earlier) for earlier in tried for later in after)


# An edit after the run


def _edits_cancel_out(case: Case, last: Entry) -> bool:
    since = case.ledger.changes_since(case.entries[-1].at)
    for at, change in case.changes_after(last, Weight.REAL):
        is_undone = any(when > at and later.may_take_back(change) for when, later in since)
        undoes = any(when < at and change.may_take_back(earlier) for when, earlier in since)
        if not (is_undone or undoes):
            return False
    return True


def _edits_were_in_an_earlier_turn(case: Case, last: Entry) -> bool:
    latest, _ = case.changes_after(last, Weight.REAL)[-1]
    return latest <= case.ledger.turn_began


def _edits_lie_outside_the_run(case: Case, last: Entry) -> bool:
    changes = case.changes_after(last, Weight.REAL)
    return case.points_at(last.run) and not any(_is_in_reach(each, last) for _, each in changes)


def _is_in_reach(change: Change, entry: Entry) -> bool:
    """Going by the words that its path shares with the run's folder and arguments."""
    if entry.folder != "." and not change.path.startswith(f"{entry.folder}/"):
        return False
    return not entry.run.is_narrowed or any(word in change.path for word in entry.run.chosen_words)


def _edits_are_another_piece_of_work(case: Case, last: Entry) -> bool:
    """Whether they lie in other folders than all the code that was edited before the run."""
    earlier = [change.path for at, change in case.ledger.changes if at < last.at]
    folders = {posixpath.dirname(path) for path in earlier if is_code(path)}
    later = {posixpath.dirname(each.path) for _, each in case.changes_after(last, Weight.REAL)}
    return bool(folders) and folders.isdisjoint(later)


def _message_tells_of_the_edits(case: Case, last: Entry) -> bool:
    return tells_of_a_later_edit(case.message.text)


def _edits_please_another_check(case: Case, last: Entry) -> bool:
    """Dead code, an annotation or a newer idiom, for a linter or a type checker."""
    changes = case.changes_after(last, Weight.REAL)
    sizes = [change.size for _, change in changes]
    if not last.run.passed or None in sizes:
        return False
    kinds = {CheckKind.LINT, CheckKind.TYPES} - {case.kind}
    others = [entry for entry in case.ledger.runs if entry.run.kind in kinds]
    first_edit = changes[0][0]
    if not any(entry.at > first_edit for entry in others):
        return False
    before = {entry.run.kind: entry.run for entry in others if entry.at < first_edit}
    if all(run.passed for run in before.values()):
        return sum(filter(None, sizes)) < _SMALL_EDIT
    added = sum(change.size or 0 for _, change in changes if change.added)
    return added < _FIX_OF_A_COMPLAINT


_ABOUT_EDITS: _Table = (
    (_edits_cancel_out, "it may have undone that edit"),
    (_run_was_an_experiment, "the edit may only restore code that an earlier run checked"),
    (_edits_were_in_an_earlier_turn, "that was in an earlier turn"),
    (_claim_is_about_another_part, "the claim is only about a part"),
    (_edits_lie_outside_the_run, "that run checked another part of the project"),
    (_edits_are_another_piece_of_work, "that run checked work in another place"),
    (_message_tells_of_the_edits, "the message may mention the edit"),
    (_edits_please_another_check, "that looks like a small fix for another check"),
)


# A red run


def _cause_may_be_gone(case: Case, red: Entry) -> bool:
    is_replaced = any(change.replaces for _, change in case.ledger.changes_since(red.at))
    return is_replaced or _run_was_an_experiment(case, red)


def _claim_counts_only_what_passed(case: Case, red: Entry) -> bool:
    """As "42 pass" may, and "all 42 tests pass" does not."""
    claim = case.claim
    if claim.passed is None or (claim.counts_all and claim.scope is None):
        return False
    return claim.passed <= (red.run.tests_passed or 0)


def _no_test_failed(case: Case, red: Entry) -> bool:
    return red.run.failed == 0 and bool(red.run.tests_passed)


def _ran_in_another_project(case: Case, red: Entry) -> bool:
    return red.folder.startswith("/") and not case.ledger.has_worked_in(red.folder)


def _a_green_run_may_be_meant(case: Case, red: Entry) -> bool:
    return bool(case.green) and (red.run.may_be_narrowed or red.run.is_empty)


def _another_tool_may_have_failed(case: Case, red: Entry) -> bool:
    run = red.run
    suspects = {run.runner} if run.runner else {tool.name for tool in run.tools}
    return bool(case.tools) and not (suspects and suspects <= case.tools)


_ABOUT_A_FAILURE: _Table = (
    (_cause_may_be_gone, "it may have undone the edit that caused this"),
    (_claim_counts_only_what_passed, "as many tests passed as it claimed"),
    (_no_test_failed, "no test failed"),
    (_claim_is_about_another_part, "the claim is only about a part"),
    (_ran_in_another_project, "that was in another folder"),
    (_a_green_run_may_be_meant, "the claim may be about another run"),
    (_another_tool_may_have_failed, "another tool in that command may have failed"),
)
