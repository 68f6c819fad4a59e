"""Read the journal from its end, without DuckDB: what is recent costs the same at any size."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import filterfalse, takewhile
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import FROM_TRANSCRIPT, Json, Verdict
from .decoding import read_verdict, time_of
from .ids import by_id
from .lines import Record
from .selection import Selection
from .tail import newest_first

FIRST_STEPS = {
    "verdict": "`holdsup verify` or `holdsup wrap -- AGENT` makes one.",
    "session": "`holdsup wrap -- AGENT` starts one.",
}

_MOST_OVERTAKEN = 50


def mentioning(state: Path, id: str, *kinds: str) -> Iterator[Record]:
    """The records that hold an id with this start, at any depth. Newest first."""
    return newest_first(state, *kinds, holding=f'"id":"{id}')


def find_record(project: Project, id: str | None, *kinds: str) -> Record:
    """This worktree's record whose id is or starts with `id`. `joined` looks in all worktrees."""
    kind = " or ".join(kinds)
    if not id:
        if latest := latest_record(project.state, *kinds):
            return latest
        raise HoldsupError(f"{project.name} has no {kind} yet. {FIRST_STEPS[kinds[0]]}")
    records = mentioning(project.state, id, *kinds)
    if found := by_id(id, ((record.id, record) for record in records), "ids"):
        return found
    raise HoldsupError(f"{project.name} has no {kind} {id}. `holdsup log` lists the verdicts.")


def latest_record(state: Path, *kinds: str) -> Record | None:
    """Transcripts do not count."""
    return next(filterfalse(_is_from_transcript, newest_first(state, *kinds)), None)


def noted_turns(state: Path, id: str | None = None) -> list[Json]:
    """The turns with notes whose id starts so; by default, those since the latest verdict."""
    if id:
        records = mentioning(state, id, "turn")
        turns = [record for record in records if record.id.startswith(id)]
    else:
        recent = newest_first(state, "verdict", "turn")
        turns = list(takewhile(lambda record: record.kind == "turn", recent))
    return [
        turn.data
        for turn in reversed(turns)
        if isinstance(turn.data.get("notes"), list) and turn.data["notes"]
    ]


def find_verdict(project: Project, id: str | None) -> Verdict:
    return read_verdict(find_record(project, id, "verdict").data)


def _is_from_transcript(record: Record) -> bool:
    return record.data.get("origin") == FROM_TRANSCRIPT


def matching(selection: Selection, verdicts: Iterable[Json]) -> Iterator[Json]:
    """What `Selection.sql` selects."""
    terms = selection.sql()[1]
    session = terms.pop("session", "")
    project = terms.pop("project", None)
    is_timed = "since" in terms or "until" in terms
    since = terms.pop("since", datetime.min).replace(tzinfo=UTC)
    until = terms.pop("until", datetime.max).replace(tzinfo=UTC)
    for verdict in verdicts:
        if (
            terms.items() <= verdict.items()
            and str(verdict.get("session") or "").startswith(session)
            and (not project or project in (verdict.get("project"), verdict.get("worktree")))
            and (not is_timed or ((time := time_of(verdict)) and since <= time < until))
        ):
            yield verdict


def latest_word(state: Path) -> Record | None:
    """The latest verdict, or the turn after it that has none yet. Transcripts do not count.

    A slow verdict may land after the next turn has ended, so the last record need not be it.
    """
    judged: dict[str, Record] = {}
    for record in newest_first(state, "verdict", "turn"):
        if record.kind == "turn" and record.data.get("checked"):
            return judged.get(record.id, record)
        if record.kind == "verdict" and not _is_from_transcript(record):
            judged[record.id] = record
            if record.data.get("turn") is None or len(judged) > _MOST_OVERTAKEN:
                break
    return next(iter(judged.values()), None)
