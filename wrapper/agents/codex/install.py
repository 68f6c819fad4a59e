"""Where Codex keeps its hooks and MCP servers."""

from ...install.entries import Hooks, TomlServer
from ...install.setup import Setup, Target
from ..hook_format import HOOK_SECONDS
from . import AGENT, home
from .hooks import entries

_SERVER_DEFAULTS = {
    # Codex hands an MCP server only the variables that are named for it.
    "env_vars": ["CODEX_HOME", "HOLDSUP_HOME", "HOLDSUP_SESSION", "XDG_STATE_HOME"],
    "startup_timeout_sec": 60,
    "tool_timeout_sec": HOOK_SECONDS,
}


def setup(target: Target) -> Setup:
    folder = home() if target.scope == "user" else target.root / ".codex"
    return Setup(
        Hooks(folder / "hooks.json", entries(target.hook_command(AGENT.name))),
        TomlServer(
            folder / "config.toml", "mcp_servers", target.server_command(), _SERVER_DEFAULTS
        ),
        "Start `codex` and trust the hooks when it asks. Until then it skips them in silence.",
    )
