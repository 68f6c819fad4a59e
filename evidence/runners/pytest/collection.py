"""Which of the packages below its folder a run of pytest collects."""

from __future__ import annotations

import configparser
import fnmatch
import posixpath
import shlex
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ....core.commands import read_command
from ....core.records import Json
from ....core.tables import as_strings, as_table
from ...globs import fits
from ...source import Source, folders_above, inside, is_under
from ..shared import python

if TYPE_CHECKING:
    from ...detection.package import Package

# In the order in which pytest looks at them, each with its section.
_SETTINGS = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
_NOT_ENTERED = "*.egg .* _darcs build CVS dist node_modules venv {arch}".split()


def settings_in(source: Source, folder: str) -> Json | None:
    """None where the folder has none."""
    for name, section in _SETTINGS.items():
        path = inside(folder, name)
        found = _section(source, path, section) if "pytest" in source.text(path) else None
        if found is not None or ("pytest" in name and path in source):
            return found or {}
    return None


def _section(source: Source, path: str, section: str) -> Json | None:
    if path.endswith(".toml"):
        table = as_table(source.table(path), *section.split("."))
        return as_table(table.get("ini_options", table)) if table else None
    parser = configparser.RawConfigParser(strict=False)
    with suppress(configparser.Error):
        parser.read_string(source.text(path))
        return dict(parser.items(section))
    return None


def _words(settings: Json, key: str) -> list[str]:
    value = settings.get(key)
    with suppress(ValueError):
        return shlex.split(value) if isinstance(value, str) else as_strings(value)
    return []


def options_in(source: Source, folder: str) -> list[str]:
    return _words(settings_in(source, folder) or {}, "addopts")


def collects(arguments: Sequence[str], folder: str, package: Package) -> bool:
    """Whether pytest, run so in the folder, goes through each test module of the package."""
    source = package.source
    settings = settings_in(source, folder) or {}
    [step] = read_command(shlex.join(["pytest", *_words(settings, "addopts"), *arguments])).steps
    if step.flags & {"-c", "--config-file", "--pyargs"} or any("$" in each for each in arguments):
        return False
    starts = [
        inside(folder, each) for each in step.operands or _words(settings, "testpaths") or "."
    ]
    ignoring = step.values_of("--ignore", "--ignore-glob", "--deselect")
    ignored = [inside(folder, each) for each in ignoring]
    not_entered = _words(settings, "norecursedirs") or _NOT_ENTERED

    def is_collected(path: str) -> bool:
        way = [path, *(each or "." for each in folders_above(path))]
        if any(fnmatch.fnmatch(each, glob) for each in way for glob in ignored):
            return False
        for each in way:
            if any(fits(each, glob) for glob in starts):
                return True
            if any(fnmatch.fnmatch(f"/{each}", f"*/{glob.strip('/')}") for glob in not_entered):
                return False
        return False

    conftests = (source.text(inside(each, "conftest.py")) for each in folders_above(package.folder))
    if any("collect_ignore" in text or "ignore_collect" in text for text in conftests):
        return False
    modules = [inside(package.folder, path) for path in python.test_modules(package)]
    return bool(modules) and all(map(is_collected, modules))


def best_run_apart(package: Package) -> list[str]:
    """The packages below that a bare run would collect, and would not run as they are meant to."""
    if not package.nested_folders or _names_test_paths(package):
        return []
    return _unfit_members(package)


def is_meant_for_members(package: Package) -> bool:
    """Whether its `testpaths` lead to packages below, which can all run together."""
    if not package.nested_folders or not _names_test_paths(package):
        return False
    members = map(package.at, package.nested_folders)
    reaches_one = any(collects((), package.folder, member) for member in members)
    return reaches_one and not _unfit_members(package)


def _names_test_paths(package: Package) -> bool:
    return "testpaths" in (settings_in(package.source, package.folder) or {})


def _unfit_members(package: Package) -> list[str]:
    seen = _module_names(package)
    apart: list[str] = []
    for member in map(package.at, sorted(package.nested_folders)):
        if any(is_under(member.folder, each) for each in apart):
            continue
        if not collects((), package.folder, member):
            continue
        names = _module_names(member)
        has_own_settings = settings_in(member.source, member.folder) is not None
        if has_own_settings or names & seen or python.venv_of(member) != python.venv_of(package):
            apart.append(member.folder)
        else:
            seen |= names
    return apart


def _module_names(package: Package) -> set[str]:
    """pytest cannot import two test modules, or two packages of tests, that have one name."""
    names: set[str] = set()
    for path in python.test_modules(package):
        while "/" in path and package.has(f"{posixpath.dirname(path)}/__init__.py"):
            path = posixpath.dirname(path)
        names.add(posixpath.basename(path))
    return names
