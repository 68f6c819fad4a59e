"""The top line: the tabs, whose history this is, and its totals."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from ...core.text import counted
from ..marks import BAD, BUSY, FAINT, UNSURE, dotted
from .reader import OverviewRead, Tab

TABS: tuple[Tab, ...] = ("live", "drift", "agents")


class TabLabel(Static):
    async def on_click(self) -> None:
        await self.run_action(f"app.tab('{self.name}')")


class TopBar(Horizontal):
    def compose(self) -> ComposeResult:
        yield Static("holdsup", id="brand")
        for number, tab in enumerate(TABS, 1):
            yield TabLabel(f"[dim]{number}[/] {tab.title()}", name=tab)
        yield Static(id="totals")

    def select(self, tab: Tab) -> None:
        for label in self.query(TabLabel):
            label.set_class(label.name == tab, "-chosen")

    def show(self, name: str, overview: OverviewRead) -> None:
        parts = [Text.assemble((f"! {overview.damaged:,} unreadable", UNSURE))] * bool(
            overview.damaged
        )
        parts.append(Text.assemble((dotted(name), "bold")))
        if overview.progress < 1:
            parts.append(Text.assemble((f"reading older turns, {overview.progress:.0%}", BUSY)))
        else:
            parts.append(Text(counted(overview.verdicts, "verdict")))
            if overview.false_claims:
                parts.append(Text.assemble((f"{overview.false_claims:,} false", BAD)))
        self.query_one("#totals", Static).update(Text.assemble((" · ", FAINT)).join(parts))
