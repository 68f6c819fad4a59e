"""What one package of the source declares, read without running any of it."""

import configparser
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from .....core.records import Json
from .....core.tables import as_list, as_strings, as_table
from .....core.text import one_line
from ....source import Source, inside
from ...installing import CannotInstall
from .setup_script import arguments_of_setup

MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
LEGACY_BACKEND = "setuptools.build_meta:__legacy__"


@dataclass
class Package:
    folder: str
    manifest: str
    name: str = ""  # empty where the folder only lists what it needs
    requires: list[str] = field(default_factory=list[str])
    extras: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    groups: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    is_computed: bool = False  # whether only its build can tell what it requires
    is_optional: bool = False  # whether the project is also meant to work without installing it
    backend: str | None = None
    build_requires: list[str] = field(default_factory=list[str])
    settings: Json = field(default_factory=dict[str, Any])  # its pyproject.toml


def requirement_in(text: str, manifest: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        said = one_line(text, 80)
        raise CannotInstall(f"{manifest} has `{said}`, which is no requirement. Fix it") from None


def settings_in(source: Source, path: str) -> Json:
    """A broken file must not pass for one that declares nothing."""
    if table := source.table(path):
        return table
    try:
        return tomllib.loads(source.text(path))
    except ValueError as error:
        raise CannotInstall(f"{path} is not valid TOML ({error}). Fix it") from None


def package_in(source: Source, folder: str) -> Package:
    manifest = inside(folder, "pyproject.toml")
    settings = settings_in(source, manifest)
    package = Package(folder, manifest, settings=settings)
    project = as_table(settings, "project")
    dynamic = as_strings(project.get("dynamic"))
    if not project or "dependencies" in dynamic or "optional-dependencies" in dynamic:
        _read_setup_cfg(source, package)
        _read_setup_py(source, package)
    if project:
        _read_project(source, package)
    package.name = package.name or str(as_table(settings, "tool", "poetry").get("name", ""))
    groups = as_table(settings, "dependency-groups")
    package.groups = {canonicalize_name(name): list(_group(groups, name)) for name in groups}
    package.extras = {canonicalize_name(name): each for name, each in package.extras.items()}
    uses_setuptools = _is_a_setup_script(source, folder) or as_table(settings, "tool", "setuptools")
    if "build-system" in settings or uses_setuptools or package.manifest.endswith(".cfg"):
        package.backend, requires = build_system(settings)
        package.build_requires += requires
    return package


def build_system(settings: Json) -> tuple[str, list[str]]:
    system = as_table(settings, "build-system")
    requires = as_strings(system.get("requires", ["setuptools"]))
    return str(system.get("build-backend", LEGACY_BACKEND)), requires


def _read_project(source: Source, package: Package) -> None:
    project = as_table(package.settings, "project")
    files = as_table(package.settings, "tool", "setuptools", "dynamic")
    package.name = str(project.get("name", ""))
    if "dependencies" not in as_strings(project.get("dynamic")):
        package.manifest = inside(package.folder, "pyproject.toml")
        package.requires, package.is_computed = as_strings(project.get("dependencies")), False
    elif listed := as_table(files, "dependencies").get("file"):
        package.requires = _lines_in(source, package.folder, as_list(listed))
    elif not package.requires:
        package.is_computed = True
    for name, entry in as_table(files, "optional-dependencies").items():
        package.extras[name] = _lines_in(
            source, package.folder, as_list(as_table(entry).get("file"))
        )
    for name, entries in as_table(project, "optional-dependencies").items():
        package.extras[name] = as_strings(entries)


def _group(groups: Json, name: str, around: Sequence[str] = ()) -> Iterator[str]:
    for key, entries in groups.items():
        if canonicalize_name(key) != canonicalize_name(name) or key in around:
            continue
        for entry in as_list(entries):
            if isinstance(entry, str):
                yield entry
            elif included := as_table(entry).get("include-group"):
                yield from _group(groups, str(included), (*around, key))


def _read_setup_cfg(source: Source, package: Package) -> None:
    path = inside(package.folder, "setup.cfg")
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(source.text(path))
    except configparser.Error:
        raise CannotInstall(f"{path} cannot be read as an INI file. Fix it") from None

    def listed(section: str, key: str) -> list[str]:
        value = parser.get(section, key, fallback="").strip()
        if value.startswith("file:"):
            return _lines_in(source, package.folder, value.removeprefix("file:").split(","))
        return _lines(value)

    package.name = parser.get("metadata", "name", fallback="")
    package.requires = listed("options", "install_requires")
    package.build_requires = listed("options", "setup_requires")
    if parser.has_section("options.extras_require"):
        for name in parser.options("options.extras_require"):
            package.extras[name] = listed("options.extras_require", name)
    if package.name:
        package.manifest = path


def _is_a_setup_script(source: Source, folder: str) -> bool:
    """An application may have a setup.py that does something else."""
    return bool(re.search("setuptools|distutils|skbuild", source.text(inside(folder, "setup.py"))))


def _read_setup_py(source: Source, package: Package) -> None:
    path = inside(package.folder, "setup.py")
    if not _is_a_setup_script(source, package.folder):
        return
    given = arguments_of_setup(source.text(path))
    if given is None:
        package.is_computed = not package.requires
        package.manifest = path
        return
    if "install_requires" in given or not package.name:
        package.manifest = path
    package.name = str(given.get("name") or package.name)
    package.is_computed = given.get("install_requires", ()) is None
    package.requires = _listed(given.get("install_requires")) or package.requires
    package.build_requires += _listed(given.get("setup_requires"))
    for name, entries in as_table(given.get("extras_require")).items():
        extra, _, marker = str(name).partition(":")
        marked = [f"{each}; {marker}" if marker else each for each in _listed(entries)]
        (package.extras.setdefault(extra, []) if extra else package.requires).extend(marked)
    if tests := _listed(given.get("tests_require")):
        package.extras.setdefault("test", []).extend(tests)


def _listed(value: object) -> list[str]:
    return _lines(value) if isinstance(value, str) else as_strings(value)


def _lines_in(source: Source, folder: str, names: Sequence[str]) -> list[str]:
    return _lines("\n".join(source.text(inside(folder, str(name).strip())) for name in names))


def _lines(text: str) -> list[str]:
    lines = (re.sub(r"(?:^|\s)#.*", "", line).strip() for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("-")]
