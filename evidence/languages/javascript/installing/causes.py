"""Which package a red check has in the live environment, and lacks under `--clean`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from .....core.records import Json
from .....core.tables import json_table
from ...lending import lender_of
from .declared import Declarations, wanted_by

_NAME = r"((?:@[\w.-]+/)?\w[\w.-]*)"
_MISSING_PACKAGE = (
    rf"""(?:Cannot find (?:module|package)|Could not resolve|Can't resolve) ["']{_NAME}""",
    rf"""Failed to (?:resolve import|load url) ["']?{_NAME}""",
    rf"""(?:find a declaration file for module|MISSING DEPENDENCY.*dependency) ["']{_NAME}""",
    rf"request to \S+?/{_NAME} failed: cache mode is 'only-if-cached'",
)
_MISSING_PROGRAM = r"""([\w.-]+): (?:command )?not found|Command "([\w.-]+)" not found"""
_MOST_FILES = 20
_IMPORT = rf"""\b(?:from|import|require)\W{{1,3}}(?<=["']){_NAME}"""


def cause_of(output: str, declared: Declarations, root: Path, tree: Path) -> str | None:
    checkouts = [each for each in (root, lender_of(root)) if each]
    members = list(dict.fromkeys([*declared.manifests, declared.folder]))
    live = [each / member for each in checkouts for member in members]
    kept = [tree / member for member in members]
    wanted = {name for each in declared.manifests.values() for name in wanted_by(each)}
    for name in (name for each in _MISSING_PACKAGE for name in re.findall(each, output)):
        types = "@types/" + name.removeprefix("@").replace("/", "__")
        if _manifest(types, live) and not _manifest(types, kept) and name in wanted:
            return f"`{types}` is installed, but not declared"
        if name not in wanted and not _is_own_path(name, declared):
            return f"`{name}` is installed, but not declared"
    for name in map("".join, re.findall(_MISSING_PROGRAM, output)):
        if not any((each / "node_modules/.bin" / name).exists() for each in kept):
            return f"`{name}` is installed, but not declared"
    for name in _packages_pointed_at(output, declared, wanted):
        ours, theirs = (_manifest(name, each).get("version") for each in (kept, live))
        if ours and theirs and ours != theirs:
            other = "the lock has" if declared.lock else "a fresh install has"
            return f"`{name}` is {theirs} in your environment, but {other} {ours}"
    return None


def _is_own_path(name: str, declared: Declarations) -> bool:
    """Such as `src/config`, under a bundler's base folder, or `node:sqlite`."""
    return name == "node" or declared.source.has_folder(declared.path(name))


def _packages_pointed_at(output: str, declared: Declarations, wanted: set[str]) -> Iterator[str]:
    """By a stack trace, by name, or by an import in a file that it names."""
    words = dict.fromkeys(re.findall(r"[\w@./-]+", output))
    yield from (word for word in words if word in wanted)
    files = tuple(word for word in words if re.search(r"\.[cm]?[jt]sx?$", word))
    ends = {"/".join(each.split("/")[at:]) for each in files for at in range(each.count("/") + 1)}
    named = {path for end in ends for path in (end, declared.path(end)) if path in declared.source}
    for path in sorted(named)[:_MOST_FILES]:
        yield from re.findall(_IMPORT, declared.source.text(path))
    yield from dict.fromkeys(re.findall(rf"node_modules/{_NAME}", output))


def _manifest(name: str, folders: Iterable[Path]) -> Json:
    for folder in folders:
        with suppress(OSError):
            return json_table((folder / "node_modules" / name / "package.json").read_bytes())
    return {}
