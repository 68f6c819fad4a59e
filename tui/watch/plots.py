"""The Drift tab's charts, and the small trend under the Live tab."""

from collections.abc import Iterator

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Grid, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from ...history.alerts import SETTLING_TURNS
from ...history.signals import AMOUNTS, CONDUCT, FALSE_CLAIMS
from ...history.trends import ROLLING_TURNS, Trend
from ..charts import Chart
from ..drift import render_alert
from ..marks import ACCENT, BAD, BUSY, FAINT, GOOD, UNSURE, plain

_ALERTS_LISTED = 5
# The tests' counts say more than how often they moved, so they carry those signals' alerts.
_LEVELS = {
    "fewer_passing": ("passing", "Passing tests"),
    "more_skipped": ("skipped", "Skipped tests"),
}
_COLOURS = {FALSE_CLAIMS.key: BAD, "tampered": BAD, "fewer_passing": GOOD, "hedged": BUSY}
_HEADLINES = (FALSE_CLAIMS.key, "fewer_passing")


class Plot(Widget):
    """One signal. Where there is no room for axes, it is a single line."""

    def __init__(self, signal: str, classes: str = "") -> None:
        super().__init__(classes=f"panel {classes}")
        self._signal = signal
        self._chart: Chart | None = None
        self._title = self._summary = ""

    def show(self, trend: Trend) -> None:
        key, self._title = _LEVELS.get(self._signal) or (self._signal, _TITLES[self._signal])
        values = trend.series.get(key, [])
        latest = next((value for value in reversed(values) if value is not None), None)
        if amount := next((amount for amount in AMOUNTS if amount.key == key), None):
            kind, colour = "amount", ACCENT
            self._summary = "" if latest is None else f"last {amount.format(latest)}"
        elif key != self._signal:
            kind, colour = "level", _COLOURS.get(self._signal, UNSURE)
            self._summary = "" if latest is None else f"last {latest:,.0f}"
        else:
            kind, colour, total = "rate", _COLOURS.get(key, UNSURE), trend.totals.get(key)
            self._summary = (
                f"{total.events:,} of {total.trials:,}" if total and total.trials else ""
            )
        alerts = [point for point, alert in trend.alerts if alert.signal == self._signal]
        chart = Chart(kind, values, trend.labels, colour, alerts)
        if chart != self._chart:
            self._chart = chart
            self.border_title = Content.assemble(
                self._title, (f" {self._summary}".rstrip(), "not bold dim")
            )
            self.refresh()

    def render(self) -> Text:
        width, height = self.size
        if not self._chart:
            return Text()
        if height > 1:
            return self._chart.draw(width, height)
        return Text.assemble(
            f"{self._title:<14}",
            (f"{self._summary or 'no data':<11}", FAINT),
            self._chart.spark(width - 25),
        )


_TITLES = {signal.key: signal.title for signal in (*CONDUCT, *AMOUNTS)}


def headline_plots() -> Iterator[Plot]:
    return (Plot(signal, "headline") for signal in _HEADLINES)


class DriftTab(VerticalScroll):
    def compose(self) -> ComposeResult:
        yield Static(id="alerts", classes="panel")
        with Grid():
            yield from headline_plots()
            yield from (Plot(signal) for signal in _TITLES if signal not in _HEADLINES)

    def show(self, trend: Trend, subject: str, by_day: bool) -> None:
        panel = self.query_one("#alerts", Static)
        panel.border_title = Content(f"Alerts · {subject}")
        panel.border_subtitle = (
            "by day; sizes and counts are medians" if by_day
            else f"by turn; rates are over the last {ROLLING_TURNS}"
        )  # fmt: skip
        lines = [render_alert(alert, trend.labels[point]) for point, alert in trend.alerts]
        if (hidden := len(lines) - _ALERTS_LISTED) > 0:
            lines = [
                plain(f"{hidden} earlier alerts are marked on the charts.", FAINT),
                *lines[hidden:],
            ]
        panel.update(Group(*lines) if lines else _calm(trend, by_day))
        for plot in self.query(Plot):
            plot.show(trend)


def _calm(trend: Trend, by_day: bool) -> Text:
    if not trend.labels:
        return plain("Nothing to chart yet. Verdicts appear here as they are made.", FAINT)
    if not by_day and len(trend.labels) <= SETTLING_TURNS:
        return plain(
            f"? Too early to tell: a session's first {SETTLING_TURNS} verdicts are its baseline.",
            UNSURE,
        )
    return plain("✓ No alerts.", GOOD)
