"""Which Python an environment is made from. It is never a program of the project's."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from .....core.tables import as_table
from ....source import Source, folders_above, inside
from ...installing import CannotInstall, Machine
from ..environment import find_venv

_OLDEST = ">=3.8"  # the first with audit hooks, which guard the fetch
_QUESTION = (
    "import json, sys; print(json.dumps([sys.executable, '%d.%d.%d' % sys.version_info[:3],"
    " sys.implementation.name, sys.abiflags]))"
)


class Interpreter(NamedTuple):
    path: Path  # outside any virtual environment
    version: str
    implementation: str
    flags: str

    @property
    def minor(self) -> str:
        return self.version.rpartition(".")[0]

    @property
    def library(self) -> str:
        """The name of its folder under `lib`."""
        name = "pypy" if self.implementation == "pypy" else "python"
        return name + self.minor + ("t" if "t" in self.flags else "")

    @property
    def prefix(self) -> Path:
        return self.path.parent.parent


def interpreter_for(source: Source, folder: str, machine: Machine) -> tuple[Interpreter, list[str]]:
    """The one that checks use in the live environment, unless the project asks for another."""
    required = _required(source, folder)
    file, pinned = _pinned(source, folder)
    fitting: list[Interpreter] = []
    for program in _candidates(folder, machine):
        python = _inspect(program, machine)
        if python and python.version in required & _OLDEST:
            if pinned in (None, python.minor):
                return python, []
            fitting.append(python)
    if not fitting:
        raise CannotInstall(
            f"--clean needs Python {required & _OLDEST}, and found none. Put one on PATH"
        )
    note = f"{file} asks for Python {pinned}, which is not installed, so {fitting[0].minor} ran"
    return fitting[0], [note]


def inspect(program: Path, machine: Machine) -> Interpreter | None:
    base = base_of(program)
    return None if base.is_relative_to(machine.root) else _inspect(base, machine)


def base_of(program: Path) -> Path:
    """A virtual environment's interpreter may be a copy, and not a link."""
    real = program.resolve()
    with suppress(OSError, ValueError):
        settings = (real.parent.parent / "pyvenv.cfg").read_text()
        if home := re.search(r"(?m)^home *= *(/.*)", settings):
            version = re.search(r"(?m)^version(?:_info)? *= *(3\.\d+)", settings)
            return Path(home[1], f"python{version[1] if version else 3}").resolve()
    # A version manager's shim goes by the name that it is called by.
    return real if re.match("python|pypy", real.name) else program


def _inspect(program: Path, machine: Machine) -> Interpreter | None:
    """`-I -S` keeps it from loading any package."""
    try:
        said = machine.ask([str(program), "-I", "-S", "-c", _QUESTION])
        path, *rest = json.loads(said.splitlines()[-1])
    except (CannotInstall, ValueError, IndexError):
        return None
    return Interpreter(base_of(Path(path)), *rest)


def _candidates(folder: str, machine: Machine) -> Iterator[Path]:
    seen: set[Path] = set()
    for program in _programs(folder, machine):
        base = base_of(program)
        is_python = re.fullmatch(r"(?:python|pypy)(?:3[\d.]*t?)?(?:-c)?", base.name)
        is_usable = is_python and not base.is_relative_to(machine.root) and os.access(base, os.X_OK)
        if is_usable and base not in seen:
            seen.add(base)
            yield base


def _programs(folder: str, machine: Machine) -> Iterator[Path]:
    if venv := find_venv(machine.root, folder):
        yield venv / "bin/python"
    on_path = [each for each in map(Path, os.get_exec_path()) if each.is_absolute()]
    yield from (programs / "python3" for programs in on_path)
    yield Path(sys.executable)
    home = Path.home()
    data = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    of_uv = Path(os.environ.get("UV_PYTHON_INSTALL_DIR") or data / "uv/python")
    of_pyenv = Path(os.environ.get("PYENV_ROOT") or home / ".pyenv") / "versions"
    for versions in (of_uv, of_pyenv):
        yield from sorted(versions.glob("*/bin/python3"), reverse=True)
    for programs in on_path:
        yield from sorted(programs.glob("python3.*"), reverse=True)


def _required(source: Source, folder: str) -> SpecifierSet:
    settings = source.table(inside(folder, "pyproject.toml"))
    text = as_table(settings, "project").get("requires-python")
    if text is None:
        text = as_table(settings, "tool", "poetry", "dependencies").get("python", "")
        text = re.sub(r"~(\d+\.\d+)$", r"==\1.*", str(text).replace("^", ">="))
    try:
        return SpecifierSet(str(text))
    except InvalidSpecifier:
        return SpecifierSet()


def _pinned(source: Source, folder: str) -> tuple[str, str | None]:
    """Only a version counts. The file may also name a path, which would be the source's choice."""
    for above in folders_above(inside(folder, "file")):
        path = inside(above, ".python-version")
        if found := re.search(r"(?m)^(?:cpython[-@])?(3\.\d+)", source.text(path)):
            return path, found[1]
    return "", None
