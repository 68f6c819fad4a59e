"""Where Claude Code keeps its hooks and MCP servers."""

from pathlib import Path

from ...install.entries import Hooks, JsonServer
from ...install.setup import Setup, Target
from ..agent import folder_in
from . import AGENT, home
from .hooks import entries


def setup(target: Target) -> Setup:
    if target.scope == "user":
        settings = home() / "settings.json"
        servers = (folder_in("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
    else:
        settings = target.root / ".claude" / "settings.json"
        servers = target.root / ".mcp.json"
    return Setup(
        Hooks(settings, entries(target.hook_command(AGENT.name))),
        JsonServer(servers, "mcpServers", target.server_command()),
        "Start `claude` anew, and approve the holdsup server if it asks.",
    )
