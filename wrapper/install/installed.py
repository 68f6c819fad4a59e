"""What is installed for an agent or for git, and what keeps it from working. For `doctor`."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...core.errors import HoldsupError
from ..agents.agent import Agent
from . import git_hook
from .changes import BOM, read, shown
from .entries import SERVER, Entry, Found, Hooks
from .plans import GIT, is_local
from .private import Exclusions
from .setup import SCOPES, Plugin, Scope, Setup, Target

HOOKS = "hooks"
MCP_SERVER = "MCP server"
LAUNCHER = "holdsup-hook"  # the script in a plugin that finds holdsup
_LAUNCHER_SECONDS = 10


class Installed(NamedTuple):
    what: str
    scope: Scope
    path: Path
    trouble: str | None = None  # with the way out
    misses_new_worktrees: bool = False


def installed_for(agent: Agent, root: Path) -> Iterator[Installed]:
    for scope in SCOPES:
        setup = agent.setup(Target(scope, root))
        if setup is None:
            return
        yield from _entries_of(agent, setup, scope, root)
        if plugin := setup.plugin():
            yield Installed("plugin", scope, plugin.folder, _trouble_with(plugin))


def obstacle_for(agent: Agent, root: Path) -> str | None:
    setup = agent.setup(Target("project", root))
    return setup and setup.obstacle()


def installed_for_git(root: Path) -> Installed | None:
    try:
        hook = git_hook.hook_path(root)
        found = git_hook.found_in(read(hook))
    except HoldsupError:  # no repository, or no folder for hooks
        return None
    if found is None:
        return None
    trouble = _trouble(found, root, f"holdsup install {GIT}")
    if not os.access(hook, os.X_OK):
        trouble = f"git skips it until you run `chmod +x {shown(hook)}`"
    return Installed("pre-commit hook", "local", hook, trouble)


def _entries_of(agent: Agent, setup: Setup, scope: Scope, root: Path) -> Iterator[Installed]:
    again = f"holdsup install {agent.name}" + ("" if scope == "project" else f" --{scope}")
    has_server = False
    found: list[Installed] = []
    for what, entry in ((MCP_SERVER, setup.server), (HOOKS, setup.hooks)):
        try:
            ours = _found_in_file(entry)
        except (HoldsupError, ValueError) as error:
            ours = None
            trouble = f"the file cannot be read: {error}"
        else:
            has_server |= bool(ours) and entry is setup.server
            trouble = ours and _trouble(ours, root, again if has_server else f"{again} --no-mcp")
        if (ours or trouble) and _is_of_scope(entry.path, scope, agent, root):
            misses = entry is setup.hooks and _misses_new_worktrees(setup, scope, root)
            found.append(Installed(what, scope, entry.path, trouble, misses))
    yield from reversed(found)


def _misses_new_worktrees(setup: Setup, scope: Scope, root: Path) -> bool:
    if scope == "user" or setup.serves_all_worktrees or not (root / ".git").exists():
        return False
    return not Exclusions(root).is_shared(setup.hooks.path)


def _found_in_file(entry: Entry) -> Found | None:
    text = read(entry.path).removeprefix(BOM)
    return entry.found_in(text) if SERVER in text else None


def _is_of_scope(path: Path, scope: Scope, agent: Agent, root: Path) -> bool:
    """A file that serves both the project and the local scope is listed once."""
    setups = [agent.setup(Target(each, root)) for each in ("project", "local")]
    serves_both = all(setup and path in (setup.hooks.path, setup.server.path) for setup in setups)
    return scope == "user" or not serves_both or is_local(path, agent, root) == (scope == "local")


def _trouble(found: Found, root: Path, again: str) -> str | None:
    program = os.path.expandvars(os.path.expanduser(found.program))  # noqa: PTH111
    # Only the agent knows what a variable of its own stands for.
    if "$" not in program and not shutil.which(root / program if "/" in program else program):
        lack = "is gone" if "/" in program else "is not on PATH"
        return f"{program} {lack}; run `{again}`"
    return None if found.is_current else f"out of date; run `{again}`"


def _trouble_with(plugin: Plugin) -> str | None:
    if not plugin.is_enabled:
        return f"disabled; run `{plugin.to_enable}`"
    hooks = Hooks(plugin.folder / plugin.hooks, plugin.handlers)
    if not hooks.path.is_file():
        return "its files are gone; install it again"
    if not _finds_holdsup(plugin):
        return "it cannot find holdsup; put `holdsup` on PATH"
    with suppress(HoldsupError, ValueError):
        found = hooks.found_in(read(hooks.path))
        if found and found.is_current:
            return None
    return f"made for another version of holdsup; update holdsup, or run `{plugin.to_update}`"


def _finds_holdsup(plugin: Plugin) -> bool:
    with suppress(OSError, subprocess.SubprocessError):
        argv = [plugin.folder / LAUNCHER, "--which"]
        return bool(subprocess.check_output(argv, input=b"", timeout=_LAUNCHER_SECONDS))
    return False
