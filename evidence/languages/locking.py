"""What holdsup asks of a language in order to tell that a lock file is behind its manifest."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from ...core.records import Json
from ...core.tables import as_table, as_tables
from ..source import Source, folder_of
from .packaging import Packaging, view_of

if TYPE_CHECKING:
    from ..change import Change


class Lock(NamedTuple):
    path: str
    command: str  # it updates the file, when it is run in the file's folder


class Locking(Protocol):
    def locks_of(self, source: Source, manifest: str) -> Iterable[Lock]:
        """Where they would be. The engine drops those that the source lacks."""
        ...

    def outdates(self, change: "Change", manifest: str, lock: str) -> bool:
        """Whether the edit touches what this lock file, which stayed as it was, depends on."""
        ...


def folder_of_lock(kind: type[Packaging], source: Source, manifest: str) -> str:
    """A workspace has one lock file for all its members."""
    folder = folder_of(manifest)
    return view_of(kind, source).workspace_of(folder) or folder


def entries_under(table: Json, *keys: str) -> set[tuple[str, ...]]:
    """Each value under these dotted keys, with the way to it. The order of a list is lost."""
    found: set[tuple[str, ...]] = set()
    for key in keys:
        *above, name = key.split(".")
        found.update(_entries(as_table(table, *above).get(name), (key,)))
    return found


def _entries(value: object, way: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(value, dict):
        for key, inner in as_table(value).items():
            yield from _entries(inner, (*way, key))
    elif isinstance(value, list):
        for item in cast("list[object]", value):
            yield from _entries(item, way)
    elif value is not None:
        yield (*way, str(value))


def records_version(lock: Json, name: object, version: object) -> bool:
    """Whether a lock file in TOML, with a `[[package]]` for each, has this one."""
    pairs = ((each.get("name"), each.get("version")) for each in as_tables(lock.get("package")))
    return (name, version) in pairs
