"""What `install` and `uninstall` would change, for an agent or for git."""

import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.worktrees import worktrees_of
from .. import agents
from ..agents.agent import Agent
from ..mcp import MISSING_SDK
from ..projects import is_project
from . import git_hook
from .changes import BOM, Change, Rewrite, read, shown
from .entries import SERVER, Entry
from .private import Exclusions
from .setup import Scope, Setup, Target

GIT = "git"

_Edit = tuple[Path, Callable[[str], str]]


@dataclass
class Plan:
    changes: Sequence[Change]
    remarks: list[str] = field(default_factory=list[str])

    def __post_init__(self) -> None:
        self.changes = [c for c in self.changes if not isinstance(c, Rewrite) or c.old != c.new]


def targets() -> list[str]:
    return [*(agent.name for agent in agents.load_all() if agent.has_hooks), GIT]


def plan_install(name: str, folder: Path, scope: Scope, with_server: bool = True) -> Plan:
    agent = _agent_for(name, scope)
    root = Project.at(folder).root
    if agent is None:
        return _plan_git_hook(root, scope)
    if not (scope == "user" or is_project(root)):
        raise HoldsupError(
            f"{root} has no .git or holdsup.toml, so it is not a project. Run `git init` or "
            "`holdsup init` there, or add --user to install for all your projects."
        )
    target = Target(scope, root, _program(shared=scope == "project"))
    setups = _setups(agent, target)
    exclusions = Exclusions(root)
    _require_fitting_files(agent, scope, setups, exclusions)

    added = [setup.hooks for setup in setups]
    servers = [setup.server for setup in setups]
    shared = [each for each in servers if scope == "local" and exclusions.is_shared(each.path)]
    servers = [each for each in servers if each not in shared]
    removed: list[Entry] = []
    remarks: list[str] = []
    if not with_server:
        removed = [each for each in servers if SERVER in read(each.path)]
    elif not find_spec("mcp"):
        remarks.append(f"The MCP server was left out: {MISSING_SDK}")
    else:
        added += servers
        if shared:
            remarks.append(f"The MCP server was left out of {shown(shared[0].path)}: it is shared.")

    edits: list[_Edit] = [(entry.path, entry.added_to) for entry in added]
    rewrites = _rewrites([*edits, *((entry.path, entry.removed_from) for entry in removed)], target)
    if scope == "project":
        remarks += _caution(target.program)
    if scope == "local":
        rewrites[:0] = exclusions.adding(entry.path for entry in added)
        remarks.append(_about_worktrees(setups[0]))
    return Plan(rewrites, [*remarks, setups[0].next_step])


def plan_uninstall(name: str, folder: Path, scope: Scope) -> Plan:
    agent = _agent_for(name, scope)
    root = Project.at(folder).root
    if agent is None:
        return Plan(git_hook.removing(_git_hook_in(root, scope)))
    target = Target(scope, root)
    entries = _entries(_setups(agent, target))
    exclusions = Exclusions(root)
    if scope == "project" and exclusions.lists(entries[-1].path):
        return Plan([], [f"It is in your local settings: `holdsup uninstall {name} --local`."])
    paths = [entry.path for entry in entries]
    if scope == "local":
        entries = [each for each in entries if is_local(each.path, agent, root)]
    rewrites = _rewrites([(entry.path, entry.removed_from) for entry in entries], target)
    if scope == "local":
        staying = [each.path for each in rewrites if each.new]
        rewrites += exclusions.removing(paths, staying)
    return Plan(rewrites)


def suggested_command(agent: Agent, root: Path) -> str:
    """One that will not be refused, and that changes no file of the project's."""
    hooks = _setup(agent, Target("local", root)).hooks
    fits = is_project(root) and not Exclusions(root).is_shared(hooks.path)
    return f"holdsup install {agent.name} {'--local' if fits else '--user'}"


def is_local(path: Path, agent: Agent, root: Path) -> bool:
    """Many agents have one file for both scopes. It is the project's, unless git ignores it."""
    exclusions = Exclusions(root)
    setups = [_setup(agent, Target("project", worktree)) for worktree in worktrees_of(root)]
    if (root / ".git").exists() and path in [entry.path for entry in _entries(setups)]:
        return exclusions.is_ignored(path)
    return not exclusions.is_shared(path)


