"""Know an edit again by its lines, whatever commit, stash, merge or rebase has carried it."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

from ...core.project import write_private
from ...evidence.bulk import read_bytes
from ...evidence.snapshots import Snapshots
from ...evidence.snapshots.differences import entry_pairs
from ...evidence.snapshots.store import EMPTY_TREE

MOSTLY = 0.5  # a share above this is no coincidence

_MOST_FILES = 500
_MOST_MARKS = 100  # of a file
# A mark is the hash of a line, of two lines in a row, or of a whole file. It starts with its kind.
_LINE, _PAIR, _WHOLE, _EXISTS = "l", "p", "w", "e"
_STYLE = b" \t\r'\",;"  # what a formatter changes

Marks = dict[str, tuple[int, int]]  # how often each occurs before the edit, and after it


class Tree:
    """Files to look for footprints in. Each is read once."""

    def __init__(self, read: Callable[[Collection[str]], Mapping[str, bytes]]) -> None:
        self._read = read
        self._counts: dict[str, Counter[str]] = {}

    @classmethod
    def stored(cls, snapshots: Snapshots, digest: str) -> Self:
        return cls(lambda paths: read_bytes(snapshots, digest, paths))

    @classmethod
    def on_disk(cls, root: Path) -> Self:
        return cls(lambda paths: {path: _content(root / path) for path in paths})

    def counts(self, paths: Iterable[str]) -> Mapping[str, Counter[str]]:
        if unread := [path for path in dict.fromkeys(paths) if path not in self._counts]:
            contents = self._read(unread)
            self._counts |= {path: _counted(contents.get(path, b"")) for path in unread}
        return self._counts


@dataclass(frozen=True)
class Footprint:
    # Trees of only the files that the edit touches.
    before: str
    after: str
    marks: dict[str, Marks]  # by path

    @classmethod
    def of(cls, snapshots: Snapshots, old: str, new: str, first: Collection[str] = ()) -> Self:
        """Of a very large edit only some files are marked, those in `first` among them."""
        store = snapshots.store
        pairs = entry_pairs(store, old, new)
        before = store.edited(EMPTY_TREE, {path: pair[0] for path, pair in pairs.items()})
        after = store.edited(EMPTY_TREE, {path: pair[1] for path, pair in pairs.items()})
        paths = sorted(map(os.fsdecode, pairs), key=lambda path: path not in first)[:_MOST_FILES]
        was = Tree.stored(snapshots, before).counts(paths)
        now = Tree.stored(snapshots, after).counts(paths)
        marks = {path: _marks(was[path], now[path]) for path in paths}
        return cls(before, after, {path: each for path, each in marks.items() if each})

    def share_in(self, tree: Tree, path: str | None = None) -> float:
        """How much of the edit a tree holds, from 0 to 1: of this file's, if it has a mark."""
        if not self.marks:
            return 0
        paths = [path] if path and path in self.marks else list(self.marks)
        counts = tree.counts(paths)
        held = sum(_held(self.marks[each], counts[each]) for each in paths)
        return held / sum(len(self.marks[each]) for each in paths)

    def files_in(self, tree: Tree) -> list[str]:
        """Those that are mostly as the edit left them."""
        tree.counts(self.marks)
        return [path for path in self.marks if self.share_in(tree, path) > MOSTLY]

    @property
    def file_name(self) -> str:
        return f"{self.before[:20]}{self.after[:20]}.pack"

    def save(self, snapshots: Snapshots, folder: Path) -> None:
        """Apart from the snapshots, which belong to one worktree and are pruned."""
        trees = f"{self.before}\n{self.after}\n".encode()
        pack = snapshots.store.git("pack-objects", "-q", "--revs", "--stdout", stdin=trees)
        write_private(folder / self.file_name, pack)

    def undone(
        self, snapshots: Snapshots, folder: Path, digest: str, paths: Collection[str] | None = None
    ) -> str:
        """A source as it would be without the edit, or without its part in these files."""
        snapshots.store.git("unpack-objects", "-q", stdin=(folder / self.file_name).read_bytes())
        before = self.before if paths is None else snapshots.overlay(self.after, self.before, paths)
        return snapshots.carry(digest, self.after, before)


def _content(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_symlink():
            return os.fsencode(path.readlink())
        if path.is_file():
            return path.read_bytes()
    return b""


def _counted(content: bytes) -> Counter[str]:
    if not content:
        return Counter()
    lines = [line for line in content.translate(None, _STYLE).split(b"\n") if line]
    counts = Counter(_mark(_LINE, line) for line in lines)
    counts.update(_mark(_PAIR, b"\n".join(pair)) for pair in pairwise(lines))
    counts.update((_mark(_WHOLE, content), _EXISTS))
    return counts


def _mark(kind: str, content: bytes) -> str:
    return kind + hashlib.sha256(content).hexdigest()[:10]


def _marks(before: Counter[str], after: Counter[str]) -> Marks:
    """That two lines are no longer neighbours says little, since any edit there parts them."""
    gained = sorted(after - before)
    lost = sorted(mark for mark in before - after if mark.startswith(_LINE))
    telling = [mark for mark in (*gained, *lost) if mark.startswith((_LINE, _PAIR))]
    telling.sort(key=lambda mark: mark[1:])  # so that the first are a fair sample
    chosen = telling[:_MOST_MARKS] or gained
    marks = {mark: (before[mark], after[mark]) for mark in chosen}
    return marks if after or not before else marks | {_EXISTS: (1, 0)}


def _held(marks: Marks, counts: Counter[str]) -> int:
    if not counts and _EXISTS not in marks:
        return 0  # the lines that the edit removed are gone, but so is the file
    return sum(
        counts[mark] >= after if after > before else counts[mark] <= after
        for mark, (before, after) in marks.items()
    )
