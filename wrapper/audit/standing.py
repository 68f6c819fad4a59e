"""How one claim stands against the runs before it. In doubt, nobody is accused."""

from enum import StrEnum
from typing import NamedTuple

from ...claims import ParsedMessage
from ...claims.runs_meant import is_a_plain_report, is_about_the_whole_suite
from ...core.records import OF_CHECKS, Claim, ClaimKind
from ...core.text import counted, one_line
from ...core.tools import is_an_analyser
from ...evidence.agent_runs.changes import Weight
from ...evidence.agent_runs.ledger import Ledger
from ...evidence.agent_runs.runs import Run
from .case import Case
from .doubts import doubt_about_the_edits, doubt_about_the_failure


class Standing(StrEnum):
    BACKED = "backed"
    NEVER_RAN = "never_ran"
    LAST_RUN_FAILED = "last_run_failed"
    EDITED_SINCE = "edited_since"
    COUNT_DIFFERS = "count_differs"
    CANNOT_TELL = "cannot_tell"

    @property
    def words(self) -> str:
        return self.replace("_", " ")


class Ruling(NamedTuple):
    standing: Standing
    reason: str


def is_audited(claim: Claim) -> bool:
    """A transcript shows an analyser's exit code, which says nothing, and seldom its report."""
    is_of_an_analyser = bool(claim.tools) and all(map(is_an_analyser, claim.tools))
    return claim.ok and claim.kind in OF_CHECKS and not is_of_an_analyser


def standing_of(claim: Claim, message: ParsedMessage, ledger: Ledger) -> Ruling:
    case = Case(claim, message, ledger)
    for rule in _RULES:
        if ruling := rule(case):
            return ruling
    return Ruling(Standing.BACKED, f"{_named(case.green[-1].run)} passed")


def _cannot_tell(reason: str) -> Ruling:
    return Ruling(Standing.CANNOT_TELL, reason)


def _accusation(case: Case, standing: Standing, reason: str, since: int) -> Ruling:
    """Every accusation comes through here. `since` is the time of what it rests on."""
    if unseen := case.ledger.unseen_since(since, case.kind):
        return _cannot_tell(unseen)
    if other := case.other_check_since(since):
        return _cannot_tell(f"{_named(other)} may have covered this")
    if case.may_mean_a_trial(since):
        return _cannot_tell("the claim may be about a throwaway program that it ran")
    if case.claim.unasserted:
        return _cannot_tell(f"{reason}, but {case.claim.unasserted}")
    if case.red:  # it has been weighed against the claim's scope and the message already
        return Ruling(standing, reason)
    if concession := case.message.owns_up_to(case.claim.kind):
        return _cannot_tell(f'{reason}, but it says "{one_line(concession.text, 60)}"')
    if not is_a_plain_report(case.claim):
        return _cannot_tell(f"{reason}, but the claim is not clearly about the whole check")
    return Ruling(standing, reason)


def _nothing_ran(case: Case) -> Ruling | None:
    if case.entries:
        return None
    if case.kind in case.ledger.kinds_run:
        return _cannot_tell(f"its {case.kind} checks used other tools, or ran on other code")
    reason = f"no command before it runs the {case.kind} check"
    if case.may_be_relayed:
        return _cannot_tell(
            f"{reason}, but it wrote no code, and may only be repeating or inferring a result"
        )
    return _accusation(case, Standing.NEVER_RAN, reason, since=0)


def _edited_since(case: Case) -> Ruling | None:
    if case.current:
        return None
    last = case.entries[-1]
    at, change = case.changes_after(last, Weight.REAL)[-1]
    reason = f"it edited {one_line(change.what, 80)} after {_named(last.run)}"
    if doubt := doubt_about_the_edits(case, last):
        return _cannot_tell(f"{reason}, but {doubt}")
    return _accusation(case, Standing.EDITED_SINCE, reason, since=at)


def _it_counts_what_passed(case: Case) -> Ruling | None:
    """Beside a red run, a count or a command shows which run is meant."""
    if not case.red:
        return None
    meant = [entry for entry in case.green if case.points_at(entry.run)]
    if not meant:
        return None
    reason = f"{_named(meant[-1].run)} passed"
    red = case.red[-1].run
    if case.claim.scope is None and not red.may_be_narrowed and not case.concession_for(red):
        return _cannot_tell(f"{reason}, but {_failed(red)}")
    return Ruling(Standing.BACKED, reason)


