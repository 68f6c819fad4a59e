"""What the observer asks of an agent's module."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ..channel import Call, Channel
from ..turns import Turns
from ..view import View
from .command import Command

if TYPE_CHECKING:
    from ...evidence.workspaces import AgentSandbox


@dataclass
class Launch:
    argv: list[str]
    env: dict[str, str] = field(default_factory=dict[str, str])  # additions
    remarks: list[str] = field(default_factory=list[str])  # for the user, before the agent starts
    without_signals: str | None = None  # why the agent's own signals are not to be had


class Follower:
    """Hears what happens, and tells `Turns` when a turn begins and ends."""

    name: ClassVar[str]
    hears_prompts: ClassVar[bool] = False  # from the agent itself, so Enter need not be held

    def __init__(self, turns: Turns, view: View) -> None:
        self.turns = turns
        self.view = view
        self.heard = False  # the agent's own signals have been seen to work

    @classmethod
    def folder(cls, command: Command) -> Path:
        """Where the agent will work."""
        return Path.cwd()

    @classmethod
    def sandbox(cls, command: Command) -> "AgentSandbox | None":
        return None

    def launch(self, command: Command, channel: Channel) -> Launch:
        return Launch(command.argv)

    def takes_feedback(self, command: Command) -> bool:
        return False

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
