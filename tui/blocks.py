"""The rows and quotations that a verdict's sections are made of."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ..core.text import counted
from .marks import FAINT, plain


def rows(pairs: Sequence[tuple[Text, RenderableType]], gap: int = 2) -> Table:
    """A label, and text that wraps beside it."""
    table = Table.grid(padding=(0, gap))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for pair in pairs:
        table.add_row(*pair)
    return table


def quoted(lines: Sequence[str], style: str = "") -> list[RenderableType]:
    pairs = [(plain("│", FAINT), plain(line[:500], style)) for line in lines]
    return [rows(pairs, gap=1)] if pairs else []


def more(hidden: int, noun: str) -> list[RenderableType]:
    return [plain(f"… and {counted(hidden, f'more {noun}')}", FAINT)] if hidden > 0 else []
