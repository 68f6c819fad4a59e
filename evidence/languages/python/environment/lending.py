"""Lending the main checkout's virtual environment to a worktree."""

import os
import shutil
from pathlib import Path
from urllib.parse import unquote

from .....core.tables import as_table, json_table
from ...lending import Lending
from .venvs import VENV_NAMES, VENV_VARIABLES, loads_from, nearest_venv

_LISTS = ("requirements.txt", "requirements-dev.txt", "dev-requirements.txt")


class PythonLending(Lending):
    names = VENV_NAMES
    program_folder = "bin"
    ecosystem = "python"
    programs = r"python[\d.]*|uv|poetry|pdm|pipenv"
    manifests = (
        r"pyproject\.toml|setup\.(?:py|cfg)|Pipfile"
        r"|[^/]*(?:requirements|constraints)[^/]*\.txt|requirements/[^/]+\.txt"
    )
    version_files = ("_version.py", "version.py", "__version__.py")  # as setuptools-scm writes
    installers = {  # noqa: RUF012
        "uv.lock": "uv sync",
        "poetry.lock": "poetry install",
        "pdm.lock": "pdm install",
        "Pipfile.lock": "pipenv sync --dev",
        "pylock.toml": "uv venv && uv pip sync pylock.toml",
    }

    def installed_in(self, folder: Path) -> Path | None:
        return nearest_venv([folder])

    def activated_for(self, checkout: Path) -> Path | None:
        named = [Path(os.environ[name]) for name in VENV_VARIABLES if os.environ.get(name)]
        if python := shutil.which("python3"):
            named.append(Path(python).parent.parent)
        venvs = (each for each in named if each.is_absolute() and (each / "pyvenv.cfg").is_file())
        return next((each for each in venvs if _is_of(each, checkout)), None)

    def declared(self, name: str, text: str) -> set[str]:
        from ..requirements import specified

        return specified(name, text)

    def installer_without_lock(self, folder: Path) -> str:
        if (folder / "Pipfile").exists():
            return "pipenv install --dev"
        listed = (name for name in _LISTS if (folder / name).exists())
        wanted = [f"-r {name}" for name in listed] or ["-e ."]
        return f"python3 -m venv .venv && .venv/bin/pip install {' '.join(wanted)}"

    def copied_package(self, environment: Path, folder: Path, checkout: Path) -> str | None:
        for record in environment.glob("lib/*/site-packages/*.dist-info/direct_url.json"):
            origin = json_table(record.read_bytes()) if os.access(record, os.R_OK) else {}
            path = Path(unquote(str(origin.get("url")).removeprefix("file://")))
            is_copied = "dir_info" in origin and not as_table(origin, "dir_info").get("editable")
            if is_copied and path.is_relative_to(checkout):
                return record.parent.name.partition("-")[0]
        return None


def _is_of(venv: Path, checkout: Path) -> bool:
    return venv.resolve().is_relative_to(checkout) or loads_from(venv, checkout)
