"""The project's own environment, which is not the one that holdsup is installed in."""

import hashlib
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from ..git import git

_MANAGERS = {
    "poetry.lock": ("poetry", "env", "info", "--path"),
    "Pipfile": ("pipenv", "--venv"),
}
_VOLATILE = re.compile(r"_|(?:OLD)?PWD|SHLVL|COLUMNS|LINES|(?:HOLDSUP|TERM|TMUX|SSH|WINDOW).*")
_CHURN = re.compile(r"(?i)cache|\.aider|\.coverage|\.hypothesis|\.log$|\.DS_Store")


def project_environment(root: Path, cwd: str) -> dict[str, str]:
    """The variables that put the project's own tools first."""
    variables: dict[str, str] = {}
    tools = [folder / "node_modules" / ".bin" for folder in _upward(root, cwd)]
    if venv := find_venv(root, cwd):
        tools.insert(0, venv / "bin")
        variables["VIRTUAL_ENV"] = str(venv)
    first = [str(folder) for folder in tools if folder.is_dir()]
    return variables | {"PATH": os.pathsep.join([*first, os.environ.get("PATH", os.defpath)])}


def find_program(name: str, root: Path, cwd: str) -> Path | None:
    found = shutil.which(name, path=project_environment(root, cwd)["PATH"])
    return Path(found) if found else None


def find_venv(root: Path, cwd: str) -> Path | None:
    names = [os.environ.get("UV_PROJECT_ENVIRONMENT") or ".venv", ".venv", "venv", "env"]
    for folder in _upward(root, cwd):
        for name in names:
            if (folder / name / "pyvenv.cfg").is_file():
                return folder / name
        for marker, command in _MANAGERS.items():
            if (folder / marker).is_file() and (venv := _ask_manager(command, folder)):
                return venv
    return None


def environment_fingerprint(root: Path, cwd: str) -> str:
    """Changes with what a digest leaves out: variables, installed packages and ignored files."""
    variables = {**os.environ, **project_environment(root, cwd)}
    ignored = git(root, "ls-files", "-zoi", "--exclude-standard", "--directory") or ""
    watched = [root / name for name in ignored.split("\0") if name and not _CHURN.search(name)]
    watched += [Path(folder) for folder in variables["PATH"].split(os.pathsep)]
    watched += [folder / name for folder in _upward(root, cwd) for name in (".env", "node_modules")]
    if python := find_program("python3", root, cwd):
        watched += sorted(python.parent.parent.glob("lib/python*/site-packages"))
    facts = [
        sorted(item for item in variables.items() if not _VOLATILE.fullmatch(item[0])),
        [(str(path), path.stat().st_mtime_ns) for path in watched if os.access(path, os.F_OK)],
    ]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _upward(root: Path, cwd: str) -> list[Path]:
    return [root / folder for folder in (Path(cwd), *Path(cwd).parents)]


@cache
def _ask_manager(command: tuple[str, ...], folder: Path) -> Path | None:
    # With another environment active, poetry and pipenv would answer with that one.
    variables = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    try:
        done = subprocess.run(
            command, cwd=folder, env=variables, input="", capture_output=True, text=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    venv = Path(done.stdout.strip())
    return venv if venv.is_absolute() and (venv / "bin").is_dir() else None
