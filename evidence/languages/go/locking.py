"""`go.sum`, which may hold more than is needed, and so is behind only where it lacks a module."""

import posixpath
from collections.abc import Iterator

from ...change import Change
from ...source import Source, folder_of, inside
from ..locking import Lock, Locking, folder_of_lock
from ..packaging import view_of
from .workspace import GoPackaging


class GoLocking(Locking):
    def locks_of(self, source: Source, manifest: str) -> Iterator[Lock]:
        yield Lock(inside(posixpath.dirname(manifest), "go.sum"), "go mod tidy")

    def outdates(self, change: Change, manifest: str, lock: str) -> bool:
        folder = folder_of(manifest)
        old, new = (view_of(GoPackaging, each) for each in (change.base, change.new))
        top = folder_of_lock(GoPackaging, change.new, manifest)
        sums = f"{change.new.text(lock)}\n{change.new.text(inside(top, 'go.work.sum'))}"
        lines = (line.split() for line in sums.splitlines())
        covered = {(words[0], words[1].removesuffix("/go.mod")) for words in lines if words[1:]}
        return bool(new.fetched(folder) - old.fetched(folder) - covered)
