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
from ..mcp import MISSING_SDK
from ..standalone.folders import is_project
from . import git_hook
from .agents import SETUPS
from .changes import Change, Rewrite, read
from .entries import Entry

TARGETS = (*SETUPS, "git")
_ALIASES = {"claude": "claude-code", "gemini-cli": "gemini"}


@dataclass
class Plan:
    changes: list[Change]
    remarks: list[str] = field(default_factory=list[str])

    def __post_init__(self) -> None:
        self.changes = [c for c in self.changes if not isinstance(c, Rewrite) or c.old != c.new]


def plan_install(target: str, folder: Path, for_user: bool) -> Plan:
    target, root = _checked(target, for_user), Project.at(folder).root
    if target == "git":
        return _plan_git_hook(root)
    if not (for_user or is_project(root)):
        raise HoldsupError(
            f"{root} has no .git or holdsup.toml, so it is not a project. Run `git init` or "
            "`holdsup init` there, or add --user to install for all your projects."
        )
    scope, program = None if for_user else root, _program(shared=not for_user)
    setup = SETUPS[target](scope, program)
    has_sdk = find_spec("mcp") is not None
    entries = [setup.hooks, setup.server] if has_sdk else [setup.hooks]
    plan = Plan(_rewrites(entries, scope, lambda entry, text: entry.added_to(text)))
    if not has_sdk:
        plan.remarks.append(f"The MCP server was left out: {MISSING_SDK}")
    plan.remarks += [*(_caution(program) if scope else ()), setup.next_step]
    return plan


def plan_uninstall(target: str, folder: Path, for_user: bool) -> Plan:
    target, root = _checked(target, for_user), Project.at(folder).root
    if target == "git":
        return Plan(git_hook.removing(git_hook.hook_path(root)))
    scope = None if for_user else root
    setup = SETUPS[target](scope, ["holdsup"])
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


def _checked(target: str, for_user: bool) -> str:
    target = _ALIASES.get(target, target)
    if target == "aider":
        raise HoldsupError("aider has no hooks and no MCP. Run it as `holdsup wrap -- aider`.")
    if target not in TARGETS:
        raise HoldsupError(f"there is no target `{target}`. Give one of: {', '.join(TARGETS)}.")
    if target == "git" and for_user:
        raise HoldsupError("git's hook is installed in each repository. Leave out --user.")
    return target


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
