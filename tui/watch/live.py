"""The Live tab: sessions and turns, the chosen turn in detail, and its session's trend."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Static

from ...history.database import History
from ...history.trends import Trend
from ..drift import render_alert
from ..marks import FAINT, dotted, plain
from .detail import Detail
from .help import first_steps
from .lists import SessionList, TurnList
from .plots import Plot, headline_plots
from .reader import EntriesRead, OverviewRead
from .rows import Rows
from .themes import Palette


class LiveTab(Container):
    def __init__(self, palette: Palette) -> None:
        super().__init__(id="live")
        self.turns, self.sessions = TurnList("turns"), SessionList("sessions")
        self.turns.border_title, self.sessions.border_title = "Turns", "Sessions"
        self.detail = Detail(palette)
        self.history: History | None = None
        self._welcome, self._alert = Static(id="welcome"), Static(id="alert")
        self._more = False

    def compose(self) -> ComposeResult:
        yield self._welcome
        yield Container(Vertical(self.sessions, self.turns, id="lists"), self.detail, id="panes")
        yield self._alert
        yield Container(*headline_plots(), id="trend")

    def show_entries(self, read: EntriesRead) -> None:
        self.history, self._more, sources = read.history, read.more, read.history.sources
        self.turns.name_projects = self.sessions.name_projects = sources.every_project
        self.turns.show(read.entries)
        self.set_class(empty := not read.entries and not read.filtered, "-empty")
        if empty:
            self._welcome.update(first_steps(sources))
        elif not read.entries:
            self.detail.say(plain("No turn matches. Esc clears the filters.", FAINT))
        self._count_turns()

    def show_overview(self, read: OverviewRead) -> None:
        self.sessions.drifting = {session for session, alerts in read.alerts.items() if alerts}
        self.sessions.show([None, *read.sessions])
        self.turns.alerted = {a.verdict_id for alerts in read.alerts.values() for a in alerts}
        self.turns.refresh()

    def show_trend(self, trend: Trend) -> None:
        for plot in self.query(Plot):
            plot.show(trend)
        self._alert.display = bool(trend.alerts)
        if trend.alerts:
            point, alert = trend.alerts[-1]
            self._alert.update(render_alert(alert, trend.labels[point]))

    def describe(self, session: str | None) -> str:
        if not session:
            return "verdicts outside a session"
        about = next(((s.agent, s.label) for s in self.sessions.items if s and s.id == session), ())
        return dotted(*about, f"session {session[:6]}")

    def focus_turns(self) -> None:
        self.remove_class("-zoomed", "-choosing")
        self.screen.set_focus(self.turns)

    def focus_sessions(self) -> None:
        self.remove_class("-zoomed").add_class("-choosing")
        self.screen.set_focus(self.sessions)

    @on(Rows.Opened)
    def _open(self, opened: Rows.Opened) -> None:
        if opened.control is self.sessions:
            self.focus_turns()
        else:
            self.add_class("-zoomed")
            self.detail.focus()

    @on(Rows.Moved, "#turns")
    def _show_turn(self) -> None:
        if self.history and (entry := self.turns.current):
            self.detail.show(self.history, entry)
        self._count_turns()

    def _count_turns(self) -> None:
        count = len(self.turns.items)
        place = min(count, self.turns.index + 1)
        self.turns.border_subtitle = f"{place:,} of {count:,}{'+' * self._more}"
