"""Turning a command that names another Python, or another environment, towards the clean one."""

import os
import re
import shlex
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .....core.commands import Step
from ....checks.check import Check
from ....checks.expansion import expand
from ....source import Source, inside
from ....workspaces.processes import Launch
from ...installing import CannotInstall, Place
from ..environment.venvs import VENV_NAMES
from .interpreters import base_of
from .programs import is_python_program
from .venv import Venv

_PROGRAM = r"(?:/(?:bin|shims)/[\w.+-]+)"
# A path of a program in a shell line: in quotes, or as a bare word.
_PATH = (
    rf"""(["'])([^"'\n=]*{_PROGRAM})\1|(?<![^\s=;&|(`])([\w./~${{}}@+-]*{_PROGRAM})(?![^\s;&|)`])"""
)
_OWN_ENVIRONMENTS = (
    r"(?:^| )(tox|nox|uvx|uv tool|(?:pipx|hatch|pdm|pipenv|conda|pixi|rye) (?:run|test))(?: |$)"
)
_MORE_PACKAGES = r"--with(?:-\w+)?|-w|--isolated|--script"


class Commands:
    def __init__(self, venv: Venv, place: Place, source: Source, root: Path) -> None:
        self.named: list[Path] = []  # the live environments that were named
        self.notes: list[str] = []
        self._venv = venv
        self._place = place
        self._source = source
        self._root = root

    def turned(self, launch: Launch) -> Launch:
        argv, cwd = list(launch.argv), launch.cwd.relative_to(self._root).as_posix()
        if at := launch.line_at:
            argv[at] = re.sub(_PATH, lambda found: self._in_line(found, cwd), argv[at])
        else:
            argv = [self._clean_twin(word, cwd) or word for word in argv]
        launch = replace(launch, argv=argv)
        expansion = expand(Check("", launch.command, cwd=cwd), self._source)
        for step, folder in expansion.placed:
            self._check(step, folder)
            for word in step.words:
                self._link(word, folder)
        for name in VENV_NAMES:  # scripts and settings reach these in ways that we cannot follow
            for folder in {cwd, "."}:
                if (self._root / folder / name / "pyvenv.cfg").is_file():
                    self._link(f"{name}/bin/python", folder)
        return launch

    def _in_line(self, found: re.Match[str], cwd: str) -> str:
        twin = self._clean_twin(found[2] or found[3], cwd)
        return shlex.quote(twin) if twin else found[0]

    def _clean_twin(self, word: str, cwd: str) -> str | None:
        program = self._outside(word, cwd)
        if program is None:
            return None
        self.named.append(program.parent.parent)
        if program.name == "activate":
            return str(self._venv.programs / program.name)
        if not re.fullmatch(r"python[\d.]*", program.name):
            return program.name
        version, ran = base_of(program).name.removeprefix("python"), self._venv.base.minor
        if "." in version and version != ran:
            self.notes.append(f"the command names Python {version}, and {ran} ran instead")
        return str(self._venv.python)

    def _outside(self, word: str, folder: str) -> Path | None:
        """The live Python program outside the project that a word names."""
        if not re.search(f"{_PROGRAM}$", word) or "VIRTUAL_ENV" in word:
            return None
        named = os.path.expandvars(os.path.expanduser(word))  # noqa: PTH111
        program = Path(os.path.normpath(self._root / folder / named))
        if program.is_relative_to(self._root) or program.is_relative_to(self._place.cache):
            return None
        is_in_venv = os.access(program.parent.parent / "pyvenv.cfg", os.F_OK)
        return program if is_in_venv or is_python_program(program) else None

    def _check(self, step: Step, folder: str) -> None:
        start = [*step.launcher, step.path]
        names = " ".join([*(Path(word).name for word in start), *step.arguments[:1]])
        if found := re.search(_OWN_ENVIRONMENTS, names):
            raise _refusal(f"`{found[1]}` uses an environment of its own", "Name the runner itself")
        if "uv" in step.launcher and any(
            re.fullmatch(rf"(?:{_MORE_PACKAGES})(?:=.*)?", w) for w in start
        ):
            raise _refusal("this `uv run` fetches packages of its own", "Declare them")
        for word in (*start, *(step.arguments[:1] if step.path in (".", "source") else ())):
            name, _, value = word.rpartition("=")
            version = re.fullmatch(r"python(\d\.\d+)", word)
            if version and version[1] != self._venv.base.minor:
                ran = self._venv.base.minor
                way_out = f"Put {version[1]} in .python-version"
                raise _refusal(f"the command names {word}, and the project gets {ran}", way_out)
            if self._outside(value, folder):
                raise _refusal(
                    f"a script names {value}", f"Have it name `{Path(value).name}` alone"
                )
            if name in ("PYTHONPATH", "PATH"):
                self._check_folders(name, value, folder)
        script = next((word for word in step.words if "=" not in word), "")
        text = self._source.text(inside(folder, script)) if "/" in script else ""
        if shebang := re.match(r"#! ?(/\S*python[\d.]*)", text):
            raise _refusal(f"{script} starts {shebang[1]}", "Make that `/usr/bin/env python3`")

    def _check_folders(self, name: str, value: str, folder: str) -> None:
        for entry in re.sub(r"\$\{\w+:\+.*?\}", "", value).split(os.pathsep):
            entry = re.sub(r"^\$\{?HOME\b\}?", "~", entry)
            path = Path(os.path.normpath(self._root / folder / os.path.expanduser(entry)))  # noqa: PTH111
            if path.is_relative_to(self._root):
                self._link(f"{entry}/python", folder)
            elif name == "PYTHONPATH" or os.access(path / "python3", os.X_OK):
                raise _refusal(f"the command puts {entry} on {name}", "Declare what it holds")

    def _link(self, word: str, folder: str) -> None:
        """Make a path such as `.venv/bin/pytest` lead to the clean environment."""
        found = re.fullmatch(r"(?:\w+=)?([^$]+)/bin/([\w.+-]+)", word)
        if found is None:
            return
        live = Path(os.path.normpath(self._root / folder / found[1]))
        if not live.is_relative_to(self._root) or live == self._root:
            return
        path = live.relative_to(self._root).as_posix()
        if not (live.name in VENV_NAMES or (live / "pyvenv.cfg").is_file()):
            return
        if inside(path, "pyvenv.cfg") in self._source:
            raise _refusal(f"the environment {path} is part of the project", "Have git ignore it")
        link = self._place.on_disk / path
        if not self._source.has_folder(path) and link.parent.resolve().is_relative_to(
            self._place.on_disk.resolve()
        ):
            link.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                link.symlink_to(self._venv.folder)


def _refusal(cause: str, way_out: str) -> CannotInstall:
    return CannotInstall(f"{cause}, which --clean cannot serve. {way_out}, or run without --clean")
