"""Which package manager a folder of the source belongs to."""

import posixpath

from ....source import Source, folders_above, inside
from ...installing import CannotInstall, Machine
from .manager import Manager
from .pip import Pip
from .poetry import Poetry, is_for_poetry
from .uv import Uv, is_for_uv, workspace_around

# By the file that shows it: a tool that builds packages as it fetches, and how to leave it.
_UNSERVED = {
    "pdm.lock": ("PDM", "`pdm export -o requirements.txt`"),
    "Pipfile": ("Pipenv", "`pipenv requirements --dev > requirements.txt`"),
    "pixi.lock": ("pixi", "`pip freeze > requirements.txt`"),
    "environment.yml": ("conda", "`pip freeze > requirements.txt`"),
    "environment.yaml": ("conda", "`pip freeze > requirements.txt`"),
    "pylock.toml": ("an installer of that format", "`uv pip freeze > requirements.txt`"),
}
_TEST_FOLDERS = ("test", "tests")


def manager_for(source: Source, folder: str, machine: Machine) -> Manager:
    """A project that declares nothing gets an empty environment."""
    for above in folders_above(inside(folder, "file")):
        if manager := _manager_of(source, above or ".", machine):
            return manager
    return Pip(source, ".", machine)


def _manager_of(source: Source, folder: str, machine: Machine) -> Manager | None:
    if top := workspace_around(source, folder):
        return Uv(source, top, machine)
    if inside(folder, "uv.lock") in source and inside(folder, "pyproject.toml") in source:
        return Uv(source, folder, machine)
    if is_for_poetry(source, folder):
        return Poetry(source, folder, machine)
    if is_for_uv(source, folder):
        return Uv(source, folder, machine)
    pip = Pip(source, folder, machine)
    for name, (tool, export) in _UNSERVED.items():
        is_served = pip.lists.paths or (tool == "conda" and pip.lists.requirements)
        if inside(folder, name) in source and not is_served:
            raise CannotInstall(
                f"--clean has no safe way to fetch what {inside(folder, name)} declares, since "
                f"{tool} may run a package's code as it fetches. Commit the output of {export}, "
                "or run without --clean"
            )
    if posixpath.basename(folder) in _TEST_FOLDERS and not pip.own:
        return None  # its list adds to those of the folder above
    return pip if pip.own or pip.lists.paths or pip.lists.requirements else None
