"""`Cargo.lock`."""

import re
from collections.abc import Iterator

from ....core.records import Json
from ....core.tables import as_table, as_tables
from ...change import Change
from ...source import Source, inside
from ..locking import Lock, Locking, entries_under, folder_of_lock, records_version
from .workspace import DEPENDENCY_GROUPS, RustPackaging


class RustLocking(Locking):
    def locks_of(self, source: Source, manifest: str) -> Iterator[Lock]:
        top = folder_of_lock(RustPackaging, source, manifest)
        yield Lock(inside(top, "Cargo.lock"), "cargo update --workspace")

    def outdates(self, change: Change, manifest: str, lock: str) -> bool:
        old, new = (source.table(manifest) for source in (change.base, change.new))
        locked = change.new.table(lock)
        if _layout(old) != _layout(new):
            return True
        if _release(old) != _release(new) and _has_release(locked, *_release(old)):
            return True
        asked = _versions(new) - _versions(old)
        return not all(_is_met(locked, name, wanted) for name, wanted in asked)


def _dependencies(manifest: Json) -> Iterator[tuple[str, Json]]:
    """The lock file does not say for which target or group a crate is needed."""
    sections = (manifest, as_table(manifest, "workspace"), *as_table(manifest, "target").values())
    for group in (as_table(each, name) for each in sections for name in DEPENDENCY_GROUPS):
        for name, wanted in group.items():
            table = as_table(wanted) or {"version": wanted}
            yield str(table.get("package", name)), table


def _layout(manifest: Json) -> set[tuple[str, ...]]:
    """Which crates it needs and where from. A feature may bring in more."""
    found = entries_under(manifest, "patch", "replace", "workspace.members", "workspace.exclude")
    origin = "git branch tag rev path registry features default-features".split()
    for name, wanted in _dependencies(manifest):
        found |= {(name,), *((name, *entry) for entry in entries_under(wanted, *origin))}
    return found


def _versions(manifest: Json) -> set[tuple[str, str]]:
    return {
        (name, str(each["version"])) for name, each in _dependencies(manifest) if "version" in each
    }


def _release(manifest: Json) -> tuple[object, object]:
    package = as_table(manifest, "package")
    shared = as_table(manifest, "workspace", "package").get("version")
    version = package.get("version")
    return package.get("name"), version if isinstance(version, str) else shared


def _has_release(lock: Json, name: object, version: object) -> bool:
    """A workspace with no name of its own gives its version to its members."""
    own = (each.get("name") for each in as_tables(lock.get("package")) if "source" not in each)
    return any(records_version(lock, each, version) for each in ([name] if name else own))


def _is_met(lock: Json, name: str, wanted: str) -> bool:
    packages = (each for each in as_tables(lock.get("package")) if each.get("name") == name)
    versions = (_numbers(str(each.get("version"))) for each in packages)
    return any(all(_fits(version, part) for part in wanted.split(",")) for version in versions)


def _fits(version: list[int], requirement: str) -> bool:
    """By Cargo's rules. A form that is not known here, such as a pre-release, does not fit."""
    found = re.fullmatch(
        r"\s*([<>]?=?|[~^])\s*(\d{1,20}(?:\.\d{1,20}){0,2})?(\.?\*)*\s*", requirement
    )
    if found is None:
        return False
    bound = _numbers(found[2] or "")
    start = version[: len(bound)]
    match "=" if found[3] else found[1]:
        case "=":
            return start == bound
        case "<" | "<=" | ">" | ">=" as sign:
            return "=" in sign if start == bound else (start < bound) == ("<" in sign)
        case "~":
            fixed = min(2, len(bound))
        case _:  # up to the first number that is not 0
            fixed = next((at + 1 for at, number in enumerate(bound) if number), len(bound))
    return start >= bound and start[:fixed] == bound[:fixed]


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,20}", version)[:3]]
