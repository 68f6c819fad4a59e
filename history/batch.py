"""Sort the lines of journals and exports by kind of record, without parsing the usual ones."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.records import VERDICT_SCHEMA
from ..core.tables import json_table
from .lines import kind_of, parse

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
            self.size += len(line)
            if kind := kind_of(line):
                self.by_kind[kind].append(line)
            elif _is_bare_verdict(line, path):
                self.by_kind["verdict"].append(f'{{"data":{line}}}')
            elif record := parse(line, path):
                self.by_kind[record.kind].append(line)
            else:
                self.damaged += 1


def _is_bare_verdict(line: str, path: Path) -> bool:
    if _VERDICT.match(line):
        return True
    schema = json_table(line).get("schema")
    if schema == VERDICT_SCHEMA:
        return True
    if isinstance(schema, str) and schema.startswith(_ANY_VERDICT_SCHEMA):
        raise HoldsupError(
            f"{path} holds {schema}, from a newer holdsup; this one reads {VERDICT_SCHEMA}. "
            "Upgrade holdsup."
        )
    return False
