"""How a worktree stands now: its last verdict and its open findings, less what was accepted."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import FROM_TRANSCRIPT, Finding, Json, Outcome, Severity, Status, Verdict
from ..core.text import counted, one_line
from ..history.artifacts import CHECKING, INTERRUPTED, is_checking
from ..history.decoding import read_verdict
from ..history.lines import Record
from ..history.lookup import latest_word
from ..history.tail import newest_first
from .consent import acceptances

ACCEPTED = "accepted"

_OWED = {
    CHECKING: "The checks are running. `holdsup watch` follows them.",
    INTERRUPTED: "The checks were cut short. `holdsup verify` runs them.",
}


@dataclass(frozen=True)
class Standing:
    # A verdict's status, ACCEPTED, CHECKING or INTERRUPTED. None before the first verdict.
    state: str | None = None
    headline: str = ""
    false_claim: bool = False
    record: Record | None = None  # the verdict as it was stored, or the turn that is owed one
    is_current: bool | None = None  # it is about the tree as it is; None where that is not known
    findings: tuple[Finding, ...] = ()  # the open ones


def standing(project: Project, source: str | None = None, *, look: bool = True) -> Standing:
    """`source` is the tree's digest. Without it a snapshot is taken, unless `look` is false."""
    record = latest_word(project.state)
    if source is None and look and record and record.data.get("source_digest"):
        source = _snapshot(project)
    found = _on_the_source(project, record, source) if record else Standing()
    with suppress(HoldsupError, OSError):  # the next verdict says what is wrong
        return replace(found, findings=_open_findings(project, found, source))
    return found


def of_record(project: Project, record: Record) -> Standing:
    """What one verdict, or a turn without one, comes to. The tree is not looked at."""
    data: Json = record.data
    if record.kind == "turn":
        state = CHECKING if is_checking(project.state, record.id) else INTERRUPTED
        return Standing(state, _OWED[state], record=record)
    status = str(data.get("status")) if data.get("status") in list(Status) else Status.REVIEW.value
    headline = one_line(str(data.get("headline")))
    stored = Standing(status, headline, bool(data.get("false_claim")), record)
    if status == Status.VERIFIED or not data.get("findings"):
        return stored
    try:
        verdict = read_verdict(data)
    except HoldsupError:
        return stored
    return replace(after_consent(verdict, acceptances(project)), record=record)


def run_again(project: Project, verdict_id: str) -> Verdict:
    """Judge the tree as it is now, as that turn was judged, and reuse no earlier run."""
    from .sessions.again import judge_again

    return judge_again(project, verdict_id)


def _on_the_source(project: Project, record: Record, source: str | None) -> Standing:
    found = of_record(project, record)
    is_about_another_tree = record.data.get("source_digest") not in (source, None)
    if source and is_about_another_tree and found.state != CHECKING:
        record = _last_verdict_on(project, source) or record
        found = of_record(project, record)
    judged = record.data.get("source_digest")
    return replace(found, is_current=judged == source if judged and source else None)


def _open_findings(project: Project, last: Standing, source: str | None) -> tuple[Finding, ...]:
    """Those that sessions have left in this tree, and those that only the last verdict has."""
    from ..evidence.snapshots import Snapshots
    from .carrying.holding import open_in
    from .carrying.stored import OpenEdits

    edits = OpenEdits(project).read()
    lasting = open_in(project, edits)
    own = last.findings
    if own and not last.is_current:
        followed = {each.id for edit in edits for each in edit.findings}
        own = [each for each in own if each.id not in followed]
    if own and last.record and source and last.is_current is False:
        with suppress(HoldsupError):  # its snapshot may be pruned
            changes = Snapshots(project).changes(last.record.data["source_digest"], source)
            own = [each for each in own if all(each.path != file.path for file in changes)]
    return tuple({each.id: each for each in (*own, *lasting)}.values())


def _snapshot(project: Project) -> str | None:
    from ..evidence.snapshots import Snapshots

    with suppress(HoldsupError, OSError):
        return Snapshots(project).take()
    return None


def _last_verdict_on(project: Project, source: str) -> Record | None:
    found = newest_first(project.state, "verdict", holding=f'"source_digest":"{source}"')
    return next((each for each in found if each.data.get("origin") != FROM_TRANSCRIPT), None)


def after_consent(verdict: Verdict, accepted: Collection[str]) -> Standing:
    """What a verdict comes to, now that the findings with these ids are accepted."""
    from .judge.reasons import false_claim
    from .judge.wording import describe

    held = [each for each in verdict.findings if each.severity is not Severity.NOTE]
    still_open = tuple(each for each in held if each.id not in accepted)
    lifted = [each.message for each in held if each.id in accepted]
    if not lifted:
        headline = one_line(verdict.headline)
        return Standing(verdict.status.value, headline, verdict.false_claim, findings=still_open)

    refuted = [claim for claim in verdict.claims if claim.is_false]
    is_red = any(each.outcome in (Outcome.FAIL, Outcome.TIMEOUT) for each in verdict.checks)
    is_blocked = any(each.severity is Severity.BLOCK for each in still_open)
    if not (is_red or is_blocked):
        # What a finding refuted stands again once the finding is accepted.
        cleared = [c for c in refuted if any(text.startswith(c.reason) for text in lifted)]
        lifted += [false_claim(claim).text for claim in cleared]
        refuted = [claim for claim in refuted if claim not in cleared]
    # Each failing test of one requirement has a finding, and they share their words.
    standing_words = {each.message for each in still_open}
    reasons = [text for text in verdict.reasons if text in standing_words or text not in lifted]
    if not reasons:
        results = "; ".join(map(describe, verdict.checks))
        headline = f"{results}. {counted(len(held), 'finding')} accepted.".removeprefix(". ")
        return Standing(ACCEPTED, one_line(headline))
    status = verdict.status if is_red or is_blocked or refuted else Status.REVIEW
    return Standing(status.value, one_line(reasons[0]), bool(refuted), findings=still_open)
