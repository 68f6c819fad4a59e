"""The standing lines: for each worktree, the last verdict on it and its open findings."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Static

from ...core.text import counted, one_line
from ...history.artifacts import CHECKING, INTERRUPTED
from ...history.decoding import time_of
from ...verdicts.standing import Standing
from ..marks import BAD, FAINT, UNSURE, Mark, mark, plain, short_time
from .rows import Rows
from .surveyor import Tree

_WORST_FIRST = ("blocked", "review", INTERRUPTED, CHECKING)
_NO_VERDICT = Mark("·", "no verdict", FAINT)


def mark_of(standing: Standing) -> Mark:
    """A verdict on another state of the tree must not pass for one on this."""
    if standing.state is None:
        return _NO_VERDICT
    if standing.is_current is False and standing.state != CHECKING:
        return mark("changed")
    return mark(standing.state)


def summary_of(standing: Standing) -> Text:
    if standing.state is None:
        return Text()
    if standing.state == CHECKING:
        return plain("The checks are running.", FAINT)
    if standing.state == INTERRUPTED:
        return plain("The checks were cut short. r runs them again.")
    if standing.is_current is False:
        earlier = Text.assemble("since ", mark(standing.state).text())
        return earlier + plain(f": {standing.headline}", FAINT)
    return plain(standing.headline)


class TreeList(Rows[Tree]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "app.go_back", "Back")]
    _name_width = _state_width = 0

    def show(self, items: Sequence[Tree]) -> None:
        self._name_width = max((_name(item).cell_len for item in items), default=0)
        self._state_width = max((len(mark_of(item.standing).word) for item in items), default=0)
        super().show(items)

    @property
    def follows_the_top(self) -> bool:
        return not self.has_focus

    def key_of(self, item: Tree) -> object:
        return item.project

    def draw(self, item: Tree) -> tuple[Text, Text]:
        standing, state = item.standing, mark_of(item.standing)
        name = _name(item)
        name.truncate(min(self._name_width, self.size.width // 4), overflow="ellipsis", pad=True)
        left = Text.assemble(
            name,
            "  ",
            (f"{state.sign} {state.word:<{self._state_width}} ", state.colour),
            summary_of(standing),
        )
        return left, _what_is_open(item)


class Trees(Vertical):
    """Where the lines do not all fit, the worst come first, and the rest share the last line."""

    def __init__(self) -> None:
        super().__init__(id="trees")
        self.list = TreeList("worktrees")
        self.list.remove_class("panel")
        self.list.shows_cursor = False
        self._rest = Static(id="rest")
        self.display = False

    def compose(self) -> ComposeResult:
        yield from (self.list, self._rest)

    def show(self, trees: Sequence[Tree]) -> None:
        self.list.show(sorted(trees, key=_urgency))
        self.fit()

    def on_descendant_focus(self) -> None:
        self.fit()

    def on_descendant_blur(self) -> None:
        self.fit()

    def fit(self) -> None:
        trees, height = self.list.items, self.screen.size.height
        room = max(2, height // 3 + 1 if self.list.has_focus else height // 6)
        is_cut = len(trees) > room
        shown = room - is_cut
        self.list.styles.height = min(len(trees), shown)
        self._rest.display = is_cut
        if self.list.has_focus:
            self._rest.update(plain(f"{counted(len(trees), 'worktree')}; ↑↓ scrolls", FAINT))
            return
        rest = [plain(f"w shows {len(trees) - shown} more:", FAINT)]
        for tree in trees[shown:]:
            state = mark_of(tree.standing)
            rest.append(
                Text.assemble((f"{state.sign} ", state.colour), one_line(_branch(tree), 20))
            )
        self._rest.update(Text("  ").join(rest))


def _branch(tree: Tree) -> str:
    return tree.branch or tree.project.name


def _name(tree: Tree) -> Text:
    """Its branch, and its folder where that tells something more."""
    name = plain(one_line(_branch(tree)), "bold")
    if not tree.is_main and tree.project.name not in _branch(tree):
        name += plain(f" in {one_line(tree.project.name)}", FAINT)
    return name


def _what_is_open(tree: Tree) -> Text:
    """It stands on the right, where a long headline cannot push it out. Else the time does."""
    standing = tree.standing
    parts: list[Text] = []
    if tree.failing and standing.is_current is not False:
        parts.append(plain(f"{tree.failing:,} failing", f"bold {BAD}"))
    if standing.findings:
        parts.append(plain(counted(len(standing.findings), "open finding"), f"bold {UNSURE}"))
    if not parts and standing.record and (time := time_of(standing.record.data)):
        parts.append(plain(short_time(time), FAINT))
    return Text(", ").join(parts)


def _urgency(tree: Tree) -> tuple[int, bool]:
    state = tree.standing.state
    rank = _WORST_FIRST.index(state) if state in _WORST_FIRST else len(_WORST_FIRST)
    return rank, state is None
