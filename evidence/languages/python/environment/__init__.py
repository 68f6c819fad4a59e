"""Python's virtual environments, and the packages in them."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ....provenance import distribution_version
from ...environments import (
    NATIVE_CODE,
    Build,
    Copying,
    Environment,
    Ignored,
    Kind,
    Toolchain,
    Variables,
    holds,
)
from ...lending import folders_with_tools, lender_of, on_loan
from .bytecode import has_stale_bytecode
from .lending import PythonLending
from .redirection import PythonRedirection
from .venvs import EDITABLE_INSTALLS, VENV_VARIABLES, nearest_venv

if TYPE_CHECKING:
    from ...installing import Installer

# Those of an interpreter, of Debian's, and of all that pyenv's shim may start.
_PACKAGES = (
    "lib/python*/*-packages",
    "local/lib/python*/dist-packages",
    "versions/*/lib/python*/site-packages",
)
_USERS_PACKAGES = (".local/lib/python*/site-packages", "Library/Python/*/lib/python/site-packages")


class PythonToolchain(Toolchain):
    locations = ("VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT")
    settings = ("PYTHONPATH", "PYTHONUNBUFFERED", "PYTEST_DISABLE_PLUGIN_AUTOLOAD", "PYENV_VERSION")
    caches = (("UV_CACHE_DIR", "uv"),)
    interpreters = ("python",)
    markers = ("pyvenv.cfg",)

    def imported_folders(self, installation: Path) -> list[Path]:
        named: list[Path] = []
        for listing in installation.glob("lib/python*/site-packages/*.pth"):
            lines = listing.read_text(errors="replace").splitlines()
            named += [Path(line) for line in lines if line.startswith("/")]
        return [folder for folder in named if _may_import_from(folder.resolve())]

    def withheld(self, root: Path, variables: Variables) -> list[str]:
        if not variables.get("VIRTUAL_ENV"):
            return []
        active = Path(variables["VIRTUAL_ENV"]).resolve()
        if active == Path(sys.prefix).resolve() and not active.is_relative_to(root):
            return ["VIRTUAL_ENV"]
        return []


class PythonCopying(Copying):
    left_out = ("*.pyc",)
    builds = (Build((".pyx",), NATIVE_CODE),)

    def kind_of(self, path: Path) -> Kind | None:
        if holds(path, "pyvenv.cfg"):
            return Kind.ENVIRONMENT
        if holds(path, "conda-meta"):
            return Kind.BULK
        return None

    def stale_names(self, folder: str) -> tuple[str, ...]:
        """Bytecode may be older than its source, and holds the old paths."""
        return () if "site-packages/" in folder else ("__pycache__",)

    def is_own_cache(self, path: str) -> bool:
        """An installed file keeps its mtime in a copy, by which Python checks its bytecode."""
        return "/__pycache__" in path.partition("/site-packages")[2]

    def variables(self, root: Path, ignored: Sequence[Ignored], variables: Variables) -> Variables:
        private: dict[str, str] = {}
        has_venv = any(each.kind is Kind.ENVIRONMENT for each in ignored)
        if has_venv or any(name in variables for name in VENV_VARIABLES):
            private["UV_NO_SYNC"] = "1"  # else `uv run` points the user's environment at the copy
        if "PYTHONPYCACHEPREFIX" in variables:
            private["PYTHONPYCACHEPREFIX"] = ""
        return private


class PythonEnvironment(Environment):
    lock_files = (r"pylock.*\.toml", r"(?:requirements|constraints).*\.txt")
    launchers = ("uv run", "poetry run", "pipenv run", "pdm run")
    switches = (r"\bactivate\b",)
    pointers = (*EDITABLE_INSTALLS, "pyproject.toml")
    import_variables = ("PYTHONPATH",)
    read_upward = ("conftest.py", "pytest.ini", "pyproject.toml")

    toolchain = PythonToolchain()
    copying = PythonCopying()
    redirection = PythonRedirection()
    lending = PythonLending()

    def installer(self) -> "Installer":
        from ..installing import PythonInstaller

        return PythonInstaller()

    def program_folders(self, folders: Sequence[Path]) -> list[Path]:
        venv = nearest_venv(folders)
        return [venv / "bin"] if venv else []

    def variables(self, folders: Sequence[Path]) -> Variables:
        venv = nearest_venv(folders)
        return {"VIRTUAL_ENV": str(venv)} if venv else {}

    def variables_in_place(self, root: Path, paths: Iterable[str], scratch: Path) -> Variables:
        if has_stale_bytecode(root, paths, os.environ.get("PYTHONPYCACHEPREFIX")):
            return {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
        return {}

    def install_folders(self, folders: Sequence[Path], path: str) -> list[Path]:
        python = shutil.which("python3", path=path)
        if python is None:
            return []
        prefix = Path(python).parent.parent
        found = [folder for glob in _PACKAGES for folder in prefix.glob(glob)]
        if not (prefix / "pyvenv.cfg").exists():
            found += (folder for glob in _USERS_PACKAGES for folder in Path.home().glob(glob))
        return sorted(found)

    def versions(self, program: Path, module: str, folder: Path) -> Iterator[tuple[str, str]]:
        if program.name.startswith("python"):  # a link, and its own folder makes the environment
            yield from _versions_in(program.parents[1], module)
            return
        tools = dict(_versions_in(program.resolve().parent.parent, program.name))
        if program.name in tools:
            yield from tools.items()


def find_venv(root: Path, cwd: str) -> Path | None:
    lending = PythonLending()
    nearest = nearest_venv(folders_with_tools(lending, root, cwd))
    return nearest or on_loan(lending, root, lender_of(root), Path())


def _may_import_from(folder: Path) -> bool:
    """The agent can write a `.pth` file, so one does not open the home folder."""
    return folder.name == "site-packages" or not folder.is_relative_to(Path.home().resolve())


def _versions_in(environment: Path, package: str) -> Iterator[tuple[str, str]]:
    with suppress(FileNotFoundError):
        settings = (environment / "pyvenv.cfg").read_text()
        if found := re.search(r"^version(?:_info)? = (\d+(?:\.\d+)*)", settings, re.MULTILINE):
            yield "python", found[1]
    sites = {site.resolve() for site in environment.glob("lib/python*/*-packages")}
    if not package or len(sites) != 1:
        return
    if version := distribution_version(sites.pop(), package):
        yield package, version
