"""Write a view of the history as Parquet, CSV or JSONL."""

import csv
import json
import math
import platform
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO, cast

import duckdb

from ..core.disk import cause_and_way_out
from ..core.errors import HoldsupError
from ..core.hashes import text_key
from ..core.records import Json
from ..core.text import one_line, printable
from .database import History
from .decoding import iso_time
from .selection import Selection

# For each view, the column that ties a row to the selected verdicts, and theirs.
_LINKS = {
    "verdicts": ("id", "id"),
    "claims": ("verdict_id", "id"),
    "checks": ("verdict_id", "id"),
    "findings": ("verdict_id", "id"),
    "requirements": ("verdict_id", "id"),
    "turns": ("id", "id"),
    "sessions": ("id", "session"),
}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def view_query(view: str, selection: Selection) -> tuple[str, Json]:
    if not selection.terms:
        return f"FROM {view} ORDER BY time", {}
    if view not in _LINKS:
        raise HoldsupError(
            f"{view} cannot be filtered. Leave the filters out, or use `holdsup sql`."
        )
    (ours, theirs), (where, parameters) = _LINKS[view], selection.sql()
    chosen = f"SELECT {theirs} FROM verdicts WHERE {where}"
    return f"FROM {view} WHERE {ours} IN ({chosen}) ORDER BY time", parameters


def write_parquet(history: History, sql: str, parameters: Json, folder: Path) -> int:
    """One file in each `day=YYYY-MM-DD` folder. Returns the number of rows.

    Files are named after the machine and the history, so a repeated export replaces its own files
    and many machines can share one folder.
    """
    origin = f"{platform.node()} {history.sources.states} {history.sources.name}"
    name = f"holdsup-{text_key(origin, 12)}-{{i}}"
    # Spark reads a time without a zone as local wall-clock time.
    zoned = "SELECT * REPLACE (time::TIMESTAMPTZ AS time), strftime(time, '%Y-%m-%d') AS day"
    target = str(folder.absolute()).replace("'", "''")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        [written] = history.query(
            f"""COPY ({zoned} FROM ({sql})) TO '{target}' (FORMAT parquet, COMPRESSION zstd,
                PARTITION_BY (day), FILENAME_PATTERN '{name}', OVERWRITE_OR_IGNORE)""",
            parameters,
        )
    except (OSError, duckdb.IOException) as error:
        why = one_line(cause_and_way_out(error, "Name another."), 400)
        raise HoldsupError(f"cannot write the folder {folder}: {why}") from None
    return written["Count"]


def write_jsonl(rows: Iterable[Json], file: TextIO) -> int:
    count = 0
    for row in rows:
        file.write(to_json(row) + "\n")
        count += 1
    return count


def write_csv(columns: Iterable[str], rows: Iterable[Iterable[Any]], file: TextIO) -> int:
    writer, count = csv.writer(file), 0
    writer.writerow(map(_csv_cell, columns))
    for row in rows:
        writer.writerow(map(_csv_cell, row))
        count += 1
    return count


def _csv_cell(value: Any) -> str:
    """Spreadsheets run a cell that starts like a formula; a leading quote keeps it text."""
    text = as_text(value)
    formula = isinstance(value, str) and text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if formula else text


def as_text(value: Any) -> str:
    """A cell of a result, safe for a terminal. Lists and structs are JSON."""
    if value is None:
        return ""
    return printable(to_json(value) if isinstance(value, bool | list | dict) else _plain(value))


def to_json(value: Any) -> str:
    return json.dumps(_as_json(value), separators=(",", ":"))


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in cast("Json", value).items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in cast("list[Any]", value)]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None  # JSON has no NaN
    return value if isinstance(value, str | int | None) else _plain(value)


def _plain(value: Any) -> str:
    return iso_time(value) if isinstance(value, datetime) else str(value)
