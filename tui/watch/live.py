"""The Live tab: worktrees, sessions and turns, the chosen one in detail, and a trend."""

from dataclasses import replace

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.events import DescendantFocus
from textual.widgets import Static

from ...history.database import History
from ...history.trends import Trend
from ..drift import render_alert
from ..marks import FAINT, dotted, plain
from .actions import Target
from .detail import Detail
from .help import first_steps
from .lists import SessionList, TurnList
from .plots import Plot, headline_plots
from .reader import EntriesRead, OverviewRead
from .rows import Rows
from .surveyor import TreesRead
from .themes import Palette
from .trees import Trees


class LiveTab(Container):
    def __init__(self, palette: Palette) -> None:
        super().__init__(id="live")
        self.turns, self.sessions = TurnList("turns"), SessionList("sessions")
        self.turns.border_title, self.sessions.border_title = "Turns", "Sessions"
        self.trees, self.detail = Trees(), Detail(palette)
        self.history: History | None = None
        self._welcome, self._alert = Static(id="welcome"), Static(id="alert")
        self._more = False
        self._is_on_trees = False  # the detail and the keys are about a worktree, and not a turn

    def compose(self) -> ComposeResult:
        yield self.trees
        yield self._welcome
        yield Container(Vertical(self.sessions, self.turns, id="lists"), self.detail, id="panes")
        yield self._alert
        yield Container(*headline_plots(), id="trend")

    def show_entries(self, read: EntriesRead) -> None:
        self.history, self._more, sources = read.history, read.more, read.history.sources
        self.turns.name_projects = self.sessions.name_projects = sources.every_project
        self.turns.show(read.turns)
        self.set_class(empty := not read.turns and not read.filtered, "-empty")
        if empty:
            self._welcome.update(first_steps(sources))
        elif not read.turns and not self._is_on_trees:
            self._show_chosen()
        self._count_turns()
        self._place_trees()

    def show_trees(self, read: TreesRead) -> None:
        self.trees.show(read.trees)
        self.turns.has_several_worktrees = len(read.trees) > 1
        self.turns.show(self.turns.items)
        self._place_trees()

    def _place_trees(self) -> None:
        count = len(self.trees.list.items) if self.history and self.history.sources.project else 0
        self.trees.display = count > 0 and not self.has_class("-empty")
        self.set_class(count > 2, "-crowded")

    def on_resize(self) -> None:
        self.trees.fit()

    @property
    def target(self) -> Target | None:
        if not self.history:
            return None
        if self._is_on_trees and (tree := self.trees.list.current):
            target, record = Target(self.history, tree.project.state), tree.standing.record
            if record and record.kind == "verdict":
                return replace(target, verdict_id=record.id)
            return replace(target, owed_id=record and record.id)
        if not (turn := self.turns.current):
            return None
        owed_id = None if turn.entry.judged or turn.is_quiet else turn.entry.id
        return Target(self.history, turn.entry.state, turn.verdict_id, owed_id)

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

    def focus_trees(self) -> None:
        self.remove_class("-zoomed", "-choosing")
        self.screen.set_focus(self.trees.list)

    def on_descendant_focus(self, focus: DescendantFocus) -> None:
        is_on_trees = focus.widget is self.trees.list
        if focus.widget is not self.detail and is_on_trees != self._is_on_trees:
            self._is_on_trees = is_on_trees
            self.set_class(is_on_trees, "-on-trees")
            for rows in (self.trees.list, self.turns):
                rows.shows_cursor = (rows is self.trees.list) == is_on_trees
                rows.refresh()
            if not is_on_trees:
                self.trees.list.move_to(0)
            self._show_chosen()

    @on(Rows.Opened)
    def _open(self, opened: Rows.Opened) -> None:
        if opened.control is self.sessions:
            self.focus_turns()
        else:
            self.add_class("-zoomed")
            self.detail.focus()

    @on(Rows.Moved, "#turns, #worktrees")
    def _moved(self, moved: Rows.Moved) -> None:
        if (moved.control is self.trees.list) == self._is_on_trees:
            self._show_chosen()
        self._count_turns()

    def _show_chosen(self) -> None:
        chosen = self.trees.list.current if self._is_on_trees else self.turns.current
        if self.history and chosen:
            self.detail.show(self.history, chosen)
        elif self.history:
            self.detail.say(plain("No turn matches. Esc clears the filters.", FAINT))

    def _count_turns(self) -> None:
        count = len(self.turns.items)
        place = min(count, self.turns.index + 1)
        self.turns.border_subtitle = f"{place:,} of {count:,}{'+' * self._more}"
