"""Finding a project's virtual environment."""

import os
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ...environments import folders_upward

VENV_VARIABLES = ("VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")
_MANAGERS = {
    "poetry.lock": ("poetry", "env", "info", "--path"),
    "Pipfile": ("pipenv", "--venv"),
}


def find_venv(root: Path, cwd: str) -> Path | None:
    return nearest_venv(folders_upward(root, cwd))


def nearest_venv(folders: Sequence[Path]) -> Path | None:
    names = [os.environ.get("UV_PROJECT_ENVIRONMENT") or ".venv", ".venv", "venv", "env"]
    for folder in folders:
        for name in names:
            if (folder / name / "pyvenv.cfg").is_file():
                return folder / name
        for marker, command in _MANAGERS.items():
            if (folder / marker).is_file() and (venv := _ask_manager(command, folder)):
                return venv
    return None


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
