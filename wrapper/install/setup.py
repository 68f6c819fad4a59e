"""What `install` asks of an agent, and what the agent answers."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...core.records import Json

if TYPE_CHECKING:
    from .entries import Entry

Scope = Literal["project", "local", "user"]


class Target(NamedTuple):
    scope: Scope
    root: Path  # of the project
    program: Sequence[str]  # how the agent starts holdsup

    def hook_command(self, agent: str) -> str:
        return shlex.join([*self.program, "hook", agent])

    def server_command(self, *options: str) -> Json:
        """How most agents' settings say to start an MCP server."""
        return {"command": self.program[0], "args": [*self.program[1:], "mcp", *options]}


class Setup(NamedTuple):
    """All that is installed for one agent, in one scope."""

    hooks: "Entry"
    server: "Entry"
    next_step: str
