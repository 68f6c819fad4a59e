"""pip downloads the wheels. It never installs, so no fetched `.pth` file runs beside it."""

import hashlib
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .....core.redact import redact
from .....core.text import decode, listing, one_line
from ....source import Source, inside
from ...installing import CannotInstall, Machine, ToolFailed
from .building import SCRIPTS, Workshop, name_of
from .interpreters import Interpreter
from .lists import Lists, name_in
from .manager import (
    Manager,
    NotInRegistry,
    is_source,
    live_program_folders,
    needs_a_build,
    not_pinned,
)
from .venv import Venv

# pip takes an index that does not answer for one that lacks the package.
_UNANSWERED = r"Could not fetch URL (\S+): (?!404|403)(.*)"
_UNSET = ("PIP_PYTHON", "PIP_REQUIREMENT", "PIP_EDITABLE", "PIP_NO_DEPS", "PIP_NO_BINARY")


class Pip(Manager):
    tool = "pip"

    def __init__(self, source: Source, folder: str, machine: Machine) -> None:
        self.folder = folder
        self.lists = lists = Lists(source, folder, machine.root)
        self.own = list(lists.packages.values())
        self.files = lists.archives
        main = inside(folder, "requirements.txt")
        others = [lists.top.manifest] if lists.top.name else lists.paths
        self.manifest = main if main in lists.paths or not others else others[0]
        pinned = {name_in(each) for each in lists.requirements + lists.constraints if "==" in each}
        is_pinned = pinned.issuperset(map(name_in, lists.requirements))
        self.notes = [] if is_pinned else [not_pinned(self.manifest)]
        self._download = Download(source, folder, machine, self.manifest)
        for package in self.own:
            text = source.text(package.manifest)
            if package.is_computed and not (lists.paths and "requirements" in text):
                raise CannotInstall(
                    f"{package.manifest} computes its dependencies, so --clean cannot learn them "
                    "without running the project's code. List them in pyproject.toml"
                )

    def declared(self) -> object:
        lists = self.lists
        return [sorted(set(lists.requirements)), lists.constraints, lists.options, lists.links]

    def version(self, python: Interpreter) -> str | None:
        is_needed = self.lists.requirements or self.files or any(p.backend for p in self.own)
        return self._download.find_pip(python)[1] if is_needed else None

    def install(self, workshop: Workshop, venv: Venv) -> None:
        lists = self.lists
        own = {name_in(package.name) for package in self.own}
        wanted = [each for each in dict.fromkeys(lists.requirements) if name_in(each) not in own]
        wanted += [(workshop.site.tree / path).as_uri() for path in lists.wheels]
        # Once one requirement has a hash, pip wants one for all.
        hashed = [each for each in wanted if " --hash=" in each]
        rest = [each for each in wanted if each not in hashed]
        options = self._options(workshop)
        wheels = self._download.wheels(workshop, hashed, options)
        pins = ["==".join(wheel.name.split("-")[:2]) for wheel in wheels]
        wheels += self._download.wheels(workshop, rest, options, [*lists.constraints, *pins])
        for name, wheel in {name_in_file(wheel): wheel for wheel in reversed(wheels)}.items():
            if name not in own:
                venv.add(wheel)

    def supply(self, workshop: Workshop, requirements: Sequence[str], venv: Venv) -> None:
        for wheel in self._download.wheels(workshop, requirements, self._options(workshop)):
            venv.add(wheel)

    def _options(self, workshop: Workshop) -> list[str]:
        links = (f"-f {(workshop.site.tree / each).as_uri()}" for each in self.lists.links)
        return [*self.lists.options, *links]


