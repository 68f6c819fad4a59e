"""Write the history as Parquet, CSV or JSONL. `--from` can read Parquet and JSONL back."""

import argparse
import sys
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..core.disk import writing_whole
from ..core.errors import HoldsupError
from ..core.text import counted
from ..history.schema import VIEWS
from .sources import add_selection, add_sources, load_history, selection

_FORMATS = ("parquet", "csv", "jsonl")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", type=Path, help="a file, or a folder for Parquet (default: stdout)"
    )
    parser.add_argument(
        "--format",
        choices=_FORMATS,
        help="what to write (default: by the path's ending, else Parquet; JSONL for stdout)",
    )
    parser.add_argument(
        "--view", choices=VIEWS, default="verdicts", help="which rows to write (default: verdicts)"
    )
    add_selection(parser)
    add_sources(parser)


def run(args: argparse.Namespace) -> int:
    from ..history import export

    path: Path | None = None if args.path == Path("-") else args.path
    form = args.format or _format_of(path)
    if form == "parquet" and not path:
        raise HoldsupError("Parquet is written to a folder. Name one: `holdsup export history/`.")
    sql, parameters = export.view_query(args.view, selection(args))
    history = load_history(args)
    if path and history.sources.includes(path):
        raise HoldsupError(f"{path} is being read, and would be lost. Name another file.")
    if path and form == "parquet":
        count = export.write_parquet(history, sql, parameters, path)
    else:
        rows = history.rows(sql, parameters)
        with _opened(path) as file:
            if form == "jsonl":
                count = export.write_jsonl(rows, file)
            else:
                columns = [row["column_name"] for row in history.query(f"DESCRIBE {args.view}")]
                count = export.write_csv(columns, (row.values() for row in rows), file)
    if path:
        print(f"Wrote {counted(count, 'row')} of {args.view} to {path}.", file=sys.stderr)
    return 0


def _format_of(path: Path | None) -> str:
    if path is None or path.suffix in (".jsonl", ".json", ".ndjson"):
        return "jsonl"
    return "csv" if path.suffix == ".csv" else "parquet"


@contextmanager
def _opened(path: Path | None) -> Generator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    with writing_whole(path, "Name another file.") as file:
        yield file
