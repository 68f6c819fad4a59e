"""Any other program, or any other MCP client."""

from typing import TYPE_CHECKING

from .agent import Agent, AgentRun

if TYPE_CHECKING:
    from ...evidence.workspaces import AgentSandbox


class Other(Agent):
    def __init__(self, name: str) -> None:
        self.name = name
        self.title = name

    def sandbox(self, run: AgentRun) -> "AgentSandbox | None":
        """A program that we started has our own rights. One that started us may have fewer."""
        from ...evidence.workspaces import AgentSandbox

        return None if run.command else AgentSandbox()
