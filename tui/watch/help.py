"""What the keys and signs mean, and what to do while there is nothing to see."""

from typing import ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from ...history.sources import Sources
from ..marks import ACCENT, ALERT, ALERT_SIGN, BAD, FAINT, mark, plain, verdict_mark

_KEYS = {
    "A  T": "accept a finding; copy the examiner's passing tests",
    "r  x": "run the checks again, on the tree as it is; cancel them",
    "e": "open the failing line, or the finding, in $EDITOR",
    "S  c": "send the failure to the agent; copy the receipt",
    "↑ ↓ j k g G": "move; stay on the top row to follow new turns",
    "enter  esc": "open the turn in full; go back, or clear the filters",
    "← → h l": "switch between verdict, diff and transcript",
    "w  s  tab": "choose a worktree; a session; the next pane",
    "/": "search for words, or agent=, model=, label=, since=7d",
    "f": "filter: blocked, false claims, review, verified",
    "1 2 3  d": "Live, Drift, Agents; Drift by day or by turn",
    "a  t  q": "all projects or this one; light or dark; quit",
}
_SIGNS = (
    (mark("verified").text(), "the checks passed, and no claim is refuted"),
    (mark("accepted").text(), "only findings held it back, and you accepted them"),
    (mark("blocked").text(), "a check failed, or a finding blocks"),
    (plain("false claim", f"bold {BAD}"), "the evidence refutes what the agent said"),
    (mark("review").text(), "the evidence is missing or unclear"),
    (mark("changed").text(), "files have changed since the last verdict"),
    (mark("interrupted").text(), "holdsup stopped before the verdict"),
    (
        verdict_mark("review", "transcript").text(),
        "read from an old transcript; holdsup ran nothing",
    ),
    (plain(f"{ALERT_SIGN} drift", ALERT), "the agent began to do worse here"),
)
_FIRST_STEPS = {
    "holdsup wrap -- aider": "or codex, claude, any agent",
    'holdsup verify -C "All tests pass"': "check one claim now",
}


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter", "dismiss")]

    def compose(self) -> ComposeResult:
        table = Table.grid(padding=(0, 2))
        for keys, meaning in _KEYS.items():
            table.add_row(plain(keys, f"bold {ACCENT}"), meaning)
        table.add_row()
        for sign, meaning in _SIGNS:
            table.add_row(sign, meaning)
        with VerticalScroll(classes="panel") as panel:
            panel.border_title, panel.border_subtitle = "Help", "the mouse works too · esc closes"
            yield Static(table)

    def on_click(self) -> None:
        self.dismiss()


def first_steps(sources: Sources) -> RenderableType:
    if sources.shared:
        return plain(f"There are no verdicts in {sources.name}.")
    steps = Table.grid(padding=(0, 3))
    for command, meaning in _FIRST_STEPS.items():
        steps.add_row(plain(command, f"bold {ACCENT}"), plain(meaning, FAINT))
    elsewhere = "" if sources.every_project else " Press a for all projects."
    return Group(
        plain(f"No turns in {sources.name} yet.", "bold"),
        Text("\nIn another terminal, in your project's folder, run:\n"),
        steps,
        plain(f"\nEach turn appears here as it ends.{elsewhere}", FAINT),
    )
