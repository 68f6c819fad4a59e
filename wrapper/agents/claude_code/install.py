"""Where Claude Code keeps its hooks, MCP servers and plugins."""

from functools import partial
from pathlib import Path

from ....core.tables import as_table, as_tables
from ...install.entries import Hooks, JsonServer, settings_in
from ...install.setup import PLUGIN, Plugin, Scope, Setup, Target
from ..agent import folder_in
from . import AGENT, home
from .hooks import entries


def setup(target: Target) -> Setup:
    own = (folder_in("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
    start = target.server_command()
    servers = {
        "project": JsonServer(target.root / ".mcp.json", ("mcpServers",), start),
        "local": JsonServer(own, ("projects", str(target.main_checkout), "mcpServers"), start),
        "user": JsonServer(own, ("mcpServers",), start),
    }
    asks = ", and approve the holdsup server if it asks" if target.scope == "project" else ""
    return Setup(
        Hooks(_settings_files(target)[target.scope], entries(target.hook_command(AGENT.name))),
        servers[target.scope],
        f"Start `claude` anew{asks}.",
        serves_all_worktrees=target.scope != "project",
        plugin=partial(_plugin, target),
        obstacle=partial(_obstacle, target),
    )


def _settings_files(target: Target) -> dict[Scope, Path]:
    """Each outranks those after it. In any worktree, the local one is the main checkout's."""
    return {
        "local": target.main_checkout / ".claude" / "settings.local.json",
        "project": target.root / ".claude" / "settings.json",
        "user": home() / "settings.json",
    }


def _plugin(target: Target) -> Plugin | None:
    switches = {
        scope: as_table(settings_in(path), "enabledPlugins").get(PLUGIN)
        for scope, path in _settings_files(target).items()
    }
    installed = settings_in(home() / "plugins" / "installed_plugins.json")
    copies = as_tables(as_table(installed, "plugins").get(PLUGIN))
    if switches[target.scope] is None or not copies:
        return None
    copy = next((each for each in copies if each.get("scope") == target.scope), copies[0])
    deciding = next(scope for scope, switch in switches.items() if switch is not None)
    return Plugin(
        _folder_in_a_clone() or Path(str(copy.get("installPath"))),
        "hooks/hooks.json",
        entries(f"holdsup hook {AGENT.name}"),
        is_enabled=bool(switches[deciding]),
        to_enable=f"claude plugin enable {PLUGIN} --scope {deciding}",
        to_update=f"claude plugin update {PLUGIN} --scope {target.scope}",
    )


def _folder_in_a_clone() -> Path | None:
    """A marketplace that was added by its path is read in place, and not from the copy."""
    known = settings_in(home() / "plugins" / "known_marketplaces.json")
    source = as_table(known, "holdsup", "source")
    if source.get("source") != "directory":
        return None
    return Path(str(source.get("path"))) / "plugins" / "holdsup"


def _obstacle(target: Target) -> str | None:
    for path in _settings_files(target).values():
        is_off = settings_in(path).get("disableAllHooks")
        if is_off:
            return f"no hook runs until you take `disableAllHooks` out of {path}"
        if is_off is False:
            break
    return None
