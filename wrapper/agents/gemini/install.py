"""Where Gemini CLI keeps its hooks and MCP servers."""

from ...install.entries import Hooks, JsonServer
from ...install.setup import Setup, Target
from . import AGENT, home
from .hooks import entries


def setup(target: Target) -> Setup:
    settings = (home() if target.scope == "user" else target.root / ".gemini") / "settings.json"
    return Setup(
        Hooks(settings, entries(target.hook_command(AGENT.name))),
        JsonServer(settings, "mcpServers", target.server_command()),
        "Start `gemini` anew. It runs hooks only in a folder that you trust.",
    )
