"""Virtual environments, made without starting a process, and so with no pip in them."""

import configparser
import os
import re
import shlex
import zipfile
from dataclasses import dataclass
from pathlib import Path

from ...installing import CannotInstall
from ..environment.redirection import shebang_for
from .interpreters import Interpreter

_SHEBANG = rb"#!/bin/sh\n'''exec' .*python.*\n' '''\n|#!.*python[\w.]*(?: -\w+)?\r?\n"
_SCRIPT = (
    "import sys\nfrom {module} import {first}\nif __name__ == '__main__':\n    sys.exit({name}())\n"
)


@dataclass(frozen=True)
class Venv:
    folder: Path
    base: Interpreter

    @property
    def programs(self) -> Path:
        return self.folder / "bin"

    @property
    def python(self) -> Path:
        return self.programs / "python"

    @property
    def packages(self) -> Path:
        return self.folder / "lib" / self.base.library / "site-packages"

    def create(self) -> "Venv":
        self.packages.mkdir(parents=True)
        self.programs.mkdir()
        (self.folder / "lib64").symlink_to("lib")
        for name in ("python", "python3", f"python{self.base.minor}"):
            (self.programs / name).symlink_to(self.base.path)
        (self.folder / "pyvenv.cfg").write_text(
            f"home = {self.base.path.parent}\ninclude-system-site-packages = false\n"
            f"version = {self.base.version}\n"
        )
        (self.programs / "activate").write_text(
            f"export VIRTUAL_ENV={shlex.quote(str(self.folder))}\n"
            'export PATH="$VIRTUAL_ENV/bin:$PATH"\ndeactivate() { :; }\n'
        )
        return self

    def add(self, wheel: Path) -> None:
        """Install a wheel. None of its code runs."""
        try:
            with zipfile.ZipFile(wheel) as archive:
                for member in archive.infolist():
                    self._extract(archive, member)
                for name in archive.namelist():
                    if re.fullmatch(r"[^/]+\.dist-info/entry_points\.txt", name):
                        self._add_scripts(archive.read(name).decode())
        except (zipfile.BadZipFile, configparser.Error, ValueError) as error:
            raise CannotInstall(f"{wheel.name} is not a valid wheel ({error})") from None

    def take_from(self, other: "Venv") -> None:
        """Link to all that the other one has, and this one lacks."""
        _link_into(self.packages, other.packages)
        for name in set(os.listdir(other.folder)) - {"bin", "lib", "lib64"}:  # noqa: PTH208
            _link_into(self.folder / name, other.folder / name)
        for program in other.programs.iterdir():
            own = self.programs / program.name
            if os.path.lexists(own) or not program.is_file():
                continue
            with program.open("rb") as file:
                is_script = file.read(2) == b"#!"
            if is_script:
                self._write_script(own, program.read_bytes())
            else:
                own.symlink_to(program)

    def _extract(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
        if member.is_dir():
            return
        target = self.packages
        if data := re.fullmatch(r"[^/]+\.data/(\w+)/(.+)", member.filename):
            places = {"scripts": self.programs, "data": self.folder}
            places["headers"] = self.folder / "include"
            target, member.filename = places.get(data[1], target), data[2]
        if (target / member.filename).is_symlink():
            return  # it would overwrite the interpreter
        path = Path(archive.extract(member, target))
        if target == self.programs:
            self._write_script(path, path.read_bytes())
        elif member.external_attr >> 16 & 0o111:
            path.chmod(0o755)

    def _add_scripts(self, entry_points: str) -> None:
        parser = configparser.RawConfigParser(delimiters="=", strict=False)
        parser.optionxform = str  # pyright: ignore[reportAttributeAccessIssue]
        parser.read_string(entry_points)
        for section in filter(parser.has_section, ("console_scripts", "gui_scripts")):
            for script, target in parser.items(section):
                found = re.match(r"([\w.]+)\s*:\s*((\w+)[\w.]*)", target)
                if found and "/" not in script and not (self.programs / script).is_symlink():
                    code = _SCRIPT.format(module=found[1], name=found[2], first=found[3])
                    self._write_script(self.programs / script, b"#!python\n" + code.encode())

    def _write_script(self, path: Path, content: bytes) -> None:
        if shebang := re.match(_SHEBANG, content):
            content = os.fsencode(shebang_for(str(self.python))) + content[shebang.end() :]
        path.write_bytes(content)
        path.chmod(0o755)


def _link_into(own: Path, other: Path) -> None:
    if not os.path.lexists(own):
        own.symlink_to(other)
    elif own.is_dir() and other.is_dir():
        for entry in other.iterdir():
            _link_into(own / entry.name, entry)
