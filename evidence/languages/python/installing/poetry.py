"""Poetry downloads what poetry.lock names, under a guard that keeps it from building."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name

from .....core.records import Json
from .....core.tables import as_list, as_table, only_keys
from ....provenance import distribution_version
from ....source import Source, inside, is_outside, toml_at
from ...installing import CannotInstall, Machine, ToolFailed, outside_the_project
from .building import SCRIPTS, Workshop
from .choice import extras_for_checks, is_for_checks
from .interpreters import Interpreter, base_of, inspect
from .lists import name_in
from .locks import locked_in, out_of_date
from .manager import Manager, find_tool, needs_a_build, not_installed, not_pinned
from .manifests import Package, package_in, settings_in
from .pip import Download
from .venv import Venv

BACKEND = "poetry.core.masonry.api"
_OF_THE_PROJECT = "name version requires-python dependencies optional-dependencies dynamic".split()
_OF_POETRY = """name version description authors package-mode dependencies dev-dependencies group
    extras source""".split()
_OF_THE_INDEX = ("repositories", "http-basic", "certificates")
_INTERPRETER = rb"""#!(?:/bin/sh\n'''exec' ['"]?)? ?(/[^\n'"]*/python[\d.]*)['"]?[ \n]"""


def is_for_poetry(source: Source, folder: str) -> bool:
    manifest = inside(folder, "pyproject.toml")
    settings = as_table(source.table(manifest), "tool", "poetry")
    declares = any(key in settings for key in ("dependencies", "group", "source"))
    return declares or (inside(folder, "poetry.lock") in source and manifest in source)


