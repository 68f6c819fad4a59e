"""What holds of a turn today: consent that came later, and the verdict that a quiet turn leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.records import Claim, ClaimStatus, Finding, Json, Severity, Status, Verdict
from ...history import feed
from ...history.database import History
from ...verdicts.judge.news import faults_in_the_work
from ...verdicts.standing import ACCEPTED, Standing, after_consent

# These origins judge a proposal or an old record, and say nothing of the tree.
_OF_THE_TREE = "(FROM stored.verdicts WHERE origin NOT IN ('transcript', 'gate', 'attempt'))"
_QUIET = "(FROM stored.turns WHERE id IN (SELECT unnest($ids::VARCHAR[])))"


@dataclass(frozen=True)
class Turn:
    entry: feed.Entry
    state: str  # the entry's status, after consent; for a quiet turn, that of `verdict_id`
    verdict_id: str | None  # its own; for a quiet turn, the one that still stands
    is_of_same_source: bool = True  # false where the source has changed since that verdict
    is_pending: bool = False  # the agent stopped while its background work went on
    accepted: frozenset[str] = frozenset()  # of that verdict's findings
    is_repeat: bool = False  # its checks were run again, on request

    @property
    def is_quiet(self) -> bool:
        return self.entry.status == feed.QUIET


def as_of_now(history: History, entries: Sequence[feed.Entry]) -> list[Turn]:
    quiet = _before_quiet_turns(history, [e.id for e in entries if e.status == feed.QUIET])
    judged = [entry.id for entry in entries if entry.judged]
    consent = _consent(history, judged + [row["verdict"] for row in quiet.values()])
    firsts = {_turn_of(entry): entry.id for entry in entries}  # the oldest comes last
    turns: list[Turn] = []
    for entry in entries:
        before = quiet.get(entry.id, {})
        verdict_id = entry.id if entry.judged else before.get("verdict")
        state = before.get("status") or entry.status
        if accepted := consent.get(verdict_id or "", frozenset[str]()):
            state = after_consent(history.verdict(verdict_id), accepted).state or state
        is_of_same_source, is_pending = before.get("is_same", True), bool(before.get("is_pending"))
        is_repeat = bool(entry.turn) and firsts[_turn_of(entry)] != entry.id
        turns.append(
            Turn(entry, state, verdict_id, is_of_same_source, is_pending, accepted, is_repeat)
        )
    return turns


def verdict_as_of_now(history: History, id: str) -> Verdict:
    """With the consent that was given after it."""
    verdict = history.verdict(id)
    accepted = {row["finding"]: row for row in _acceptances(history, [id])}
    if not accepted:
        return verdict
    now = after_consent(verdict, accepted)
    lifted = {finding.message for finding in verdict.findings if finding.id in accepted}
    lifted -= {finding.message for finding in now.findings}
    return replace(
        verdict,
        status=Status.VERIFIED if now.state == ACCEPTED else Status(now.state),
        headline=now.headline,
        false_claim=now.false_claim,
        claims=tuple(_as_it_stands(claim, now) for claim in verdict.claims),
        reasons=()
        if now.state == ACCEPTED
        else tuple(r for r in verdict.reasons if r not in lifted),
        findings=tuple(_with_consent(each, accepted.get(each.id)) for each in verdict.findings),
    )


def _as_it_stands(claim: Claim, now: Standing) -> Claim:
    """A refutation ends with the findings that it rests on."""
    stays = now.false_claim if claim.is_false else bool(faults_in_the_work(now.findings))
    if claim.status is ClaimStatus.REFUTED and not stays:
        return replace(claim, status=ClaimStatus.UNCHECKED)
    return claim


def _with_consent(finding: Finding, acceptance: Json | None) -> Finding:
    if not acceptance:
        return finding
    why = f": {acceptance['reason']}" if acceptance["reason"] else "."
    message = f"{finding.message} Accepted by {acceptance['user']}{why}"
    return replace(finding, severity=Severity.NOTE, message=message)


def _turn_of(entry: feed.Entry) -> object:
    return entry.state, entry.session, entry.turn


def _before_quiet_turns(history: History, ids: list[str]) -> dict[str, Json]:
    """The latest verdict on the same source, or else the last one before it on its branch."""
    if not ids:
        return {}
    rows = history.query(
        f"""SELECT t.id, len(t.changes) > 0 AS is_pending, same.id IS NOT NULL AS is_same,
                coalesce(same.id, earlier.id) AS verdict,
                coalesce(same.status, earlier.status) AS status
            FROM {_QUIET} t
            ASOF LEFT JOIN {_OF_THE_TREE} earlier ON earlier.source = t.source
                AND coalesce(earlier.branch, '') = coalesce(t.branch, '') AND earlier.time <= t.time
            LEFT JOIN {_OF_THE_TREE} same
                ON same.source = t.source AND same.source_digest = t.source_digest
            QUALIFY row_number() OVER (PARTITION BY t.id ORDER BY same.time DESC) = 1""",
        {"ids": ids},
    )
    return {row["id"]: row for row in rows}


def _consent(history: History, ids: list[str]) -> dict[str, frozenset[str]]:
    consent: dict[str, frozenset[str]] = {}
    for row in _acceptances(history, ids):
        consent[row["verdict"]] = consent.get(row["verdict"], frozenset()) | {row["finding"]}
    return consent


def _acceptances(history: History, ids: list[str]) -> list[Json]:
    """Consent holds in all worktrees of a project, and in no other project."""
    if not history.query("SELECT 1 FROM stored.acceptances LIMIT 1"):
        return []
    return history.query(
        f"""SELECT v.id AS verdict, a.finding, a.user, a.reason
            FROM (
                SELECT id, project, unnest(findings) AS found FROM stored.verdicts
                WHERE id IN (SELECT unnest($ids::VARCHAR[]))
            ) v
            JOIN stored.acceptances a ON a.finding = v.found.id
            WHERE v.found.severity <> '{Severity.NOTE}' AND ($is_one_project
                OR (a.source, v.project) IN (SELECT (source, project) FROM stored.verdicts))
            ORDER BY a.time""",
        {"ids": ids, "is_one_project": history.sources.project is not None},
    )
