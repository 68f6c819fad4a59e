"""Copilot CLI, by its documented hooks. Under `wrap`, its turns are read from the screen."""

from pathlib import Path

from ...core.records import Json
from ...evidence.workspaces import AgentSandbox
from ..install.entries import Hooks, JsonServer
from ..install.setup import Setup, Target
from ..transcripts.reader import AgentTurn, Reader
from . import hook_format
from .agent import Agent, AgentRun, folder_in
from .hook_format import HOOK_SECONDS, PROMPT, STOP
from .settings import file_enables_sandbox


class CopilotReader(Reader):
    """Only the words of `events.jsonl`."""

    records_commands = False

    def _read_row(self, row: Json) -> AgentTurn | None:
        match row:
            case {"type": "user.message"}:
                self.turn = AgentTurn()
            case {"type": "assistant.message", "data": {"content": str(text)}} if text:
                is_subagents = row.get("agentId") or row["data"].get("parentToolCallId")
                if not is_subagents:
                    self.turn.message = text
                    self.model = row["data"].get("model")
            case _:
                pass
        return None


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    command_variables = ("COPILOT_CLI",)
    has_hooks = True
    reader = CopilotReader

    def sandbox(self, run: AgentRun) -> AgentSandbox | None:
        return AgentSandbox() if file_enables_sandbox(_home() / "settings.json") else None

    def setup(self, target: Target) -> Setup:
        for_user = target.scope == "user"
        folder = _home() if for_user else target.root / ".github"
        hooks = folder / "hooks" / "holdsup.json"
        servers = folder / ("mcp-config.json" if for_user else "mcp.json")
        handler = hook_format.handler(target.hook_command(self.name), timeoutSec=HOOK_SECONDS)
        defaults = {"type": "local", "tools": ["*"], "timeout": HOOK_SECONDS * 1000}
        return Setup(
            Hooks(
                hooks, {PROMPT: [handler], STOP: [handler]}, grouped=False, header={"version": 1}
            ),
            JsonServer(servers, ("mcpServers",), target.server_command(), defaults),
            "Start `copilot` anew, and follow the verdicts with `holdsup watch`.",
        )


def _home() -> Path:
    return folder_in("COPILOT_HOME") or Path.home() / ".copilot"


AGENT = Copilot()