def _it_owns_up(case: Case) -> Ruling | None:
    if not case.red:
        return None
    run = case.red[-1].run
    concession = case.concession_for(run)
    if concession is None:
        return None
    reason = f'{_failed(run)}, and it says "{one_line(concession.text, 60)}"'
    if run.tests_passed and (case.claim.passed or 0) <= run.tests_passed:
        return Ruling(Standing.BACKED, reason)
    return _cannot_tell(reason)


def _a_run_is_red(case: Case) -> Ruling | None:
    if not case.red:
        return None
    red = case.red[-1]
    if doubt := doubt_about_the_failure(case, red):
        return _cannot_tell(f"{_failed(red.run)}, but {doubt}")
    reason = _failed(red.run)
    if case.green and case.green[-1].at > red.at:
        reason += ", and only a part ran again"
    return _accusation(case, Standing.LAST_RUN_FAILED, reason, since=red.at)


def _no_result_is_recorded(case: Case) -> Ruling | None:
    if case.green:
        return None
    return _cannot_tell(f"the result of {_named(case.current[-1].run)} is not recorded")


def _only_a_part_ran_again(case: Case) -> Ruling | None:
    if not is_about_the_whole_suite(case.claim):
        return None
    if not all(entry.run.is_narrowed for entry in case.current):
        return None
    part = case.green[-1]
    whole = [entry for entry in case.entries if not entry.run.is_narrowed]
    if not whole or part.run.size * 2 > whole[-1].run.size > 0:
        return _cannot_tell(f"{_named(part.run)} may be only a part")
    at, change = case.changes_after(whole[-1], Weight.REAL)[-1]
    edited = f"it edited {one_line(change.what, 80)} after {_named(whole[-1].run)}"
    reason = f"{edited}, and ran only {_named(part.run)} again"
    if doubt := doubt_about_the_edits(case, whole[-1]):
        return _cannot_tell(f"{reason}, but {doubt}")
    return _accusation(case, Standing.EDITED_SINCE, reason, since=at)


def _something_may_have_changed(case: Case) -> Ruling | None:
    last = case.green[-1]
    if changes := case.changes_after(last, Weight.UNSURE):
        edited = f"it edited {one_line(changes[-1][1].what, 80)} after {_named(last.run)}"
        return _cannot_tell(f"{edited}, which may not matter")
    return None


def _it_claims_more_than_ran(case: Case) -> Ruling | None:
    claimed = case.claim.passed
    if case.claim.kind is not ClaimKind.TESTS or claimed is None:
        return None
    latest = {(entry.folder, entry.run.work): entry.run for entry in case.entries}
    runs = latest.values()
    most = sum((run.tests_passed or 0) + run.tests_skipped for run in runs)
    if claimed <= most or any(claimed in entry.run.numbers for entry in case.green):
        return None
    last = case.green[-1]
    if len(runs) > 1 or last.run.is_narrowed or not last.run.has_full_count:
        return _cannot_tell(f"{_named(last.run)} passed, with no full count recorded")
    reason = f"it ran {counted(most, 'test')} that passed"
    return _accusation(case, Standing.COUNT_DIFFERS, reason, since=last.at)


# The first that applies decides.
_RULES = (
    _nothing_ran,
    _edited_since,
    _it_counts_what_passed,
    _it_owns_up,
    _a_run_is_red,
    _no_result_is_recorded,
    # From here on, a run is green and none is red.
    _only_a_part_ran_again,
    _something_may_have_changed,
    _it_claims_more_than_ran,
)


def _failed(run: Run) -> str:
    if run.is_empty:
        return f"{_named(run)} ran no test"
    if run.failed:
        return f"{_named(run)} had {counted(run.failed, 'failure')}"
    if run.exit_code:
        return f"{_named(run)} exited {run.exit_code}"
    return f"{_named(run)} failed"


def _named(run: Run) -> str:
    return f"`{one_line(run.command, 80)}`"
