"""The pane that shows a turn's verdict, diff or transcript, or how a worktree stands."""

from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from ...core.errors import HoldsupError
from ...core.faults import log_fault
from ...history.artifacts import CHECKING
from ...history.database import History
from ..exam_tests import EnclosingAgent
from ..marks import BAD, plain
from .background import Latest
from .pages import PAGES, Pane, tree_page
from .surveyor import Tree
from .themes import Palette
from .turns import Turn

_LIVE_SECONDS = 0.4


class Detail(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "app.go_back", "Back"),
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
    ]

    def __init__(self, palette: Palette) -> None:
        super().__init__(classes="panel")
        self.palette = palette
        self.enclosing_agent: EnclosingAgent = lambda: None
        self.auto_links = False
        self.page = next(iter(PAGES))
        self._body = Static(id="page")
        self._subject: tuple[History, Turn | Tree] | None = None
        self._drawn: tuple[str, str] | None = None
        self._loader = Latest(self, self._draw)

    def compose(self) -> ComposeResult:
        yield self._body

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_LIVE_SECONDS, self._follow_checks, pause=True)
        self.action_page(self.page)

    def show(self, history: History, subject: Turn | Tree) -> None:
        self._subject = history, subject
        is_running = isinstance(subject, Turn) and subject.entry.status == CHECKING
        (self._ticker.resume if is_running else self._ticker.pause)()
        self.action_page(self.page)

    def say(self, text: RenderableType) -> None:
        self._subject = self._drawn = None
        self._ticker.pause()
        self._body.update(text)

    def turn_page(self, step: int) -> None:
        names = list(PAGES)
        self.action_page(names[(names.index(self.page) + step) % len(names)])

    def action_page(self, page: str) -> None:
        self.page = page
        tabs = {name: f"[dim]{name}[/]" for name in PAGES} | {page: f"[b u $primary]{page}[/]"}
        links = (f"[@click=app.page('{name}')]{tab}[/]" for name, tab in tabs.items())
        self.border_title = Content.from_markup("[dim] · [/]".join(links))
        self.reload()

    def reload(self) -> None:
        if not self._subject:
            return
        history, subject = self._subject
        if isinstance(subject, Tree):
            self.border_title = "Worktree"
            key, build = (str(subject.project.root), "Worktree"), partial(tree_page, subject)
        else:
            pane = Pane(history, self.palette, self.size.height, self.enclosing_agent)
            key, build = (subject.entry.id, self.page), partial(PAGES[self.page], pane, subject)
        self._loader.run(partial(_built, key, build))

    def _follow_checks(self) -> None:
        if self.page == "Verdict":
            self.reload()

    def _draw(self, result: tuple[tuple[str, str], RenderableType]) -> None:
        key, content = result
        if not self._subject:
            return
        self._body.update(content)
        if key != self._drawn:
            # A transcript is read from its end, where the turn ended.
            (self.scroll_end if key[1] == "Transcript" else self.scroll_home)(animate=False)
        self._drawn = key


def _built(
    key: tuple[str, str], build: partial[RenderableType]
) -> tuple[tuple[str, str], RenderableType]:
    try:
        return key, build()
    except HoldsupError as error:
        return key, plain(str(error), BAD)
    except Exception as error:  # one odd record must not close a screen that is open all day
        return key, plain(f"holdsup failed to show this: {log_fault(error)}", BAD)
