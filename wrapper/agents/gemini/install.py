"""Where Gemini CLI keeps its hooks, MCP servers and extensions."""

from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from ....core.tables import as_table
from ...install.entries import Hooks, JsonServer, settings_in
from ...install.setup import Plugin, Setup, Target
from . import AGENT, home
from .hooks import entries


def setup(target: Target) -> Setup:
    settings = (home() if target.scope == "user" else target.root / ".gemini") / "settings.json"
    return Setup(
        Hooks(settings, entries(target.hook_command(AGENT.name))),
        JsonServer(settings, ("mcpServers",), target.server_command()),
        "Start `gemini` anew. It runs hooks only in a folder that you trust.",
        plugin=partial(_extension, target),
        obstacle=partial(_obstacle, target),
    )


def _extension(target: Target) -> Plugin | None:
    folder = home() / "extensions" / "holdsup"
    if target.scope != "user" or not folder.is_dir():
        return None
    origin = settings_in(folder / ".gemini-extension-install.json")
    source = str(origin.get("source"))
    return Plugin(
        Path(source) if origin.get("type") == "link" else folder,
        "hooks/hooks.json",
        entries(f"holdsup hook {AGENT.name}"),
        is_enabled=_is_enabled_in(target.root),
        to_enable="gemini extensions enable holdsup --scope workspace",
        to_update="gemini extensions update holdsup",
    )


def _is_enabled_in(root: Path) -> bool:
    """The last pattern that fits the folder decides. One that starts with `!` disables."""
    switches = settings_in(home() / "extensions" / "extension-enablement.json")
    patterns = map(str, as_table(switches, "holdsup").get("overrides") or ())
    fitting = [each for each in patterns if fnmatchcase(f"{root}/", each.removeprefix("!"))]
    return not (fitting and fitting[-1].startswith("!"))


def _obstacle(target: Target) -> str | None:
    for path in (target.root / ".gemini" / "settings.json", home() / "settings.json"):
        config = as_table(settings_in(path), "hooksConfig")
        if config.get("enabled") is False or "holdsup" in str(config.get("disabled")):
            return f"holdsup's hooks are switched off by `hooksConfig` in {path}"
    return None
