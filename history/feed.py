"""The lists that `holdsup watch` shows: recent turns, and recent sessions."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ..core.records import Json
from .artifacts import CHECKING, INTERRUPTED, is_checking, recording_path
from .database import History
from .selection import Selection

QUIET = "quiet"  # nothing changed and nothing was claimed

_MOST_SESSIONS = 100
_SHARED = """id, time, seq, source, session, turn, project, origin, agent, status, false_claim,
    branch, left(message, 2000) AS message"""
_NAMES = "id, session, project, agent, model, label, branch, message"
_CONTENT = """headline, [f.id FOR f IN flatten([c.failures FOR c IN checks])]::VARCHAR,
    [f.rule || ' ' || f.message FOR f IN findings]::VARCHAR, [c.path FOR c IN changes]::VARCHAR"""
_WITH_PROMPTS = """(SELECT rowid, * FROM stored.verdicts)
    LEFT JOIN (SELECT id, prompt FROM stored.turns WHERE prompt IS NOT NULL) USING (id)"""


@dataclass(frozen=True)
class Entry:
    """A verdict, or a turn that has none."""

    id: str
    time: datetime
    status: str  # a verdict's, or CHECKING, INTERRUPTED or QUIET
    false_claim: bool
    session: str | None
    turn: int | None
    project: str | None
    origin: str | None
    agent: str | None
    state: Path | None  # its worktree's state folder, which has its diff
    headline: str = ""
    message: str = ""  # its start, as the agent wrote it
    prompt: str | None = None
    branch: str | None = None
    notes: tuple[str, ...] = ()  # of a quiet turn

    @property
    def judged(self) -> bool:
        return self.status not in (CHECKING, INTERRUPTED, QUIET)


@dataclass(frozen=True)
class SessionSummary:
    id: str
    time: datetime  # of its latest activity
    project: str | None
    agent: str | None
    label: str | None
    verified: int
    blocked: int
    review: int

    @property
    def verdicts(self) -> int:
        return self.verified + self.blocked + self.review


def recent_entries(
    history: History, selection: Selection, words: tuple[str, ...] = (), limit: int = 200
) -> list[Entry]:
    """Newest first, by when the turn ended. Each of the `words` must occur somewhere in it."""
    where, parameters = selection.sql()
    parameters |= {f"word{number}": word.lower() for number, word in enumerate(words)}

    def newest(columns: str, table: str, searched: str) -> str:
        text = f"lower(concat_ws(' ', {searched}))"
        found = "".join(f" AND contains({text}, $word{number})" for number in range(len(words)))
        return f"""SELECT {columns} FROM {table} WHERE {where}{found}
                   ORDER BY time DESC, seq DESC LIMIT {limit:d}"""

    # Chosen first and fetched after, so that only the chosen verdicts' text is read.
    verdicts, searched = "stored.verdicts", f"{_NAMES}, {_CONTENT}"
    if words:
        verdicts, searched = _WITH_PROMPTS, f"{searched}, prompt"
    chosen = history.query(newest("rowid", verdicts, searched), parameters)
    rowids = ", ".join(str(row["rowid"]) for row in chosen) or "-1"
    rows = history.query(
        f"SELECT {_SHARED}, headline FROM stored.verdicts WHERE rowid IN ({rowids})"
    )
    # A verdict keeps its turn's place in the list, however long its checks took.
    ended = history.query(
        """SELECT id, time, seq, prompt FROM stored.turns
           WHERE id IN (SELECT unnest($ids::VARCHAR[]))""",
        {"ids": [row["id"] for row in rows]},
    )
    places = {turn["id"]: turn for turn in ended}
    rows = [row | places.get(row["id"], {}) for row in rows]
    oldest = min(row["time"] for row in rows) if len(rows) == limit else datetime.min
    columns = f"{_SHARED}, checked, prompt, notes"
    unjudged = newest(columns, "stored.unjudged($oldest)", f"{_NAMES}, prompt")
    rows += history.query(unjudged, parameters | {"oldest": oldest})
    rows.sort(key=lambda row: (row["time"], row["seq"]), reverse=True)
    return [_entry(row, history.state_at(row["source"])) for row in rows[:limit]]


def _entry(row: Json, state: Path | None) -> Entry:
    if "/" in f"{row['id']}{row['session']}":  # both become file names
        state = None
    status = row["status"] or _unjudged_status(row, state)
    about = (row[key] for key in ("session", "turn", "project", "origin", "agent"))
    return Entry(
        row["id"],
        row["time"],
        status,
        bool(row["false_claim"]),
        *about,
        state=state,
        headline=row.get("headline") or "",
        message=row["message"] or "",
        prompt=row.get("prompt"),
        branch=row["branch"],
        notes=tuple(filter(None, row.get("notes") or ())),
    )


def _unjudged_status(turn: Json, state: Path | None) -> str:
    if not turn["checked"]:
        return QUIET
    return CHECKING if state and is_checking(state, turn["id"]) else INTERRUPTED


def recent_sessions(history: History) -> list[SessionSummary]:
    """The latest to be active first. Exports hold verdicts only, so both tables are asked."""
    rows = history.query(f"""
        SELECT session AS id, max(time) AS time, any_value(project) AS project,
            any_value(agent) AS agent, any_value(label) AS label,
            count(*) FILTER (status = 'verified') AS verified,
            count(*) FILTER (status = 'blocked') AS blocked,
            count(*) FILTER (status = 'review') AS review
        FROM (
            SELECT session, time, project, agent, label, status FROM stored.verdicts
            UNION ALL SELECT id, time, project, agent, label, NULL FROM stored.sessions
        )
        WHERE session IS NOT NULL GROUP BY session ORDER BY 2 DESC LIMIT {_MOST_SESSIONS}""")
    return [SessionSummary(**row) for row in rows]


def turn_of(history: History, id: str) -> Json | None:
    """A turn's own record. Verdicts made outside a session have none."""
    return next(iter(history.query("FROM stored.turns WHERE id = $id LIMIT 1", {"id": id})), None)


def recording_of(history: History, session: str) -> Path | None:
    """It lies in the worktree where the session began, wherever its later turns were judged."""
    started = history.query("SELECT source FROM stored.sessions WHERE id = $id", {"id": session})
    state = history.state_at(started[0]["source"]) if started else None
    return recording_path(state, session) if state and "/" not in session else None


def recorded_span(history: History, id: str) -> tuple[float, float] | None:
    """When a turn began and ended, in seconds of its session's recording."""
    turn = turn_of(history, id)
    if not turn or turn["recording_offset"] is None:
        return None
    [previous] = history.query(
        """SELECT coalesce(max(recording_offset), 0) AS ended FROM stored.turns
           WHERE session = $session AND number < $number""",
        {"session": turn["session"], "number": turn["number"]},
    )
    return previous["ended"], turn["recording_offset"]


def usual_seconds(history: History, project: str | None) -> float | None:
    """How long this project's latest verdicts took."""
    sql = """SELECT median(seconds) AS seconds FROM (
        SELECT seconds FROM stored.verdicts WHERE project = $project AND seconds > 0
        ORDER BY time DESC LIMIT 5)"""
    return history.query(sql, {"project": project})[0]["seconds"]
