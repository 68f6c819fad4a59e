"""Query the history with DuckDB's SQL. The views are verdicts, claims, checks, findings,
requirements, turns, sessions and acceptances; `DESCRIBE verdicts` lists a view's columns."""

import argparse
import sys

from ..core.text import read_text
from .sources import add_sources, load_history


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", help="the SQL, or - to read it from stdin")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("-j", "--json", action="store_true", help="print one JSON object per row")
    form.add_argument("--csv", action="store_true", help="print CSV")
    add_sources(parser)


def run(args: argparse.Namespace) -> int:
    from ..history import export

    query = read_text("-", "query") if args.query == "-" else args.query
    columns, rows = load_history(args).ask(query)
    if args.json:
        keys = _distinct(columns)
        export.write_jsonl((dict(zip(keys, row, strict=True)) for row in rows), sys.stdout)
    elif args.csv:
        export.write_csv(columns, rows, sys.stdout)
    else:
        from ..tui.results import print_results

        print_results(columns, rows)
    return 0


def _distinct(columns: list[str]) -> list[str]:
    """A join can give two columns one name, and a JSON object would lose the first."""
    repeats = (columns[:place].count(name) for place, name in enumerate(columns))
    return [f"{name}_{n + 1}" if n else name for name, n in zip(columns, repeats, strict=True)]
