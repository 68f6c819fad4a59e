"""The Python packages that a project declares."""

import ast
import configparser
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import cast

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ....core.tables import as_strings, as_table
from ...bulk import read_texts
from ...source import Source
from .parsing import parse

_LOCK = re.compile(r"(?:uv|poetry|pdm|Pipfile|pixi)\.lock|pylock.*\.toml")
_MANIFEST = re.compile(r"pyproject\.toml|setup\.(?:py|cfg)|Pipfile|.*requirements.*\.txt")
_MAY_NAME_PACKAGES = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|tox\.ini|environment[^/]*\.ya?ml"
    r"|[^/]*requirements[^/]*(?:/[^/]+)?\.(?:txt|in))$"
)
# What pip allows after a requirement: a comment, an option, or more on the next line.
_AFTER_THE_REQUIREMENT = re.compile(r"\s(?:#|--).*|\\\s*$")
_VARIABLE = re.compile(r"\$\{\w+\}")  # pip fills it in from the environment
_DEPENDENCY_TABLE = re.compile(r".*dependenc.*|.*_requires?|requires-python|sources")
# Where a module's name is no part of its package's.
_PACKAGES = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv",
    "crypto": "pycryptodome",
    "fitz": "pymupdf",
    "git": "gitpython",
    "mysqldb": "mysqlclient",
    "pil": "pillow",
    "pkg-resources": "setuptools",
    "rest-framework": "djangorestframework",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
}


def declared(source: Source) -> set[str]:
    """The canonical names of all that a manifest asks for, in whatever group."""
    paths = (path for path in source.paths if _MANIFEST.fullmatch(posixpath.basename(path)))
    entries = (entry for path in paths for entry in _entries(source, path))
    return {canonicalize_name(each.name) for each in _requirements(entries)}


def declares(source: Source, module: str) -> bool:
    """Whether a declared package is named as this module is: `yaml` comes from PyYAML."""
    name = canonicalize_name(module)
    return not declared(source).isdisjoint([name, f"py{name}"])


def required(source: Source, folder: str) -> list[str]:
    """Those that the package in this folder needs on every system."""
    settings = source.table(posixpath.join(folder, "pyproject.toml"))
    entries = [
        *as_strings(as_table(settings, "project").get("dependencies")),
        *as_table(settings, "tool", "poetry", "dependencies"),
        *source.text(posixpath.join(folder, "requirements.txt")).splitlines(),
    ]
    unconditional = (each.name for each in _requirements(entries) if each.marker is None)
    return [name for name in unconditional if name != "python"]


def specified(name: str, text: str) -> set[str]:
    """What one manifest asks for, with the versions, in whatever order and layout."""
    if name.endswith(".py"):
        return set(map(str, _requirements(_listed_in_script(text))))
    if name.endswith(".txt"):
        lines = (re.sub(r"(?:^|\s)#.*", "", line).strip() for line in text.splitlines())
        return set(map(normal, filter(None, lines)))
    try:
        settings = _settings(text) if name.endswith(".cfg") else tomllib.loads(text)
    except (ValueError, configparser.Error):
        return {text}
    return set(_wanted(settings, is_wanted=name == "Pipfile"))


def entries_for_packages(source: Source, path: str) -> Iterable[str]:
    """The parts of a manifest that may each give the name or the path of what it needs."""
    if not path.endswith((".toml", "Pipfile")):
        return [re.sub(r"^\w+\s*=\s", "", entry) for entry in _entries(source, path)]
    return _dependencies_in(source.table(path), is_wanted=path.endswith("Pipfile"))


def _dependencies_in(value: object, *, is_wanted: bool) -> Iterator[str]:
    if is_wanted and isinstance(value, str):
        yield value
    for item in cast("list[object]", value) if isinstance(value, list) else ():
        yield from _dependencies_in(item, is_wanted=is_wanted)
    for key, inner in as_table(value).items():
        if is_wanted and key == "path":
            yield f"./{inner}"
        elif is_wanted and not as_strings(inner):  # the key of a list of strings names a group
            yield key
        is_inner_wanted = is_wanted or key == "requires" or bool(_DEPENDENCY_TABLE.fullmatch(key))
        if key != "include-group":
            yield from _dependencies_in(inner, is_wanted=is_inner_wanted)


