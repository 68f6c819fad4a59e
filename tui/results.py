"""The rows of a query as a table."""

import sys
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from ..core.text import counted, one_line
from ..history.export import as_text
from .marks import FAINT, plain

_ROWS_ON_SCREEN = 1000
_NARROWEST_COLUMN = 10


def print_results(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """A table on a terminal; elsewhere, tab-separated lines with nothing cut."""
    console = Console()
    if not console.is_terminal:
        for row in (columns, *rows):
            print("\t".join(one_line(as_text(value), sys.maxsize) for value in row))
        return
    shown = rows[:_ROWS_ON_SCREEN]
    if len(columns) * _NARROWEST_COLUMN > console.width:
        table = _table(("column", "value"), numeric=(False, False))
        shown = shown[: _ROWS_ON_SCREEN // len(columns) + 1]
        for row in shown:
            for name, value in zip(columns, row, strict=True):
                table.add_row(plain(name, "bold"), plain(one_line(as_text(value))))
            table.add_section()
    else:
        numeric = [any(_is_number(row[i]) for row in shown) for i in range(len(columns))]
        table = _table(columns, numeric)
        for row in shown:
            table.add_row(*(plain(one_line(as_text(value))) for value in row))
    console.print(table)
    cut = f"; the first {len(shown):,} are shown, and --csv gives all" * (len(shown) < len(rows))
    console.print(plain(counted(len(rows), "row") + cut, FAINT))


def _table(columns: Sequence[str], numeric: Sequence[bool]) -> Table:
    table = Table(box=box.ROUNDED, border_style=FAINT)
    for name, right in zip(columns, numeric, strict=True):
        table.add_column(plain(name), justify="right" if right else "left", overflow="fold")
    return table


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)
