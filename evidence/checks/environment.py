"""The project's own environment, which is not the one that holdsup is installed in."""

import hashlib
import os
import re
import shutil
from pathlib import Path

from ..git import ignored_in
from ..languages.environments import environments, folders_upward
from ..languages.lending import folders_with_tools
from ..workspaces.loans import lacks_of

_VOLATILE = re.compile(r"_|(?:OLD)?PWD|SHLVL|COLUMNS|LINES|(?:HOLDSUP|TERM|TMUX|SSH|WINDOW).*")
_LITTER = ("cache", ".aider", ".ds_store")


def project_environment(root: Path, cwd: str) -> dict[str, str]:
    """The variables that put the project's own tools first.

    A worktree that has none gets the main checkout's, which a copy turns towards its own twins.
    """
    variables: dict[str, str] = {}
    first: list[str] = []
    for environment in environments():
        folders = folders_with_tools(environment.lending, root, cwd)
        variables.update(environment.variables(folders))
        first += [str(each) for each in environment.program_folders(folders) if each.is_dir()]
    variables["PATH"] = os.pathsep.join([*first, os.environ.get("PATH", os.defpath)])
    return variables


def find_program(name: str, root: Path, cwd: str) -> Path | None:
    found = shutil.which(name, path=project_environment(root, cwd)["PATH"])
    return Path(found) if found else None


def environment_fingerprint(root: Path, cwd: str) -> str:
    """Changes with what a digest leaves out: variables, installed packages and ignored files."""
    variables = {**os.environ, **project_environment(root, cwd)}
    steady = sorted(item for item in variables.items() if not _VOLATILE.fullmatch(item[0]))
    watched = _watched_paths(root, cwd, variables["PATH"])
    times = [(str(path), path.stat().st_mtime_ns) for path in watched if os.access(path, os.F_OK)]
    loans = [(each.path, str(each.offered), each.objection) for each in lacks_of(root)]
    return hashlib.sha256(ascii([steady, times, loans]).encode()).hexdigest()


def _watched_paths(root: Path, cwd: str, path: str) -> list[Path]:
    watched = [root / name for name in ignored_in(root) if not _is_litter(name)]
    watched += [Path(folder) for folder in path.split(os.pathsep)]
    watched += [folder / ".env" for folder in folders_upward(root, cwd)]
    for environment in environments():
        folders = folders_with_tools(environment.lending, root, cwd)
        watched += environment.install_folders(folders, path)
    return watched


def _is_litter(path: str) -> bool:
    """Whether runs and editors change an ignored file all the time, and no test reads it."""
    path = path.lower()
    parts = [*_LITTER, *(part for each in environments() for part in each.litter)]
    return path.endswith(".log") or any(part in path for part in parts)