class Poetry(Manager):
    tool = "poetry"

    def __init__(self, source: Source, folder: str, machine: Machine) -> None:
        self.folder = folder
        self.manifest = inside(folder, "pyproject.toml")
        self._source = source
        self._machine = machine
        self._lock = inside(folder, "poetry.lock")
        self._top = package_in(source, folder)
        self._settings = as_table(self._top.settings, "tool", "poetry")
        self._packages = [self._top]
        is_locked = self._lock in source
        self.files = [self._lock] if is_locked else []
        for package in self._packages:  # it grows
            for path in self._paths(package):
                if path in source:
                    self.files.append(path)
                elif all(path != each.folder for each in self._packages):
                    self._packages.append(package_in(source, path))
        self.own = self._packages[0 if self._settings.get("package-mode", True) else 1 :]
        # Poetry 1 only warns where an application has no package of the project's name.
        name = name_in(self._top.name).replace("-", "_")
        places = [inside(folder, each) for each in (name, f"src/{name}")]
        has_code = any(source.has_folder(each) or f"{each}.py" in source for each in places)
        self._top.is_optional = not has_code and "packages" not in self._settings
        for package in self.own:
            if package is self._top or not package.backend or "poetry" in package.backend:
                package.backend = BACKEND  # as `poetry install` does, whatever is named
        self.notes = [] if is_locked else [not_pinned(self.manifest)]

    def declared(self) -> object:
        return [[_for_poetry(each) for each in self._packages], self._selection()]

    def version(self, python: Interpreter) -> str:
        return distribution_version(self._home[1], "poetry") or ""

    def builds_itself(self, package: Package) -> bool:
        has_script = "build" in as_table(package.settings, "tool", "poetry")
        return package.backend == BACKEND and not has_script

    def lend_backend(self, folder: Path) -> None:
        """A copy may not see the environment that Poetry is installed in."""
        python, packages = self._home
        venv = Venv(folder, inspect(python, self._machine) or _no_python(python)).create()
        shutil.copytree(packages / "poetry/core", venv.packages / "poetry/core")

    def install(self, workshop: Workshop, venv: Venv) -> None:
        for each in locked_in(settings_in(self._source, self._lock)):
            origin = as_table(each, "source")
            if origin.get("type") == "git":
                raise needs_a_build(self._lock, f"`{each['name']}`")
        self._write_manifests(workshop.site.tree)
        caught, empty = workshop.new_folder(), workshop.new_venv()
        python, packages = self._home
        # Without `site`, no `.pth` file runs, as that of the live project might.
        start = (
            [base_of(python), "-I", "-S"] if packages.name == "site-packages" else [python, "-I"]
        )
        poetry = workshop.command(
            "poetry", [*start, SCRIPTS / "guard.py", "poetry", packages, caught]
        )
        arguments = "install --no-root --no-directory --no-plugins --no-interaction --no-ansi"
        variables = {
            **_variables_from(self._own_settings()),
            "VIRTUAL_ENV": str(empty.folder),
            "PATH": os.pathsep.join([str(empty.programs), self._machine.variables["PATH"]]),
            "CONDA_DEFAULT_ENV": None,
            "POETRY_VIRTUALENVS_PATH": str(workshop.new_folder()),
            "POETRY_EXPERIMENTAL_SYSTEM_GIT_CLIENT": "true",  # so that the guard sees it
            "POETRY_SYSTEM_GIT_CLIENT": "true",
            "POETRY_INSTALLER_MODERN_INSTALLATION": "true",
        }
        argv = [poetry, *arguments.split(), *self._selection()]
        try:
            workshop.site.fetch(argv, workshop.site.tree / self.folder, variables)
        except ToolFailed as error:
            raise self._plainer(error) from None
        for archive in sorted(caught.iterdir()):
            is_wheel = archive.suffix == ".whl"
            venv.add(archive if is_wheel else workshop.wheel_from(workshop.unpack(archive)))

    def supply(self, workshop: Workshop, requirements: Sequence[str], venv: Venv) -> None:
        """Poetry has no command for this, so pip asks the project's sources."""
        sources = [as_table(each) for each in as_list(self._settings.get("source"))]
        usable = [each for each in sources if "url" in each and each.get("priority") != "explicit"]
        options = [f"--extra-index-url {''.join(str(each['url']).split())}" for each in usable]
        has_pypi = any(str(each.get("name")).lower() == "pypi" for each in sources)
        if usable and not has_pypi and usable[0].get("priority") in (None, "primary", "default"):
            options[0] = options[0].replace("--extra-", "--")
        download = Download(self._source, self.folder, self._machine, self.manifest)
        for wheel in download.wheels(workshop, requirements, options):
            venv.add(wheel)

    @cached_property
    def _home(self) -> tuple[Path, Path]:
        """The Python that Poetry runs on, and the folder of packages that holds it."""
        program = find_tool("poetry", self._source, self.folder, self._machine)
        if program is None:
            raise not_installed("Poetry", self.manifest)
        for python in _pythons_of(program, self._machine):
            prefixes = (
                python.parent.parent,
                python.parent.parent / "local",
                Path.home() / ".local",
            )
            for prefix in prefixes:
                for package in prefix.glob("lib/python3*/*-packages/poetry/installation"):
                    return python, package.parent.parent
        raise CannotInstall(
            f"--clean cannot tell which Python runs {program}. Install it with pipx"
        )

    def _write_manifests(self, tree: Path) -> None:
        import tomlkit

        for package in self._packages:
            (tree / package.folder).mkdir(parents=True, exist_ok=True)
            text = tomlkit.dumps(_for_poetry(package))  # pyright: ignore[reportUnknownMemberType]
            (tree / package.folder / "pyproject.toml").write_text(text)
        if self._lock in self._source:
            (tree / self._lock).write_text(self._source.text(self._lock))  # without a BOM

    def _own_settings(self) -> Json:
        path = inside(self.folder, "poetry.toml")
        settings = settings_in(self._source, path)
        if path not in self._source:
            settings = toml_at(self._machine.root / path)
        return only_keys(settings, _OF_THE_INDEX)

    def _selection(self) -> list[str]:
        """Besides all groups that are not optional."""
        extras = [*as_table(self._settings, "extras"), *self._top.extras]
        groups = as_table(self._settings, "group")
        optional = [name for name in groups if as_table(groups, name).get("optional")]
        return [
            *(f"--extras={name}" for name in extras_for_checks(extras, self._source, self.folder)),
            *(f"--with={name}" for name in optional if is_for_checks(name)),
        ]

    def _paths(self, package: Package) -> Iterator[str]:
        places = [entry.get("path") for _, entry in _dependencies(package)]
        places += re.findall(r"@ *(?:file://)?([./][^\s;]*)", "\n".join(package.requires))
        for place in map(str, filter(None, places)):
            path = inside(package.folder, place)
            if Path(path).is_relative_to(self._machine.root):
                raise CannotInstall(f"{package.manifest} names {place}. Make that path relative")
            if is_outside(path):
                raise outside_the_project(package.manifest, place)
            yield path

    def _plainer(self, error: ToolFailed) -> CannotInstall:
        if re.search("changed significantly|not consistent with|is not up to date", error.output):
            locked = {name_in(each["name"]) for each in locked_in(self._source.table(self._lock))}
            listed = [*self._top.requires, *(e for g in self._top.groups.values() for e in g)]
            listed += (name for name, _ in _dependencies(self._top))
            for name in sorted(set(map(name_in, listed)) - locked - {"python"}):
                return out_of_date(f"`{name}` is in {self.manifest}, but not in", self._lock)
            return out_of_date(f"{self.manifest} has changed, and does not match", self._lock)
        if "starts no build" in error.output:
            return CannotInstall(
                f"Poetry would have to build a package to learn what {self.manifest} needs, and "
                "--clean runs no package's code as it fetches. Commit a poetry.lock"
            )
        if "All attempts to connect" in error.output and "could not reach" not in str(error):
            return CannotInstall(
                "poetry could not reach the package registry. Try again when it is up"
            )
        return error


