"""`--clean` for Python. The rest is imported only for a command that needs Python."""

import os
from pathlib import Path

from ....source import Source
from ...installing import Installation, Installer, Machine
from ..environment.venvs import VENV_VARIABLES


class PythonInstaller(Installer):
    ecosystems = ("python",)
    programs = (
        r"(?:python|pypy|pip)[\d.]*t?|uvx?|poetry|pdm|pipenv|pipx|hatch|tox|nox|conda|pixi|poe"
        r"|coverage|pylint|black|isort|pyrefly|ty|django-admin|activate"
    )
    folder_flags = ("--directory", "--project")
    variables = (*VENV_VARIABLES, "PYTHONHOME", "PYTHONUSERBASE", "MYPYPATH", "UV_PYTHON")

    def holds_live_packages(self, programs: Path) -> bool:
        """A conda environment holds compilers too, so only its Python programs are hidden."""
        return os.access(programs.parent / "pyvenv.cfg", os.F_OK)

    def installation(self, source: Source, folder: str, machine: Machine) -> Installation:
        from .installation import PythonInstallation
        from .recognition import manager_for

        return PythonInstallation(manager_for(source, folder, machine), source, machine)
