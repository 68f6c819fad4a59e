"""Read the journal from its end, without DuckDB: what is recent costs the same at any size."""

import json
import sys
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Json, Verdict
from ..core.stored import load
from .journal import FORMAT, Journal, newer_format
from .selection import Selection
from .tail import Tail

FIRST_STEPS = {
    "verdict": "`holdsup verify` or `holdsup wrap -- AGENT` makes one.",
    "session": "`holdsup wrap -- AGENT` starts one.",
}

_MOST_OVERTAKEN = 50
_STEP_BYTES = 4 << 20
_HEADER_BYTES = 160  # a record's type stands within them


def newest_first(state: Path, *kinds: str, holding: str = "") -> Iterator[Json]:
    """Whole records, with `seq`, `type`, `data` and `hash`. Damaged lines are passed over.

    Only lines that contain the text `holding` are parsed.
    """
    tail = Tail(Journal(state).path)
    ours, wanted = f'{{"v":{FORMAT},'.encode(), holding.encode(errors="replace")
    marks = [f'"type":"{kind}"'.encode() for kind in kinds]
    chunk = tail.newer(sys.maxsize)
    while chunk:
        for line in reversed(chunk.split(b"\n")) if wanted in chunk else ():
            other = line.startswith(ours) and not any(m in line[:_HEADER_BYTES] for m in marks)
            record = None if other or wanted not in line else _parse(line, tail.path)
            if record and record["type"] in kinds:
                yield record
        chunk = tail.older(_STEP_BYTES)


def find_record(project: Project, kind: str | tuple[str, ...], id: str | None) -> Json:
    """The record whose id is or starts with `id`; by default, the latest but for transcripts."""
    kinds = (kind,) if isinstance(kind, str) else kind
    kind = " or ".join(kinds)
    records = newest_first(project.state, *kinds, holding=f'"id":"{id or ""}')
    found: dict[str, Json] = {}
    ours = (record for record in records if record["data"].get("origin") != "transcript")
    for record in records if id else islice(ours, 1):
        name = str(record["data"].get("id"))
        if name == id:
            return record
        if name.startswith(id or ""):
            found.setdefault(name, record)
    if len(found) > 1:
        some = ", ".join(list(found)[:3])
        raise HoldsupError(f"several ids start with {id}, such as {some}. Give more of the id.")
    if found:
        return found.popitem()[1]
    if id:
        raise HoldsupError(f"{project.name} has no {kind} {id}. `holdsup log` lists the verdicts.")
    raise HoldsupError(f"{project.name} has no {kind} yet. {FIRST_STEPS[kinds[0]]}")


def matching(selection: Selection, verdicts: Iterable[Json]) -> Iterator[Json]:
    """What `Selection.sql` selects."""
    terms = selection.sql()[1]
    session = terms.pop("session", "")
    is_timed = "since" in terms or "until" in terms
    since = terms.pop("since", datetime.min).replace(tzinfo=UTC)
    until = terms.pop("until", datetime.max).replace(tzinfo=UTC)
    for verdict in verdicts:
        if (
            terms.items() <= verdict.items()
            and str(verdict.get("session") or "").startswith(session)
            and (not is_timed or ((time := time_of(verdict)) and since <= time < until))
        ):
            yield verdict


def time_of(data: Json) -> datetime | None:
    """None where a damaged record has no time."""
    try:
        time = datetime.fromisoformat(str(data.get("time")))
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def latest_word(state: Path) -> Json | None:
    """The latest verdict, or the turn after it that has none yet. Transcripts do not count.

    A slow verdict may land after the next turn has ended, so the last record need not be it.
    """
    judged: dict[object, Json] = {}
    for record in newest_first(state, "verdict", "turn"):
        data = record["data"]
        if record["type"] == "turn" and data.get("checked"):
            return judged.get(data.get("id"), record)
        if record["type"] == "verdict" and data.get("origin") != "transcript":
            judged[data.get("id")] = record
            if data.get("turn") is None or len(judged) > _MOST_OVERTAKEN:
                break
    return next(iter(judged.values()), None)


def read_verdict(stored: Json) -> Verdict:
    try:
        # Without these two, a verdict would be given a new id and the time of now.
        return load(Verdict, {"id": None, "time": None} | stored)
    except ValueError:
        raise HoldsupError(
            f"verdict {stored.get('id')} cannot be read: it is damaged, or from a newer holdsup. "
            "`holdsup log --check` tells which."
        ) from None


def _parse(line: bytes, path: Path) -> Json | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match record:
        case {"v": int(version)} if version > FORMAT:
            raise newer_format(path, version)
        case {"seq": int(), "hash": str(), "type": str(), "data": dict()}:
            return record
        case _:
            return None
