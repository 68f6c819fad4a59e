"""DuckDB's tables, derived from the records, so that a column's name is always the JSON's key."""

import json
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from ..core.records import Status, Verdict, stored_fields
from .events import Acceptance, SessionEnded, SessionStarted, Turn

VIEWS = (
    "verdicts", "claims", "checks", "findings", "requirements", "turns", "sessions", "acceptances",
)  # fmt: skip

_SCALARS: dict[Any, str] = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE"}


def _structure(annotation: Any) -> Any:
    """A type as DuckDB's `from_json` wants it."""
    if is_dataclass(annotation):
        hints = get_type_hints(annotation)
        return {name: _structure(hints[name]) for name in stored_fields(annotation)}
    if isinstance(annotation, UnionType):
        return _structure(get_args(annotation)[0])
    if get_origin(annotation) is tuple:
        return [_structure(get_args(annotation)[0])]
    return _SCALARS.get(annotation, "VARCHAR")


@dataclass(frozen=True)
class Table:
    """The records of one kind, each with the journal that it came from and its place there."""

    name: str
    record: type
    sound: str  # SQL that is true of a record that can be used

    @cached_property
    def _rows(self) -> str:
        columns = _structure(self.record) | {"time": "TIMESTAMP"}
        if self.record is Verdict:
            columns = {"schema": "VARCHAR", "exit_code": "BIGINT"} | columns
        line = json.dumps({"seq": "BIGINT", "data": columns})
        # Without MATERIALIZED, each condition is pushed down and parses the JSON once more.
        return f"""
            WITH parsed AS MATERIALIZED (
                SELECT try(from_json(text, '{line}')) AS line
                FROM (SELECT unnest($lines::VARCHAR[]) AS text)
            )
            SELECT * FROM (
                SELECT $source::INTEGER AS source, coalesce(line.seq, 0) AS seq, unnest(line.data)
                FROM parsed
            ) WHERE time BETWEEN '1970-01-02' AND '9999-01-01' AND {self.sound}"""

    @property
    def create(self) -> str:
        nothing = self._rows.replace("$source", "0").replace("$lines", "[]")
        return f"CREATE TABLE stored.{self.name} AS {nothing} LIMIT 0"

    @property
    def insert(self) -> str:
        """Takes `$lines` of the journal and their `$source`, and counts the sound ones."""
        return f"INSERT INTO stored.{self.name} {self._rows}"


_STATUSES = ", ".join(f"'{status}'" for status in Status)

# By the journal's name for each kind of record.
TABLES = {
    "verdict": Table(
        "verdicts", Verdict, f"id IS NOT NULL AND headline IS NOT NULL AND status IN ({_STATUSES})"
    ),
    "turn": Table("turns", Turn, "id IS NOT NULL AND session IS NOT NULL"),
    "session": Table("sessions", SessionStarted, "id IS NOT NULL"),
    "session_end": Table("session_ends", SessionEnded, "id IS NOT NULL"),
    "accept": Table("acceptances", Acceptance, "finding IS NOT NULL"),
}
