"""The lock files of npm, pnpm, Yarn and Bun."""

import posixpath
from collections.abc import Iterator

from ...change import Change
from ...source import Source, folder_of, inside
from ..locking import Lock, Locking, entries_under, folder_of_lock
from .lending import DEPENDENCY_GROUPS, NodeLending
from .workspace import NodePackaging

_WORKSPACE = "pnpm-workspace.yaml"
_SHARED = ("catalog", "catalogs", "overrides", "patchedDependencies", "packageExtensions")
_GROUPS = [".".join(keys) for keys in DEPENDENCY_GROUPS]
_BESIDES = ("workspaces", "peerDependenciesMeta", *_SHARED, *(f"pnpm.{key}" for key in _SHARED))


class NodeLocking(Locking):
    def locks_of(self, source: Source, manifest: str) -> Iterator[Lock]:
        names = NodeLending.installers
        folder = folder_of(manifest)
        if not any(inside(folder, name) in source for name in names):
            folder = folder_of_lock(NodePackaging, source, manifest)
        for name, installer in names.items():
            manager = installer.split()[0]
            if manager == "pnpm" or not manifest.endswith(_WORKSPACE):
                yield Lock(inside(folder, name), f"{manager} install")

    def outdates(self, change: Change, manifest: str, lock: str) -> bool:
        return _wanted(change.base, manifest, lock) != _wanted(change.new, manifest, lock)


def _wanted(source: Source, manifest: str, lock: str) -> set[tuple[str, ...]]:
    table = source.table(manifest)
    if manifest.endswith(_WORKSPACE):
        return entries_under(table, "packages", *_SHARED)
    wanted = entries_under(table, *_GROUPS)
    if posixpath.basename(lock) == "yarn.lock":  # it does not say which group a package is in
        wanted = {entry[1:] for entry in wanted}
    return wanted | entries_under(table, *_BESIDES)
