"""See a false claim caught and an honest fix verified, in a throwaway project. No keys needed."""

import argparse
from typing import TYPE_CHECKING

from ..core.errors import HoldsupError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from ..wrapper.demo import Exchange

_OPENING = """\
A scripted agent works on a throwaway project, under the real `holdsup wrap`.
The project has three tests, and they really run."""
_CLOSING = """\
The agent said the same both times. Only the tests could tell which was true.
Now with your own agent, in your own project:

  holdsup wrap -- codex              or aider, claude, gemini, opencode
  holdsup wrap --feedback -- codex   hands a false claim back to the agent
  holdsup watch                      shows verdicts live, in a second terminal"""


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    from rich.console import Console

    from ..wrapper.demo import play

    console = Console(highlight=False, markup=False)
    console.print(_OPENING)
    statuses: list[str] = []
    for exchange in play():
        console.print("", _render(exchange))
        statuses.append(exchange.verdict["status"])
    if statuses != ["blocked", "verified"]:
        raise HoldsupError("the demo's verdicts are not as they should be. Run `holdsup doctor`.")
    console.print(f"\n{_CLOSING}")
    return 0


def _render(exchange: "Exchange") -> "RenderableType":
    from rich.table import Table
    from rich.text import Text

    from ..tui.marks import BAD, FAINT, GOOD, mark, plain
    from ..tui.verdict import badge

    verdict = exchange.verdict
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="bold", no_wrap=True, min_width=7)
    rows.add_column(overflow="fold")
    rows.add_row("you", plain(exchange.prompt))
    edits = [line for line in exchange.diff.splitlines() if line.startswith(("+ ", "- "))]
    rows.add_row("agent", plain(f"edits {verdict['changes'][0]['path']}", FAINT))
    for line in edits:
        rows.add_row("", plain(line, GOOD if line.startswith("+") else BAD))
    rows.add_row("", plain(f"“{verdict['message']}”"))
    rows.add_row("holdsup", badge(mark(verdict["status"])) + Text(" ") + plain(verdict["headline"]))
    for check in verdict["checks"]:
        for failure in check["failures"]:
            rows.add_row("", plain(failure["output"].strip().splitlines()[-1], FAINT))
    return rows
