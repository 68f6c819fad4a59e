"""The bottom line: as many of the keys that work now as there is room for."""

from collections.abc import Sequence
from typing import Any, cast

from textual.app import App
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.signal import Signal
from textual.widgets import Static

# By their descriptions. On a narrow terminal the first of these go first; Help has them all.
_SPARE = ("Copy", "Filter", "Sessions", "Diff", "Worktrees", "Search", "Open")


class KeyBar(Static):
    def __init__(self, app: App[Any]) -> None:
        super().__init__()
        self._owner = app

    def on_mount(self) -> None:
        self._main: Screen[object] = self._owner.screen
        self.auto_links = False
        signal = cast("Signal[Screen[object]]", self._main.bindings_updated_signal)  # pyright: ignore[reportUnknownMemberType]
        signal.subscribe(self, self._show)

    def on_resize(self) -> None:
        self._show(self._main)

    def _show(self, screen: Screen[object]) -> None:
        keys: dict[str, Binding] = {}
        for active in screen.active_bindings.values():
            if active.binding.show:
                keys.setdefault(active.binding.description, active.binding)
        for description in _SPARE:
            if self._line(list(keys.values())).cell_length > self.size.width:
                keys.pop(description, None)
        self.update(self._line(list(keys.values())))

    def _line(self, bindings: Sequence[Binding]) -> Content:
        hints = (
            Content.from_markup(
                f"[@click=app.simulate_key('{binding.key}')][b $primary]$key[/] $meaning[/]",
                key=self._owner.get_key_display(binding),
                meaning=binding.description,
            )
            for binding in bindings
        )
        return Content("  ").join(hints)
