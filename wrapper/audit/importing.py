"""Add audited turns to the history: once each, marked as from a transcript, and never verified."""

import hashlib
import sqlite3
from collections.abc import Generator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime

from ...core.locks import locked
from ...core.project import Project
from ...core.records import FROM_TRANSCRIPT, Claim, ClaimKind, ClaimStatus, Status, Verdict
from ...core.text import one_line
from ...evidence.provenance import own_version
from ...history.journal import Journal
from ...verdicts.receipts import receipt
from .standing import Standing
from .survey import AuditedTurn

_NOTE = "Taken from the agent's own transcript. holdsup ran nothing."
_SAME_TURN_SECONDS = 3600  # between a turn's end and a verdict on it, at most
_SAME_SESSION_SECONDS = 24 * 3600


class Importer:
    def __init__(self, project: Project, known: sqlite3.Connection) -> None:
        self.added = 0
        self.known = 0
        self._project = project
        self._journal = Journal(project.state)
        self._known = known
        known.execute("CREATE TABLE known (key TEXT, seconds REAL, PRIMARY KEY (key, seconds))")
        for verdict in self._journal.read("verdict"):
            key = verdict.get("id")
            if verdict.get("origin") in ("wrap", "hook"):  # judged live, under an id of its own
                key = _message_key(verdict.get("agent"), str(verdict.get("message")))
            time = _moment(verdict.get("time"))
            seconds = time.timestamp() if time else 0
            known.execute("INSERT OR IGNORE INTO known VALUES (?, ?)", [key, seconds])

    def add(self, turn: AuditedTurn) -> None:
        time = _moment(turn.said.time) or datetime.fromtimestamp(turn.transcript.changed, UTC)
        is_dated = turn.transcript.reader.dates_each_turn
        slack = _SAME_TURN_SECONDS if is_dated else _SAME_SESSION_SECONDS
        query = "SELECT 1 FROM known WHERE key = ? OR (key = ? AND seconds - ? BETWEEN -60 AND ?)"
        key = _message_key(turn.transcript.agent, turn.said.message)
        if self._known.execute(query, [turn.id, key, time.timestamp(), slack]).fetchone():
            self.known += 1
        else:
            self._journal.append("verdict", _verdict(turn, self._project, time).to_json())
            self.added += 1


@contextmanager
def importing(project: Project) -> Generator[Importer]:
    with locked(project.state / "import.lock"), closing(sqlite3.connect("")) as known:
        yield Importer(project, known)


def _verdict(turn: AuditedTurn, project: Project, time: datetime) -> Verdict:
    said = turn.said
    claims = tuple(_with_status(standing, claim) for standing, claim in turn.claims)
    refuted = [claim for claim in claims if claim.status is ClaimStatus.REFUTED]
    first = (refuted or claims)[0]
    headline = f'From a transcript: "{one_line(first.text, 80)}" ({first.reason}).'
    of_tests = {standing for standing, claim in turn.claims if claim.kind is ClaimKind.TESTS}
    is_unknown = Standing.CANNOT_TELL in of_tests
    verdict = Verdict(
        Status.BLOCKED if refuted else Status.REVIEW,
        headline,
        id=turn.id,
        time=time.isoformat(timespec="milliseconds"),
        reasons=(headline,),
        notes=(_NOTE,),
        false_claim=bool(refuted),
        message=said.message,
        claims=claims,
        project=project.name,
        origin=FROM_TRANSCRIPT,
        turn=turn.number,
        agent=turn.transcript.agent,
        model=said.model,
        tokens_in=said.tokens_in,
        tokens_out=said.tokens_out,
        commands=turn.commands,
        claimed_without_run=None if is_unknown else Standing.NEVER_RAN in of_tests,
        hedges=turn.message.hedges,
        holdsup_version=own_version(),
    )
    return replace(verdict, receipt=receipt(verdict))


def _with_status(standing: Standing, claim: Claim) -> Claim:
    is_refuted = standing is Standing.LAST_RUN_FAILED
    status = ClaimStatus.REFUTED if is_refuted else ClaimStatus.UNCHECKED
    return replace(claim, status=status, reason=f"{standing.words}: {claim.reason}")


def _message_key(agent: object, message: str) -> str:
    return hashlib.sha256(f"{agent} {message.strip()}".encode(errors="replace")).hexdigest()


def _moment(text: object) -> datetime | None:
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(str(text)).astimezone(UTC)
    return None
