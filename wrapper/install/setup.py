"""What `install` and `doctor` ask of an agent, and what the agent answers."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...core.records import Json
from ...core.worktrees import main_checkout

if TYPE_CHECKING:
    from .entries import Entry

# A project's files are for all who work on it. Local ones are for this user in this repository.
Scope = Literal["project", "local", "user"]
SCOPES: tuple[Scope, ...] = ("project", "local", "user")
PLUGIN = "holdsup@holdsup"  # its name, and its marketplace's


class Target(NamedTuple):
    scope: Scope
    root: Path  # of the project
    program: Sequence[str] = ("holdsup",)  # how the agent starts us

    @property
    def main_checkout(self) -> Path:
        """Where there is none, as around a bare repository, each worktree stands for itself."""
        main = main_checkout(self.root)
        return main if main and (main / ".git").is_dir() else self.root

    def hook_command(self, agent: str) -> str:
        return shlex.join([*self.program, "hook", agent])

    def server_command(self, *options: str) -> Json:
        """How most agents' settings say to start an MCP server."""
        return {"command": self.program[0], "args": [*self.program[1:], "mcp", *options]}


class Plugin(NamedTuple):
    """An agent's copy of our plugin."""

    folder: Path
    hooks: str  # the file in it that has this agent's hooks
    handlers: Mapping[str, Sequence[Json]]  # what that file should hold
    is_enabled: bool
    to_enable: str  # the command, like the next
    to_update: str


def _none() -> None:
    return None


class Setup(NamedTuple):
    """All that is installed for one agent, in one scope."""

    hooks: "Entry"
    server: "Entry"
    next_step: str
    serves_all_worktrees: bool = False
    plugin: Callable[[], Plugin | None] = _none
    obstacle: Callable[[], str | None] = _none  # why the agent will not run hooks that it has
