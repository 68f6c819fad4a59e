"""The app: it lays the panes out, tells the reader what they need, and hands them its answers."""

import asyncio
from dataclasses import replace
from typing import Any, ClassVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import ContentSwitcher, Footer, Input, Static

from ...core.errors import HoldsupError
from ...history.database import History
from ...history.feed import SessionSummary
from ...history.sources import Sources
from ..drift import render_alert
from ..marks import FAINT, dotted, plain
from .agents import AgentsTab
from .bar import TopBar
from .detail import Detail
from .help import Help, first_steps
from .lists import SessionList, TurnList
from .plots import DriftTab, Plot, headline_plots
from .reader import EntriesRead, OverviewRead, Reader, StandingsRead, Tab, TrendRead, Wish
from .rows import Rows
from .search import Filters
from .themes import DARK, LIGHT

PAGE = 200  # turns fetched at a time
_ONLY_ON: dict[str, Tab] = {
    "turn_page": "live",
    "sessions": "live",
    "copy": "live",
    "days": "drift",
}


class WatchApp(App[Exception]):
    """Its result is the error that ended it, if one did."""

    TITLE = "holdsup watch"
    CSS_PATH = "watch.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "tab('live')", show=False),
        Binding("2", "tab('drift')", show=False),
        Binding("3", "tab('agents')", show=False),
        Binding("left,h", "turn_page(-1)", show=False),
        Binding("right,l", "turn_page(1)", "Diff", key_display="←→"),
        Binding("s", "sessions", "Sessions"),
        Binding("d", "days", "Days or turns"),
        Binding("slash", "search", "Search"),
        Binding("f", "filter", "Filter"),
        Binding("c,y", "copy", "Copy"),
        Binding("a", "projects", show=False),
        Binding("t", "toggle_theme", show=False),
        Binding("escape", "go_back", show=False),
        Binding("question_mark", "help", "Help"),
        Binding("q,ctrl+c", "quit", "Quit"),
    ]

    def __init__(
        self, sources: Sources, *, light: bool = False, home: Sources | None = None
    ) -> None:
        """`a` switches between `home`, by default `sources`, and all projects."""
        super().__init__()
        self._home = home or sources
        self._reader = Reader(Wish(sources, PAGE), self.post_message)
        self._history: History | None = None
        self._chosen = Filters()
        self._turns, self._sessions = TurnList("turns"), SessionList("sessions")
        self._detail, self._bar = Detail(LIGHT if light else DARK), TopBar()
        self._search = Input(placeholder="words, or agent= model= label= since=7d", compact=True)
        self._live, self._drift = Container(id="live"), DriftTab(id="drift")
        self._agents, self._welcome = AgentsTab(id="agents"), Static(id="welcome")
        self._alert = Static(id="alert")
        self._tabs = ContentSwitcher(initial="live")
        self.animation_level = "none"
        self.ansi_theme_dark, self.ansi_theme_light = DARK.terminal, LIGHT.terminal
        for palette in (DARK, LIGHT):
            self.register_theme(palette.theme)
        self.theme = self._detail.palette.name

    def compose(self) -> ComposeResult:
        yield self._bar
        with self._tabs:
            with self._live:
                yield self._welcome
                yield Container(
                    Vertical(self._sessions, self._turns, id="lists"), self._detail, id="panes"
                )
                yield self._alert
                yield Container(*headline_plots(), id="trend")
            yield self._drift
            yield self._agents
        yield self._search
        yield Footer(compact=False)

    def on_mount(self) -> None:
        self._sessions.border_title, self._turns.border_title = "Sessions", "Turns"
        self.action_tab("live")
        self.run_worker(self._read, thread=True)

    def on_unmount(self) -> None:
        self._reader.stop()

    def _read(self) -> None:
        try:
            self._reader.run()
        except Exception as error:  # raised again once the terminal is restored
            self.call_from_thread(self.exit, error)

    def _wish(self, **changes: Any) -> None:
        self._reader.ask(replace(self._reader.wish, **changes))

    def on_entries_read(self, read: EntriesRead) -> None:
        self._history, sources = read.history, read.history.sources
        self._turns.name_projects = self._sessions.name_projects = sources.every_project
        self._turns.show(read.entries)
        empty = not read.entries and not read.filtered
        self._live.set_class(empty, "-empty")
        if empty:
            self._welcome.update(first_steps(sources))
        elif not read.entries:
            self._detail.say(plain("No turn matches. Esc clears the filters.", FAINT))
        if not self.focused and self._reader.wish.tab == "live":
            self._turns.focus()
        self._count_turns()

    def on_overview_read(self, read: OverviewRead) -> None:
        self._bar.show(self._reader.wish.sources.name, read)
        self._sessions.drifting = {session for session, alerts in read.alerts.items() if alerts}
        self._sessions.show([None, *read.sessions])
        self._turns.alerted = {a.verdict_id for alerts in read.alerts.values() for a in alerts}
        self._turns.refresh()

    def on_trend_read(self, read: TrendRead) -> None:
        if self._reader.wish.tab == "drift":
            self._drift.show(read.trend, self._subject(read), read.by_day)
        elif not read.by_day:
            for plot in self._live.query(Plot):
                plot.show(read.trend)
            self._alert.display = bool(read.trend.alerts)
            for point, alert in read.trend.alerts[-1:]:
                self._alert.update(render_alert(alert, read.trend.labels[point]))

    def on_standings_read(self, read: StandingsRead) -> None:
        self._agents.show(read.groups, self._scope())

    def _scope(self) -> str:
        wish = self._reader.wish
        return dotted(wish.sources.name, wish.population.terms and wish.population)

    def _subject(self, read: TrendRead) -> str:
        if read.by_day:
            return self._scope()
        if not read.session:
            return "verdicts outside a session"
        known = (s for s in self._sessions.items if s and s.id == read.session)
        session: SessionSummary | None = next(known, None)
        return dotted(
            session and session.agent, session and session.label, f"session {read.session[:6]}"
        )

    @on(Rows.Moved, "#turns")
    def _turn_chosen(self, moved: Rows.Moved) -> None:
        if not (entry := self._turns.current) or not self._history:
            return
        if isinstance(moved, Rows.Opened):
            self._live.add_class("-zoomed")
            self._detail.focus()
            return
        self._detail.show(self._history, entry)
        limit = self._reader.wish.limit
        more = PAGE if self._turns.index >= limit - PAGE // 4 else 0
        self._wish(charted_session=entry.session, limit=limit + more)
        self._count_turns()

    @on(Rows.Moved, "#sessions")
    def _session_chosen(self, moved: Rows.Moved) -> None:
        session = self._sessions.current
        self._filter(replace(self._chosen, session=session.id if session else None))
        if isinstance(moved, Rows.Opened):
            self._show_lists()

    def on_input_changed(self, changed: Input.Changed) -> None:
        self._filter(replace(self._chosen, text=changed.value))

    def on_input_submitted(self) -> None:
        self._focus_tab()

    def on_descendant_blur(self) -> None:
        self._search.display = self._search.has_focus or bool(self._search.value)

    def _filter(self, filters: Filters) -> None:
        if filters == self._chosen:
            return
        self._chosen = filters
        try:
            selection, words = filters.parse()
        except HoldsupError:  # a time that is half typed
            self._search.add_class("-invalid")
        else:
            self._search.remove_class("-invalid")
            self._wish(selection=selection, words=words, limit=PAGE)
        self._turns.border_title = Content(dotted("Turns", str(filters)))

    def _count_turns(self) -> None:
        count = len(self._turns.items)
        more = "+" * (count >= self._reader.wish.limit)
        self._turns.border_subtitle = f"{min(count, self._turns.index + 1)} of {count:,}{more}"

    def _show_lists(self) -> None:
        self._live.remove_class("-zoomed", "-choosing")
        self._turns.focus()

    def _focus_tab(self) -> None:
        tab = self._reader.wish.tab
        if tab == "live":
            self._show_lists()
        else:
            (self._drift if tab == "drift" else self._agents).focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "projects":
            return not self._home.shared
        return action not in _ONLY_ON or _ONLY_ON[action] == self._reader.wish.tab

    def action_tab(self, tab: Tab) -> None:
        self._wish(tab=tab)
        self._tabs.current = tab
        self._bar.select(tab)
        self._focus_tab()
        self.refresh_bindings()

    def action_page(self, page: str) -> None:
        self._detail.action_page(page)

    def action_turn_page(self, step: int) -> None:
        self._detail.turn_page(step)

    def action_sessions(self) -> None:
        if self._sessions.has_focus:
            self._show_lists()
        else:
            self._live.remove_class("-zoomed").add_class("-choosing")
            self._sessions.focus()

    def action_days(self) -> None:
        self._wish(by_day=not self._reader.wish.by_day)

    def action_search(self) -> None:
        self._search.display = True
        self.screen.set_focus(self._search)

    def action_filter(self) -> None:
        self._filter(self._chosen.with_next_status())

    def action_projects(self) -> None:
        everywhere = self._reader.wish.sources.every_project
        self._wish(sources=self._home if everywhere else Sources.everywhere())

    def action_toggle_theme(self) -> None:
        self._detail.palette = LIGHT if self.current_theme.dark else DARK
        self.theme = self._detail.palette.name
        self._detail.reload()

    def action_help(self) -> None:
        self.push_screen(Help())

    def action_go_back(self) -> None:
        if self._detail.has_focus or self._sessions.has_focus:
            self._show_lists()
            return
        self._search.clear()
        self._search.display = False
        self._sessions.move_to(0)
        self._filter(Filters())
        self._focus_tab()

    async def action_copy(self) -> None:
        entry = self._turns.current
        if not (entry and entry.judged and self._history):
            self.notify("There is no receipt until there is a verdict.", severity="warning")
            return
        try:
            verdict = await asyncio.to_thread(self._history.verdict, entry.id)
        except HoldsupError as error:
            self.notify(dotted(error), severity="error", markup=False)
            return
        self.copy_to_clipboard(plain(verdict.receipt or verdict.headline).plain)
        self.notify(f"Copied the receipt of {dotted(entry.id)}.", markup=False, timeout=3)