class Download:
    def __init__(self, source: Source, folder: str, machine: Machine, manifest: str) -> None:
        self._source = source
        self._folder = folder
        self._machine = machine
        self._manifest = manifest

    def find_pip(self, python: Interpreter) -> tuple[Path, str]:
        """Its package or its wheel, and its version. Any pip will do that runs on this Python."""
        for place in self._pips(python):
            if found := re.match(r"pip-([\d.]*\d)", place.name):
                if place.suffix == ".whl":
                    return place, found[1]
                package = place.with_name("pip")
                if not is_source(package / "__init__.py", self._source, self._machine):
                    return package, found[1]
        raise CannotInstall(
            f"--clean needs pip for {self._manifest}, and {python.path} has none. Install it "
            "(on Debian, the package python3-pip)"
        )

    def _pips(self, python: Interpreter) -> Iterator[Path]:
        installed = f"lib/{python.library}/site-packages/pip-*.dist-info"
        yield from python.prefix.glob(installed)
        yield from python.prefix.glob("lib/python3/dist-packages/pip-*-info")
        yield from python.prefix.glob(f"lib*/{python.library}/ensurepip/_bundled/pip-*.whl")
        yield from python.prefix.glob("share/python-wheels/pip-*.whl")
        others = [each.parent for each in live_program_folders(self._folder, self._machine)]
        for pattern in (installed, "lib/python3*/site-packages/pip-*.dist-info"):
            for prefix in (*others, Path(sys.prefix), Path(sys.base_prefix)):
                yield from prefix.glob(pattern)

    def wheels(
        self,
        workshop: Workshop,
        requirements: Sequence[str],
        options: Sequence[str],
        constraints: Sequence[str] = (),
    ) -> list[Path]:
        """pip is stopped where it would build. That package is built offline, and pip goes on."""
        if not requirements:
            return []
        folder = workshop.new_folder()
        pip = self._guarded(workshop, folder)
        (folder / "constraints.txt").write_text("\n".join(constraints))
        built: dict[Path, str] = {}  # with its SHA-256
        while True:
            links = (f'<a href="{w.as_uri()}#sha256={built[w]}">{w.name}</a>' for w in built)
            (folder / "built.html").write_text("<!DOCTYPE html>" + "".join(links))
            lines = [*options, *(_allowing(each, built) for each in requirements)]
            lines += [f"-f {(folder / 'built.html').as_uri()}"] if built else []
            (folder / "requirements.txt").write_text("\n".join(lines))
            self._run(workshop, pip, folder)
            if not (folder / "source").exists():
                return sorted((folder / "wheels").glob("*.whl"))
            source = (folder / "source").rename(workshop.new_folder() / "source")
            wheel = workshop.wheel_from(source)
            if wheel.name in (each.name for each in built):
                raise needs_a_build(self._manifest, f"`{name_of(source)}`")
            built[wheel] = hashlib.sha256(wheel.read_bytes()).hexdigest()

    def _guarded(self, workshop: Workshop, folder: Path) -> str:
        venv = workshop.new_venv()
        home, _ = self.find_pip(workshop.python)
        if home.is_dir():  # without the packages beside it
            link = workshop.new_folder() / "pip"
            link.symlink_to(home)
            home = link.parent
        for programs in live_program_folders(self._folder, self._machine):
            settings = programs.with_name("pip.conf")  # the user's own, for one environment
            if settings.is_file() and not is_source(settings, self._source, self._machine):
                shutil.copy(settings, venv.folder)
                break
        return workshop.command(
            "pip", [venv.python, "-I", SCRIPTS / "guard.py", "pip", home, folder]
        )

    def _run(self, workshop: Workshop, pip: str, folder: Path) -> None:
        arguments = shlex.split(
            "download -r requirements.txt -c constraints.txt --dest wheels --log log --retries 1"
            " --no-build-isolation --no-input --progress-bar off --disable-pip-version-check"
        )
        (folder / "log").unlink(missing_ok=True)
        try:
            workshop.site.fetch([pip, *arguments], folder, dict.fromkeys(_UNSET))
        except ToolFailed as error:
            raise self._plainer(error, folder) from None

    def _plainer(self, error: ToolFailed, folder: Path) -> CannotInstall:
        log = ""
        with suppress(OSError):
            log = decode((folder / "log").read_bytes())
        unanswered = [each for each in re.findall(_UNANSWERED, log) if each[0].startswith("http")]
        if unanswered and "could not reach" not in str(error):
            why = one_line(redact(unanswered[0][1]), 200)
            return CannotInstall(
                f"pip could not reach the package registry ({why}). Try again when it is up"
            )
        lacking = re.findall(r"No matching distribution found for (.+)", error.output)
        if lacking and not unanswered:
            return NotInRegistry(
                f"pip found no {listing([f'`{each.strip()}`' for each in lacking])} in the package "
                f"registry. Check {self._manifest} and your index settings"
            )
        if re.search(r"Cannot find command '(?:git|hg|svn|bzr)'|starts no build", error.output):
            return needs_a_build("a dependency", "a package")
        return error


def name_in_file(wheel: Path) -> str:
    return name_in(wheel.name.partition("-")[0])


def _allowing(requirement: str, built: dict[Path, str]) -> str:
    """pip had checked the hash of the source that a wheel was built from."""
    own = (digest for wheel, digest in built.items() if name_in_file(wheel) == name_in(requirement))
    more = [f"--hash=sha256:{digest}" for digest in own if " --hash=" in requirement]
    return " ".join([requirement, *more])