def _settings(text: str) -> dict[str, dict[str, list[str]]]:
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return {
        section: {key: value.strip().splitlines() for key, value in parser.items(section)}
        for section in parser.sections()
    }


def _wanted(value: object, key: str = "", *, is_wanted: bool) -> Iterator[str]:
    """Every tool has a table of its own for dependencies, and names it so."""
    if is_wanted and isinstance(value, list):
        yield from (normal(str(item)) for item in cast("list[object]", value))
    elif is_wanted and not isinstance(value, dict):
        yield f"{key} {value}"
    for name, inner in as_table(value).items():
        is_inner_wanted = is_wanted or bool(_DEPENDENCY_TABLE.fullmatch(name))
        yield from _wanted(inner, f"{key}.{name}", is_wanted=is_inner_wanted)


def normal(entry: str) -> str:
    """A requirement in one spelling. Any other text stays as it is."""
    for requirement in _requirements([entry]):
        requirement.name = canonicalize_name(requirement.name)
        return str(requirement)
    return entry


def is_pinned(entry: str, pins: str) -> bool:
    """Whether a compiled list has a version that meets a plain requirement."""
    wanted = next(_requirements([entry]), None)
    if wanted is None or wanted.extras or wanted.url:
        return False
    name = canonicalize_name(wanted.name)
    found = (
        each for each in _requirements(pins.splitlines()) if canonicalize_name(each.name) == name
    )
    versions = (pin.version for each in found for pin in each.specifier if "*" not in pin.version)
    return any(wanted.specifier.contains(version, prereleases=True) for version in versions)


class Mentions:
    """Any word that could be a module's package counts, since a doubt must keep us silent."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def in_manifest(self, module: str) -> bool:
        return bool(_spelling(module).search(self._manifests))

    def in_lock_file(self, module: str) -> bool:
        locks = [path for path in self._source.paths if _LOCK.fullmatch(posixpath.basename(path))]
        return any(map(_spelling(module).search, read_texts(self._source, locks).values()))

    @cached_property
    def _manifests(self) -> str:
        paths = list(filter(_MAY_NAME_PACKAGES.search, self._source.paths))
        return "\n".join(read_texts(self._source, paths).values())


def _spelling(module: str) -> re.Pattern[str]:
    name = canonicalize_name(module.strip("_"))
    package = _PACKAGES.get(name, name).replace("-", "[-_.]?")
    return re.compile(rf"(?<![a-z0-9])(?:py)?{package}(?:py|io)?(?![a-z])", re.IGNORECASE)


def _requirements(entries: Iterable[str]) -> Iterator[Requirement]:
    for entry in entries:
        text = _VARIABLE.sub("0", _AFTER_THE_REQUIREMENT.sub("", entry))
        try:
            yield Requirement(text.strip())
        except InvalidRequirement:  # a comment, an option, a path, or another setting
            continue


def _entries(source: Source, path: str) -> Iterable[str]:
    """The parts of a manifest that may each be one requirement."""
    if path.endswith((".toml", "Pipfile")):
        return _keys_and_items(source.table(path))
    if not path.endswith(".py"):
        return source.text(path).splitlines()
    return _listed_in_script(source.text(path))


def _listed_in_script(text: str) -> Iterator[str]:
    """setuptools takes a list of strings, or one string with a requirement on each line."""
    tree = parse(text)
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                constants = [item.value for item in items if isinstance(item, ast.Constant)]
                yield from as_strings(constants)
            case ast.Constant(str(lines)) if "\n" in lines:
                yield from lines.splitlines()
            case _:
                continue


def _keys_and_items(value: object) -> Iterator[str]:
    """Poetry and Pipenv make each package a key, and the others an item of a list."""
    yield from as_strings(value)
    for key, inner in as_table(value).items():
        yield key
        yield from _keys_and_items(inner)
