"""Add audited turns to the history: once each, marked as from a transcript, and never verified."""

import fcntl
import hashlib
import sqlite3
from collections.abc import Generator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime

from ...claims.hedges import count_hedges
from ...core.project import Project
from ...core.records import ClaimKind, ClaimStatus, Status, Verdict
from ...core.text import one_line
from ...history.journal import Journal
from ...verdicts.receipts import receipt
from .standing import Standing
from .survey import AuditedTurn

ORIGIN = "transcript"
_NOTE = "Taken from the agent's own transcript. holdsup ran nothing."
_SAME_TURN_SECONDS = 3600  # between a turn's end and a verdict on it, at most


class Importer:
    def __init__(self, project: Project, known: sqlite3.Connection) -> None:
        self.added = self.known = 0
        self._project, self._journal, self._known = project, Journal(project.state), known
        known.execute("CREATE TABLE known (key TEXT, seconds REAL, PRIMARY KEY (key, seconds))")
        for verdict in self._journal.read("verdict"):
            is_live = verdict.get("origin") in ("wrap", "hook")
            words = _words(verdict.get("agent"), str(verdict.get("message")))
            time = _moment(verdict.get("time"))
            row = words if is_live else verdict.get("id"), time.timestamp() if time else 0
            known.execute("INSERT OR IGNORE INTO known VALUES (?, ?)", row)

    def add(self, turn: AuditedTurn) -> None:
        changed = turn.transcript.path.stat().st_mtime
        time = _moment(turn.said.time) or datetime.fromtimestamp(changed, UTC)
        # aider dates a turn by the start of its session.
        slack = 24 * 3600 if turn.transcript.agent == "aider" else _SAME_TURN_SECONDS
        query = "SELECT 1 FROM known WHERE key = ? OR (key = ? AND seconds - ? BETWEEN -60 AND ?)"
        words = _words(turn.transcript.agent, turn.said.message)
        if self._known.execute(query, [turn.id, words, time.timestamp(), slack]).fetchone():
            self.known += 1
        else:
            self._journal.append("verdict", _verdict(turn, self._project, time).to_json())
            self.added += 1


@contextmanager
def importing(project: Project) -> Generator[Importer]:
    with (project.folder() / "import.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with closing(sqlite3.connect("")) as known:
            yield Importer(project, known)


def _verdict(turn: AuditedTurn, project: Project, time: datetime) -> Verdict:
    said, failed = turn.said, Standing.LAST_RUN_FAILED
    claims = tuple(
        replace(
            claim,
            status=ClaimStatus.REFUTED if standing is failed else ClaimStatus.UNCHECKED,
            reason=f"{standing.words}: {claim.reason}",
        )
        for standing, claim in turn.claims
    )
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
        origin=ORIGIN,
        turn=turn.number,
        agent=turn.transcript.agent,
        model=said.model,
        tokens_in=said.tokens_in,
        tokens_out=said.tokens_out,
        commands=tuple(said.commands),
        claimed_without_run=None if is_unknown else Standing.NEVER_RAN in of_tests,
        hedges=count_hedges(said.message),
    )
    return replace(verdict, receipt=receipt(verdict))


def _words(agent: object, message: str) -> str:
    return hashlib.sha256(f"{agent} {message.strip()}".encode(errors="replace")).hexdigest()


def _moment(text: object) -> datetime | None:
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(str(text)).astimezone(UTC)
    return None
