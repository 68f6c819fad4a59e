"""What the observer asks of whatever follows the agent."""

from typing import ClassVar

from ..channel import Call
from ..turns import Turns
from ..view import View


class Follower:
    """Hears what happens, and sends it to `Turns` as events."""

    hears_prompts: ClassVar[bool] = False  # from the agent itself, so Enter need not be held

    def __init__(self, turns: Turns, view: View) -> None:
        self.turns = turns
        self.view = view
        self.heard = False  # the agent's own signals have been seen to work

    def on_hook(self, call: Call) -> None:
        call.answer()

    def on_keys(self) -> None:
        """The user began to type."""

    def on_enter(self, held: bool) -> None:
        """The user pressed Enter. If it is `held`, the agent has not had it yet."""

    def on_typed(self) -> None:
        """The keys that we asked the relay to type went through."""

    def on_tick(self) -> None:
        """Called many times a second, when the screen is up to date."""

    def on_exit(self) -> None:
        """The agent has gone."""