def _require_fitting_files(
    agent: Agent, scope: Scope, setups: Sequence[Setup], exclusions: Exclusions
) -> None:
    for path in (setup.hooks.path for setup in setups):
        if scope == "local" and exclusions.is_shared(path):
            raise HoldsupError(
                f"{shown(path)} is shared through git, and {agent.title} has no other place for "
                "this project's hooks. Nothing was changed. Use --user, which is private too and "
                "serves all your projects, or leave out --local to change that file."
            )
        if scope == "project" and exclusions.lists(path):
            raise HoldsupError(
                f"{shown(path)} is private, since it was installed with --local. Add --local, "
                f"or run `holdsup uninstall {agent.name} --local` first to share it."
            )


def _about_worktrees(setup: Setup) -> str:
    if setup.serves_all_worktrees:
        return "This applies to every worktree of the repository."
    return "Run this again before you start the agent in a new worktree."


def _plan_git_hook(root: Path, scope: Scope) -> Plan:
    hook = _git_hook_in(root, scope)
    is_shared = _is_among_the_files(hook, root)
    program = _program(is_shared)
    plan = Plan(git_hook.adding(hook, program), _caution(program) if is_shared else [])
    if git_hook.serves_other_repositories(root):
        plan.remarks.append(
            "core.hooksPath is set for all your repositories, so this hook runs in all of them."
        )
    return plan


def _git_hook_in(root: Path, scope: Scope) -> Path:
    hook = git_hook.hook_path(root)
    if scope == "local" and _is_among_the_files(hook, root):
        raise HoldsupError(
            f"core.hooksPath puts git's hooks in {shown(hook.parent)}, among the project's files. "
            "Leave out --local to change them there."
        )
    return hook


def _is_among_the_files(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and ".git" not in path.relative_to(root).parts


def _caution(program: Sequence[str]) -> list[str]:
    local = f"This names {program[0]}, a path on this machine, so do not commit it for others."
    return [] if program == ["holdsup"] else [local]


def _agent_for(target: str, scope: Scope) -> Agent | None:
    """None stands for git."""
    if target == GIT:
        if scope == "user":
            raise HoldsupError("git's hook is installed in each repository. Leave out --user.")
        return None
    name = agents.name_of(target)
    if name is None:
        raise HoldsupError(f"there is no target `{target}`. Give one of: {', '.join(targets())}.")
    return agents.load(name)


def _setups(agent: Agent, target: Target) -> list[Setup]:
    """Git takes no private file into another worktree, so each of them gets its own."""
    setup = _setup(agent, target)
    if target.scope != "local" or setup.serves_all_worktrees:
        return [setup]
    return [_setup(agent, target._replace(root=root)) for root in worktrees_of(target.root)]


def _setup(agent: Agent, target: Target) -> Setup:
    setup = agent.setup(target)
    if setup is None:
        raise HoldsupError(
            f"{agent.title} has no hooks and no MCP. "
            f"Run it as `holdsup wrap -- {agents.WRAPPED[agent.name]}`."
        )
    return setup


def _entries(setups: Iterable[Setup]) -> list[Entry]:
    return [entry for setup in setups for entry in (setup.server, setup.hooks)]


def _rewrites(edits: Iterable[_Edit], target: Target) -> list[Rewrite]:
    worktrees = [] if target.scope == "user" else worktrees_of(target.root)
    rewrites: dict[Path, Rewrite] = {}
    for path, edit in edits:
        earlier = rewrites.get(path)
        old = earlier.old if earlier else read(path)
        try:
            new = edit((earlier.new if earlier else old).removeprefix(BOM))
        except ValueError as error:
            raise HoldsupError(
                f"cannot edit {path}: {error}. Nothing was changed. Fix it, and try again."
            ) from None
        if old.startswith(BOM) and (new or old == BOM):
            new = BOM + new
        root = next((folder for folder in path.parents if folder in worktrees), None)
        rewrites[path] = Rewrite(path, old, new, 0o666 if root else 0o600, root)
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
