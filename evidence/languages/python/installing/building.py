"""Building packages from their source, with no network, from what was fetched beforehand."""

import hashlib
import os
import shlex
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from .....core.records import Json
from .....core.tables import as_strings, as_table, json_table
from .....core.text import decode
from ....provenance import distribution_version
from ....source import toml_at
from ...installing import CannotInstall, Site, ToolFailed
from .interpreters import Interpreter
from .manager import needs_a_build
from .manifests import build_system, requirement_in
from .venv import Venv

SCRIPTS = Path(__file__).with_name("scripts")
_DEEPEST = 4  # builds that need a build

Supply = Callable[["Workshop", Sequence[str], Venv], None]


class Workshop:
    """A site, with a folder for what checks will not need."""

    def __init__(self, site: Site, python: Interpreter, supply: Supply) -> None:
        self.site = site
        self.python = python
        self.folder = site.folder / "work"
        self._supply = supply
        self._depth = 0
        self.folder.mkdir()
        shutil.copy(SCRIPTS / "backend.py", site.folder)  # a confined build does not see holdsup

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def new_venv(self) -> Venv:
        return Venv(self.new_folder(), self.python).create()

    def command(self, name: str, argv: Sequence[object]) -> str:
        """A program that starts these words, so that a failure has the tool's name."""
        program = self.new_folder() / name
        program.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, argv))} "$@"\n')
        program.chmod(0o700)
        return str(program)

    def equip(self, venv: Venv, requirements: Sequence[str], manifest: str) -> None:
        for text in requirements:
            if requirement_in(text, manifest).url:
                raise needs_a_build(manifest, f"`{requirement_in(text, manifest).name}`")
        if requirements:
            self._supply(self, requirements, venv)
        setuptools = distribution_version(venv.packages, "setuptools") or "99"
        is_old = int(setuptools.partition(".")[0]) < 71  # it asks for `wheel` only as it builds
        if is_old and not distribution_version(venv.packages, "wheel"):
            self._supply(self, ["wheel"], venv)

    def unpack(self, archive: Path) -> Path:
        """The top folder of a source distribution."""
        folder = self.new_folder()
        try:
            if zipfile.is_zipfile(archive):
                shutil.unpack_archive(archive, folder, "zip")
            else:
                _untar(archive, folder)
        except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
            raise CannotInstall(f"{archive.name} cannot be unpacked ({error})") from None
        inner = list(folder.iterdir())
        return inner[0] if len(inner) == 1 and inner[0].is_dir() else folder

    def wheel_from(self, source: Path) -> Path:
        """Build an unpacked source distribution."""
        name = name_of(source)
        if self._depth == _DEEPEST:
            raise CannotInstall(f"building `{name}` needs too many other builds. Name a wheel")
        settings = toml_at(source / "pyproject.toml")
        backend, requires = build_system(settings)
        venv, result = self.new_venv(), self.new_folder()

        def call(wanted: str) -> None:
            argv = backend_call(venv, self.site.folder, wanted, result, backend, settings)
            path = os.pathsep.join([str(venv.programs), *os.get_exec_path()])
            try:
                self.site.build(argv, source, {"PATH": path})
            except ToolFailed as error:
                raise CannotInstall(
                    f"`{name}` has no wheel for this machine, and its source does not build "
                    f"without the network ({error}). Name a version that has a wheel"
                ) from None

        self._depth += 1
        self.equip(venv, requires, name)
        call("requires")
        more = as_strings(json_table((result / "requires.json").read_bytes()).get("requires"))
        if more:
            venv = self.new_venv()
            self.equip(venv, [*requires, *more], name)
        self._depth -= 1
        call("wheel")
        return wheel_in(result, name)


def _untar(archive: Path, folder: Path) -> None:
    """Only plain files, and as our own. Debian's Python 3.11.2 has no filter for that."""
    with tarfile.open(archive) as files:
        for member in files:
            path = Path(os.path.normpath(folder / member.name))
            content = files.extractfile(member) if member.isfile() else None
            if content and path.is_relative_to(folder):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
                path.chmod(member.mode & 0o755 | 0o600)


def backend_call(
    venv: Venv, kept: Path, wanted: str, result: Path, backend: str, settings: Json
) -> list[str]:
    paths = as_strings(as_table(settings, "build-system").get("backend-path"))
    return [str(venv.python), "-I", str(kept / "backend.py"), wanted, str(result), backend, *paths]


def wheel_in(folder: Path, name: str) -> Path:
    for wheel in folder.glob("*.whl"):
        return wheel
    raise CannotInstall(f"the build of `{name}` made no wheel")


def name_of(source: Path) -> str:
    with suppress(OSError):
        for line in decode((source / "PKG-INFO").read_bytes()).splitlines():
            if line.startswith("Name:"):
                return line.removeprefix("Name:").strip()
    return "a package"


def short_digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
