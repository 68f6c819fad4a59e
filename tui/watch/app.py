"""The app: it lays the panes out, tells the reader what they need, and hands them its answers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import ContentSwitcher, Input

from ...core.errors import HoldsupError
from ...history.sources import Sources
from ..exam_tests import EnclosingAgent
from ..marks import dotted
from .actions import Actions
from .agents import AgentsTab
from .bar import TopBar
from .help import Help
from .keys import KeyBar
from .live import LiveTab
from .plots import DriftTab
from .reader import Answer, EntriesRead, OverviewRead, Query, Reader, StandingsRead, Tab, TrendRead
from .rows import Rows
from .search import Filters
from .surveyor import Surveyor, TreesRead
from .themes import DARK, LIGHT

PAGE = 200  # turns fetched at a time
_ONLY_ON: dict[str, Tab] = {
    "turn_page": "live",
    "filter": "live",
    "act": "live",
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
    # Keys that move the focus have priority: it must move before typed-ahead keys are read.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "tab('live')", show=False, priority=True),
        Binding("2", "tab('drift')", show=False, priority=True),
        Binding("3", "tab('agents')", show=False, priority=True),
        Binding("A", "act('accept')", "Accept"),
        Binding("T", "act('copy_tests')", show=False),
        Binding("r", "act('run_again')", "Run again"),
        Binding("x", "act('cancel')", "Cancel"),
        Binding("e", "act('edit')", "Edit"),
        Binding("S", "act('send')", "Send"),
        Binding("w", "worktrees", "Worktrees", priority=True),
        Binding("left,h", "turn_page(-1)", show=False),
        Binding("right,l", "turn_page(1)", "Diff", key_display="←→"),
        Binding("d", "days", "Days or turns"),
        Binding("s", "sessions", "Sessions", priority=True),
        Binding("slash", "search", "Search", priority=True),
        Binding("f", "filter", "Filter"),
        Binding("c,y", "act('copy')", "Copy"),
        Binding("a", "projects", show=False),
        Binding("t", "toggle_theme", show=False),
        Binding("escape", "go_back", show=False),
        Binding("question_mark", "help", "Help"),
        Binding("q,ctrl+c", "quit", "Quit"),
    ]

    def __init__(
        self,
        sources: Sources,
        *,
        light: bool = False,
        home: Sources | None = None,
        wake: Callable[[str], object] = lambda session: None,
        enclosing_agent: EnclosingAgent = lambda: None,
    ) -> None:
        """`a` switches between `home`, by default `sources`, and all projects.

        `wake` gets the id of a session that has been sent a verdict.
        """
        super().__init__()
        self._home = home or sources
        self._reader = Reader(Query(sources, PAGE), self.post_message)
        project = self._home.project
        self._surveyor = Surveyor(project, self.post_message) if project else None
        self._actions = Actions(self, wake, self._look_again, enclosing_agent)
        self._chosen = Filters()
        self._bar, self._tabs = TopBar(), ContentSwitcher(initial="live")
        self._live = LiveTab(LIGHT if light else DARK)
        self._live.detail.enclosing_agent = enclosing_agent
        self._drift, self._agents = DriftTab(id="drift"), AgentsTab(id="agents")
        self._search = Input(
            placeholder="words, or agent= model= label= since=7d", compact=True, id="search"
        )
        self.animation_level = "none"
        self.ansi_theme_dark, self.ansi_theme_light = DARK.terminal, LIGHT.terminal
        for palette in (DARK, LIGHT):
            self.register_theme(palette.theme)
        self.theme = self._live.detail.palette.name

    def compose(self) -> ComposeResult:
        yield self._bar
        with self._tabs:
            yield from (self._live, self._drift, self._agents)
        yield self._search
        yield KeyBar(self)

    def on_mount(self) -> None:
        self.action_tab("live")
        for follower in filter(None, (self._reader, self._surveyor)):
            self.run_worker(partial(self._follow, follower.run), thread=True)

    def on_unmount(self) -> None:
        for follower in filter(None, (self._reader, self._surveyor)):
            follower.stop()

    def on_app_focus(self) -> None:
        self._look_again()

    def _look_again(self) -> None:
        if self._surveyor:
            self._surveyor.look_again()

    def _follow(self, run: Callable[[], None]) -> None:
        try:
            run()
        except Exception as error:  # raised again once the terminal is restored
            self.call_from_thread(self.exit, error)

    def _ask_for(self, **changes: Any) -> None:
        self._reader.ask(replace(self._reader.query, **changes))

    @on(Answer)
    def _show(self, answer: Answer) -> None:
        if not self.is_running:  # it was on its way while the widgets were taken down
            return
        match answer:
            case EntriesRead():
                self._live.show_entries(answer)
                self.refresh_bindings()
                if not self.focused and not self.screen.is_modal:
                    self._focus_tab()
            case TreesRead():
                self._live.show_trees(answer)
                self.refresh_bindings()
            case OverviewRead():
                self._bar.show(self._reader.query.sources.name, answer)
                self._live.show_overview(answer)
                if self._surveyor:
                    self._surveyor.notice()
            case TrendRead(trend, session, by_day) if self._reader.query.tab == "drift":
                subject = self._scope() if by_day else self._live.describe(session)
                self._drift.show(trend, subject, by_day)
            case TrendRead(trend, by_day=False):
                self._live.show_trend(trend)
            case StandingsRead(groups):
                self._agents.show(groups, self._scope())
            case _:
                pass

    def _scope(self) -> str:
        query = self._reader.query
        return dotted(query.sources.name, query.population.terms and query.population)

    @on(Rows.Moved, "#turns")
    def _turn_chosen(self) -> None:
        if turn := self._live.turns.current:
            limit = self._reader.query.limit
            more = PAGE if self._live.turns.index >= limit - PAGE // 4 else 0
            self._ask_for(charted_session=turn.entry.session, limit=limit + more)

    @on(Rows.Moved, "#sessions")
    def _session_chosen(self) -> None:
        session = self._live.sessions.current
        self._filter(replace(self._chosen, session=session.id if session else None))

    @on(Input.Changed, "#search")
    def _search_changed(self, changed: Input.Changed) -> None:
        self._filter(replace(self._chosen, text=changed.value))

    @on(Input.Submitted, "#search")
    def _search_entered(self) -> None:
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
            self._ask_for(selection=selection, words=words, limit=PAGE)
        self._live.turns.border_title = Content(dotted("Turns", str(filters)))

    def _focus_tab(self) -> None:
        tab = self._reader.query.tab
        if tab == "live":
            self._live.focus_turns()
        else:
            self.screen.set_focus(self._drift if tab == "drift" else self._agents)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "worktrees" and not self._live.trees.display:
            return False
        if action in ("tab", "sessions", "worktrees", "search"):
            return not self.screen.is_modal and self.focused is not self._search
        if action == "projects":
            return not self._home.shared
        return action not in _ONLY_ON or _ONLY_ON[action] == self._reader.query.tab

    def action_tab(self, tab: Tab) -> None:
        self._ask_for(tab=tab)
        self._tabs.current = tab
        self._bar.select(tab)
        self._focus_tab()
        self.refresh_bindings()

    def action_page(self, page: str) -> None:
        self._live.detail.action_page(page)

    def action_turn_page(self, step: int) -> None:
        self._live.detail.turn_page(step)

    def action_sessions(self) -> None:
        if self._live.sessions.has_focus:
            self._live.focus_turns()
        else:
            self.action_tab("live")
            self._live.focus_sessions()

    def action_worktrees(self) -> None:
        if self._live.trees.list.has_focus:
            self._live.focus_turns()
        else:
            self.action_tab("live")
            self._live.focus_trees()

    def action_days(self) -> None:
        self._ask_for(by_day=not self._reader.query.by_day)

    def action_search(self) -> None:
        self._search.display = True
        self.screen.set_focus(self._search)

    def action_filter(self) -> None:
        self._filter(self._chosen.with_next_status())

    def action_projects(self) -> None:
        if self._live.trees.list.has_focus:  # the worktrees are those of one project
            self._live.focus_turns()
        everywhere = self._reader.query.sources.every_project
        self._ask_for(sources=self._home if everywhere else Sources.everywhere())

    def action_toggle_theme(self) -> None:
        self._live.detail.palette = LIGHT if self.current_theme.dark else DARK
        self.theme = self._live.detail.palette.name
        self._live.detail.reload()

    def action_help(self) -> None:
        self.push_screen(Help())

    def action_go_back(self) -> None:
        if self.focused in (self._live.detail, self._live.sessions, self._live.trees.list):
            self._live.focus_turns()
            return
        self._search.clear()
        self._search.display = False
        self._live.sessions.move_to(0)
        self._filter(Filters())
        self._focus_tab()

    def action_act(self, name: str) -> None:
        if target := self._live.target:
            self.run_worker(self._actions.do(getattr(self._actions, name), target))
        else:
            self.notify("There is no turn to act on.", severity="warning")
