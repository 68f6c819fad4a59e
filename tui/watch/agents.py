"""The Agents tab: false-claim rates, with how sure each one is."""

from collections.abc import Mapping, Sequence

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from ...history.comparison import FEWEST_TURNS
from ...history.stats import Rate
from ...history.trends import Standing
from ..marks import ACCENT, BAD, FAINT, UNSURE, dotted, plain

_GROUPS = ("agent", "model", "label")
_ROWS = 50
_KEY = (
    "A rate is the turns with a refuted claim, out of those with a claim that could be checked. "
    "The bar is its 95% interval: where bars overlap widely, the difference may be chance. "
    "Rows with ~ were read from old transcripts; holdsup verified nothing in them, "
    "and does not count what its first release imported."
)


class AgentsTab(VerticalScroll):
    def compose(self) -> ComposeResult:
        for group in _GROUPS:
            yield Static(id=f"by-{group}", classes="panel")
        yield Static(plain(_KEY, FAINT), id="key")

    def show(self, groups: Mapping[str, Sequence[Standing]], scope: str) -> None:
        rates = [standing.false_claims for group in groups.values() for standing in group]
        highest = max(
            (rate.interval[1] for rate in rates if rate.trials >= FEWEST_TURNS), default=1.0
        )
        scale = next(top for top in (0.1, 0.25, 0.5, 0.75, 1.0) if highest <= top)
        longest = max((_name(by, s).cell_len for by in groups for s in groups[by]), default=0)
        name_width = max(12, min(longest, self.screen.size.width // 3 - 4))
        for group, standings in groups.items():
            panel = self.query_one(f"#by-{group}", Static)
            panel.border_title = Content(f"False claims by {group} · {scope}")
            panel.update(_table(group, standings, scale, name_width))


def _table(
    group: str, standings: Sequence[Standing], scale: float, name_width: int
) -> RenderableType:
    if not standings:
        return plain("No verdicts yet.", FAINT)
    table = Table(box=None, expand=True, pad_edge=False, header_style=FAINT)
    table.add_column(group, width=name_width, no_wrap=True)
    for title, width in (("false", 5), ("claims", 7), ("rate", 5), ("interval", 8)):
        table.add_column(title, justify="right", min_width=width, no_wrap=True)
    table.add_column(_Axis(scale), ratio=1)
    for standing in standings[:_ROWS]:
        rate = standing.false_claims
        cells: list[RenderableType] = [f"{rate.events:,}", f"{rate.trials:,}"]
        if rate.trials:
            low, high = rate.interval
            few = rate.trials < FEWEST_TURNS
            cells += [plain(f"{rate.value:.0%}", FAINT if few else "bold")]
            cells += [f"{100 * low:.0f}–{high:.0%}", _Interval(rate, scale)]
        table.add_row(_name(group, standing), *cells)
    if len(standings) > _ROWS:
        table.add_row(plain(f"… and {len(standings) - _ROWS} more", FAINT))
    return table


def _name(group: str, standing: Standing) -> Text:
    name = plain(dotted(standing.name), "bold") if standing.name else plain(f"no {group}", FAINT)
    if standing.from_transcripts:
        return plain("~ ", UNSURE) + name + plain(" unverified", UNSURE)
    return name


class _Axis:
    def __init__(self, scale: float) -> None:
        self._scale = scale

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text("0%" + f"{self._scale:.0%}".rjust(options.max_width - 2), no_wrap=True)


class _Interval:
    def __init__(self, rate: Rate, scale: float) -> None:
        self._shares = [value / scale for value in (*rate.interval, rate.value)]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        low, high, point = (round(share * (options.max_width - 1)) for share in self._shares)
        cells = [
            ("━", ACCENT) if low <= x <= high else ("·", FAINT) for x in range(options.max_width)
        ]
        if high >= len(cells):  # a small sample may reach past the scale
            cells[-1] = ("▸", ACCENT)
        if point < len(cells):
            cells[point] = ("●", f"bold {BAD}")
        yield Text.assemble(*cells, no_wrap=True)
