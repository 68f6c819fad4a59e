"""The project's own environment, which is not the one that holdsup is installed in."""

import hashlib
import os
import re
import shutil
from pathlib import Path

from ..git import git
from ..languages.environments import environments, folders_upward

_VOLATILE = re.compile(r"_|(?:OLD)?PWD|SHLVL|COLUMNS|LINES|(?:HOLDSUP|TERM|TMUX|SSH|WINDOW).*")
_LITTER = ("cache", ".aider", ".ds_store")


def project_environment(root: Path, cwd: str) -> dict[str, str]:
    """The variables that put the project's own tools first."""
    folders = folders_upward(root, cwd)
    variables: dict[str, str] = {}
    first: list[str] = []
    for environment in environments():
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
    return hashlib.sha256(ascii([steady, times]).encode()).hexdigest()


def _watched_paths(root: Path, cwd: str, path: str) -> list[Path]:
    folders = folders_upward(root, cwd)
    ignored = git(root, "ls-files", "-zoi", "--exclude-standard", "--directory") or ""
    watched = [root / name for name in ignored.split("\0") if name and not _is_litter(name)]
    watched += [Path(folder) for folder in path.split(os.pathsep)]
    watched += [folder / ".env" for folder in folders]
    for environment in environments():
        watched += environment.install_folders(folders, path)
    return watched


def _is_litter(path: str) -> bool:
    """Whether runs and editors change an ignored file all the time, and no test reads it."""
    path = path.lower()
    parts = [*_LITTER, *(part for each in environments() for part in each.litter)]
    return path.endswith(".log") or any(part in path for part in parts)
