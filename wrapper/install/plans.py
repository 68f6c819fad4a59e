"""What `install` and `uninstall` would change, for an agent or for git."""

import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project
from .. import agents
from ..agents.agent import Agent
from ..mcp import MISSING_SDK
from ..projects import is_project
from . import git_hook
from .changes import Change, Rewrite, read
from .entries import Entry
from .setup import Setup, Target

GIT = "git"


@dataclass
class Plan:
    changes: list[Change]
    remarks: list[str] = field(default_factory=list[str])

    def __post_init__(self) -> None:
        self.changes = [c for c in self.changes if not isinstance(c, Rewrite) or c.old != c.new]


def targets() -> list[str]:
    return [*(agent.name for agent in agents.load_all() if agent.has_hooks), GIT]


def plan_install(target: str, folder: Path, for_user: bool) -> Plan:
    agent = _agent_for(target, for_user)
    root = Project.at(folder).root
    if agent is None:
        return _plan_git_hook(root)
    if not (for_user or is_project(root)):
        raise HoldsupError(
            f"{root} has no .git or holdsup.toml, so it is not a project. Run `git init` or "
            "`holdsup init` there, or add --user to install for all your projects."
        )
    scope = None if for_user else root
    program = _program(shared=not for_user)
    setup = _setup(agent, Target("user" if for_user else "project", root, program))
    entries = [setup.hooks]
    remarks: list[str] = []
    if find_spec("mcp"):
        entries.append(setup.server)
    else:
        remarks.append(f"The MCP server was left out: {MISSING_SDK}")
    if scope:
        remarks += _caution(program)
    changes = _rewrites(entries, scope, lambda entry, text: entry.added_to(text))
    return Plan(changes, [*remarks, setup.next_step])


def plan_uninstall(target: str, folder: Path, for_user: bool) -> Plan:
    agent = _agent_for(target, for_user)
    root = Project.at(folder).root
    if agent is None:
        return Plan(git_hook.removing(git_hook.hook_path(root)))
    scope = None if for_user else root
    setup = _setup(agent, Target("user" if for_user else "project", root, ["holdsup"]))
    entries = [setup.server, setup.hooks]
    return Plan(_rewrites(entries, scope, lambda entry, text: entry.removed_from(text)))


def _plan_git_hook(root: Path) -> Plan:
    hook = git_hook.hook_path(root)
    is_shared = hook.is_relative_to(root) and ".git" not in hook.relative_to(root).parts
    program = _program(is_shared)
    plan = Plan(git_hook.adding(hook, program), _caution(program) if is_shared else [])
    if git_hook.serves_other_repositories(root):
        plan.remarks.append("core.hooksPath is set for all your repositories, so this is too.")
    return plan


def _caution(program: list[str]) -> list[str]:
    local = f"This names {program[0]}, a path on this machine, so do not commit it for others."
    return [] if program == ["holdsup"] else [local]


def _agent_for(target: str, for_user: bool) -> Agent | None:
    """None stands for git."""
    if target == GIT:
        if for_user:
            raise HoldsupError("git's hook is installed in each repository. Leave out --user.")
        return None
    name = agents.name_of(target)
    if name is None:
        raise HoldsupError(f"there is no target `{target}`. Give one of: {', '.join(targets())}.")
    return agents.load(name)


def _setup(agent: Agent, target: Target) -> Setup:
    setup = agent.setup(target)
    if setup is None:
        raise HoldsupError(
            f"{agent.title} has no hooks and no MCP. "
            f"Run it as `holdsup wrap -- {agents.WRAPPED[agent.name]}`."
        )
    return setup


def _rewrites(
    entries: Iterable[Entry], root: Path | None, edit: Callable[[Entry, str], str]
) -> list[Change]:
    rewrites: dict[Path, Rewrite] = {}
    for entry in entries:
        earlier = rewrites.get(entry.path)
        old = earlier.old if earlier else read(entry.path)
        try:
            new = edit(entry, earlier.new if earlier else old)
        except ValueError as error:
            raise HoldsupError(
                f"cannot edit {entry.path}: {error}. Nothing was changed. Mend it, and try again."
            ) from None
        rewrites[entry.path] = Rewrite(entry.path, old, new, 0o666 if root else 0o600, root)
    return list(rewrites.values())


def _program(shared: bool) -> list[str]:
    """How an agent starts us. A file that others may get has the bare name, if that will work."""
    script = Path(sysconfig.get_path("scripts")) / "holdsup"
    on_path = shutil.which("holdsup")
    is_linked = on_path and Path(on_path) != script and Path(on_path).resolve() == script.resolve()
    if shared and is_linked:  # as pipx and uv do it, with no environment to activate
        return ["holdsup"]
    # -P keeps the agent's folder off the import path.
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "holdsup.cli"]
