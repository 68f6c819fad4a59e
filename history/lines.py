"""Sort the lines of journals and exports by kind of record, without parsing the usual ones."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..core.errors import HoldsupError
from ..core.records import VERDICT_SCHEMA
from .journal import FORMAT, newer_format

_RECORD = re.compile(rf'\{{"v":{FORMAT},"seq":\d+,"prev":"\w+","type":"(\w+)"')
_VERDICT = re.compile(rf'\{{"schema": ?"{re.escape(VERDICT_SCHEMA)}"')
_ANY_VERDICT_SCHEMA = VERDICT_SCHEMA.rpartition("/")[0] + "/"


class Batch:
    """Lines in the journal's form, ready for DuckDB."""

    def __init__(self) -> None:
        self.by_kind: defaultdict[str, list[str]] = defaultdict(list)
        self.size = 0
        self.damaged = 0

    def add(self, lines: Iterable[str], path: Path) -> None:
        """Take the journal records and the bare verdicts among the lines."""
        for line in lines:
            if not line or line.isspace():
                continue
            if record := _as_record(line, path):
                self.by_kind[record[0]].append(record[1])
                self.size += len(line)
            else:
                self.damaged += 1


def _as_record(line: str, path: Path) -> tuple[str, str] | None:
    if usual := _RECORD.match(line):
        return usual[1], line
    if _VERDICT.match(line):
        return "verdict", f'{{"data":{line}}}'
    parsed: Any
    try:
        parsed = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match parsed:
        case {"v": int(version)} if version > FORMAT:
            raise newer_format(path, version)
        case {"v": int(), "type": str(kind), "data": dict()}:
            return kind, line
        case {"schema": str(schema)} if schema == VERDICT_SCHEMA:
            return "verdict", f'{{"data":{line}}}'
        case {"schema": str(schema)} if schema.startswith(_ANY_VERDICT_SCHEMA):
            raise HoldsupError(
                f"{path} holds {schema}, from a newer holdsup; this one reads {VERDICT_SCHEMA}. "
                "Upgrade holdsup."
            )
        case _:
            return None
