"""What pip, uv and Poetry have in common."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ....source import Source
from ...installing import CannotInstall, Machine
from ..environment import find_venv
from .interpreters import Interpreter
from .manifests import Package
from .venv import Venv

if TYPE_CHECKING:
    from .building import Workshop


class NotInRegistry(CannotInstall):
    """The registry answered, and lacks a package."""


class Manager(Protocol):
    tool: str
    folder: str
    manifest: str  # where to declare a package
    own: Sequence[Package]  # those of the source, which each copy installs for itself
    files: Collection[str]
    notes: Sequence[str]

    def declared(self) -> object:
        """All that decides what is installed, besides `files`. It can be written as JSON."""
        ...

    def version(self, python: Interpreter) -> str | None:
        """None where the tool is not needed."""
        ...

    def install(self, workshop: Workshop, venv: Venv) -> None: ...

    def supply(self, workshop: Workshop, requirements: Sequence[str], venv: Venv) -> None:
        """Install what a build needs."""

    def builds_itself(self, package: Package) -> bool:
        """Whether the tool has this package's build backend in it, so that none is fetched."""
        return False


def find_tool(name: str, source: Source, folder: str, machine: Machine) -> Path | None:
    """Many people have their package manager only in a virtual environment."""
    if program := machine.program(name):
        return program
    for programs in live_program_folders(folder, machine):
        found = shutil.which(name, path=programs)
        if found and not is_source(Path(found), source, machine):
            return Path(found)
    return None


def live_program_folders(folder: str, machine: Machine) -> Iterator[Path]:
    if venv := find_venv(machine.root, folder):
        yield venv / "bin"
    yield from filter(Path.is_absolute, map(Path, os.get_exec_path()))


def is_source(path: Path, source: Source, machine: Machine) -> bool:
    inner = (each for each in (path, path.resolve()) if each.is_relative_to(machine.root))
    return any(each.relative_to(machine.root).as_posix() in source for each in inner)


def not_installed(tool: str, manifest: str) -> CannotInstall:
    return CannotInstall(f"--clean needs {tool} for {manifest}, and it is not on PATH. Install it")


def needs_a_build(manifest: str, what: str) -> CannotInstall:
    return CannotInstall(
        f"{manifest} takes {what} from a repository or an address, and fetching it would run its "
        "build. Name a published version or a wheel, or run without --clean"
    )


def not_pinned(manifest: str) -> str:
    return f"{manifest} does not pin its versions, so they are the newest at the first install"
