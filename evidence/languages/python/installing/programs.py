"""Stand-ins for the Python programs on PATH, which would bring their own packages."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from .....core.tools import TOOLS
from ....source import Source
from ...installing import Machine, Place
from .manager import find_tool

_ALWAYS = r"(?:python|pypy|pip|pytest-?)[\d.]*t?|py\.test|coverage3?|uvx|pipx|nose\w+|django-admin"
# These build other languages, and only happen to be written in Python.
_OF_A_TOOLCHAIN = r"meson|cmake|ctest|ninja|scons|conan|fpm|gcovr|.*-config"
_OF_PYTHON = rb"#![^\n]*(?:python|pypy)|#!/bin/sh\n'''exec'|PYENV_ROOT|asdf-plugin: python"
# Their programs are the system's, in whatever language they are written.
_SYSTEM = ("/usr/bin", "/bin", "/usr/sbin", "/sbin")
_HIDDEN = '#!/bin/sh\necho "${0##*/}: command not found" >&2\nexit 127\n'
# The environment is installed already, so these have only to start a program in it.
_UV = '#!/bin/sh\n[ "$1" = sync ] && exit\nexec {uv} "$@"\n'
_POETRY = """#!/bin/sh
while [ "${1#-}" != "$1" ]; do
  case $1 in -C|-P|--directory|--project) cd "$2" || exit; shift;; esac
  shift
done
case $1 in
  install|sync) exit;;
  run) shift; [ "$1" = -- ] && shift; exec "$@";;
esac
echo "error: under --clean, poetry can only run a command" >&2
exit 127
"""


def lend_managers(
    stand_ins: Path, place: Place, source: Source, folder: str, machine: Machine
) -> None:
    _write(stand_ins / "poetry", _POETRY)
    if uv := find_tool("uv", source, folder, machine):
        _write(stand_ins / "uv", _UV.format(uv=shlex.quote(str(reachable(uv, place, machine)))))


def reachable(program: Path, place: Place, machine: Machine) -> Path:
    """A copy does not see the live project's environment, so it gets a twin of what lies there."""
    if not program.resolve().is_relative_to(machine.root):
        return program.resolve() if program.is_relative_to(machine.root) else program
    twin = place.cache / program.name
    if not twin.exists() or twin.stat().st_mtime != program.stat().st_mtime:
        shutil.copy2(program, twin)
    return twin


def hide_live_programs(stand_ins: Path, machine: Machine) -> None:
    hidden = stand_ins / ".hidden"
    _write(hidden, _HIDDEN)
    for name in _python_programs(machine):
        with suppress(FileExistsError):
            (stand_ins / name).symlink_to(hidden.name)


def is_python_program(path: Path) -> bool:
    if _by_its_name().fullmatch(path.name):
        return True
    with suppress(OSError):
        if (
            str(path.parent) not in _SYSTEM
            and path.is_file()
            and not re.fullmatch(_OF_A_TOOLCHAIN, path.name)
        ):
            with path.open("rb") as file:
                start = file.read(400)
            return start.startswith(b"#!") and bool(re.search(_OF_PYTHON, start))
    return False


def _python_programs(machine: Machine) -> Iterator[str]:
    seen: set[str] = set()  # a program hides those of its name that come later
    for folder in dict.fromkeys(machine.variables["PATH"].split(os.pathsep)):
        with suppress(OSError):
            names = set(os.listdir(folder)) - seen  # noqa: PTH208
            seen |= names
            if folder in _SYSTEM:
                yield from filter(_by_its_name().fullmatch, names)
            else:
                yield from (name for name in names if is_python_program(Path(folder, name)))


@cache
def _by_its_name() -> re.Pattern[str]:
    tools = (tool for tool in TOOLS if tool.language == "python")
    names = {name for tool in tools for name in (tool.name, *tool.aliases)}
    return re.compile("|".join([_ALWAYS, *map(re.escape, names)]))


def _write(path: Path, script: str) -> None:
    path.write_text(script)
    path.chmod(0o755)
