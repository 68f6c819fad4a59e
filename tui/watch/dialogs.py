"""The questions that an action may have to ask first."""

from collections.abc import Sequence
from typing import ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList


class Choice(ModalScreen[tuple[int, str] | None]):
    """Gives the number of the chosen option and the typed note, or None after Esc."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("enter", "choose", priority=True),
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
    ]

    def __init__(
        self, title: str, verb: str, options: Sequence[RenderableType], note: str = ""
    ) -> None:
        """With `note`, there is a field to type in, which shows these words while it is empty."""
        super().__init__()
        self._title, self._verb = title, verb
        self._options = OptionList(*options, compact=True)
        self._note = Input(placeholder=note, compact=True)
        self._note.display = bool(note)
        self._options.can_focus = not note

    def compose(self) -> ComposeResult:
        panel = Vertical(self._options, self._note, classes="panel")
        choosing = "↑↓ choose · " if self._options.option_count > 1 else ""
        panel.border_title = Content(self._title)
        panel.border_subtitle = f"{choosing}enter {self._verb} · esc goes back"
        yield panel

    def on_mount(self) -> None:
        self._options.highlighted = 0
        self.set_focus(self._note if self._note.display else self._options)

    def on_option_list_option_selected(self) -> None:
        if not self._note.display:  # else a click only chooses, and leaves time to type
            self.action_choose()

    def action_move(self, step: int) -> None:
        (self._options.action_cursor_down if step > 0 else self._options.action_cursor_up)()

    def action_choose(self) -> None:
        self.dismiss((self._options.highlighted or 0, self._note.value.strip()))
