"""Where Codex keeps its hooks, MCP servers and plugins."""

from functools import partial

from ....core.tables import as_table
from ....core.text import counted
from ...install.entries import Hooks, TomlServer, settings_in
from ...install.setup import PLUGIN, Plugin, Setup, Target
from ..hook_format import HOOK_SECONDS
from . import AGENT, home
from .hooks import entries
from .trust import hooks_in

_SERVER_DEFAULTS = {
    # Codex hands an MCP server only the variables that are named for it.
    "env_vars": ["CODEX_HOME", "HOLDSUP_HOME", "HOLDSUP_SESSION", "XDG_STATE_HOME"],
    "startup_timeout_sec": 60,
    "tool_timeout_sec": HOOK_SECONDS,
}


def setup(target: Target) -> Setup:
    folder = home() if target.scope == "user" else target.root / ".codex"
    step = "Start `codex` and trust the hooks when it asks. Until then it silently skips them."
    # A linked worktree that has a .codex folder gets the hooks of the main checkout's.
    if target.scope == "project" and target.root != target.main_checkout:
        step = (
            f"Codex reads hooks from {target.main_checkout}, "
            "so these work only once they are there too."
        )
    return Setup(
        Hooks(folder / "hooks.json", entries(target.hook_command(AGENT.name))),
        TomlServer(
            folder / "config.toml", "mcp_servers", target.server_command(), _SERVER_DEFAULTS
        ),
        step,
        plugin=partial(_plugin, target),
        obstacle=partial(_obstacle, target),
    )


def _plugin(target: Target) -> Plugin | None:
    config = settings_in(home() / "config.toml")
    switch = as_table(config, "plugins", PLUGIN)
    if target.scope != "user" or not switch:
        return None
    cache = home() / "plugins" / "cache" / "holdsup" / "holdsup"
    return Plugin(
        max(cache.glob("*/"), key=lambda copy: copy.stat().st_mtime, default=cache),
        "hooks/codex.json",
        entries(f"holdsup hook {AGENT.name}"),
        is_enabled=switch.get("enabled") is not False,
        to_enable=f"codex plugin add {PLUGIN}",
        to_update=f"codex plugin marketplace upgrade && codex plugin add {PLUGIN}",
    )


def _obstacle(target: Target) -> str | None:
    listed = hooks_in(target.root)
    if listed is None:
        return None
    ours = [hook for hook in listed if "holdsup" in str(hook.get("command"))]
    if not ours:
        return (
            "it loads none of holdsup's hooks here; "
            "start `codex`, trust this folder, and see /hooks"
        )
    idle = [hook for hook in ours if hook.get("trustStatus") in ("untrusted", "modified")]
    if idle:
        return f"{counted(len(idle), 'hook')} not yet trusted, and so skipped; start `codex`"
    if any(hook.get("enabled") is False for hook in ours):
        return "some of holdsup's hooks are switched off; see /hooks in `codex`"
    return None