def _dependencies(package: Package) -> Iterator[tuple[str, Json]]:
    settings = as_table(package.settings, "tool", "poetry")
    tables = [settings.get("dependencies"), settings.get("dev-dependencies")]
    tables += (as_table(each).get("dependencies") for each in as_table(settings, "group").values())
    for table in map(as_table, tables):
        for name, entries in table.items():
            yield from ((canonicalize_name(name), as_table(each)) for each in as_list(entries))


def _for_poetry(package: Package) -> Json:
    """What the lock file is a hash of, and no plug-in, script or file."""
    project, own = (as_table(package.settings, *keys) for keys in (["project"], ["tool", "poetry"]))
    settings: Json = {"tool": {"poetry": only_keys(own, _OF_POETRY)}}
    if project:
        settings["project"] = only_keys(project, _OF_THE_PROJECT)
        if "version" not in project:
            settings["tool"]["poetry"].setdefault("version", "0")
    elif not own:
        settings["project"] = {
            "name": package.name,
            "version": "0",
            "dependencies": package.requires,
        }
    if "dependency-groups" in package.settings:
        settings["dependency-groups"] = package.settings["dependency-groups"]
    return settings


def _variables_from(settings: Json, start: str = "POETRY") -> dict[str, str]:
    """So that no password is written to disk."""
    variables: dict[str, str] = {}
    for key, value in settings.items():
        name = re.sub(r"\W", "_", f"{start}_{key}").upper()
        if isinstance(value, dict):
            variables |= _variables_from(as_table(value), name)
        elif name not in os.environ:
            variables[name] = str(value).lower() if isinstance(value, bool) else str(value)
    return variables


def _pythons_of(program: Path, machine: Machine) -> Iterator[Path]:
    with program.open("rb") as file:
        named = re.match(_INTERPRETER, file.read(1000))
    if named:
        yield Path(os.fsdecode(named[1]))
    yield program.resolve().with_name("python")
    if python := inspect(program.with_name("python3"), machine):  # both are a manager's shims
        yield python.path


def _no_python(python: Path) -> Interpreter:
    raise CannotInstall(f"Poetry runs on {python}, which does not start. Install Poetry again")
