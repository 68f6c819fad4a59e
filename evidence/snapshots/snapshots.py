"""Taking, comparing and combining a project's snapshots."""

import os
import re
import shutil
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import MappingProxyType

from ...core.disk import lack_of_room, size_on_disk
from ...core.errors import HoldsupError
from ...core.locks import locked
from ...core.project import Project
from ...core.records import FileChange
from . import differences, merges
from .commits import Tree, read_commit, staged_entries
from .lease import reserved
from .listing import list_ignored
from .objects import (
    Inventory,
    Repacking,
    drop_incomplete_trees,
    incomplete_trees,
    objects_of,
    stored_among,
)
from .read_ahead import ReadAhead
from .repository import ask
from .store import EXECUTABLE, FILE, GitError, Store, parse_tree
from .worktree import Worktree, refuse_unbounded


class Snapshots:
    """Safe to use from several threads and processes. It never writes to the project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.store = Store(project)
        self._ahead = ReadAhead(self.store)
        self._root = project.root.resolve()
        self._lock = project.state / "snapshots" / "lock"

    def take(self) -> str:
        """The working tree as it is now."""
        worktree = self._worktree()
        with self._sound(worktree):
            return worktree.read()

    def of_commit(self, commit: str) -> str:
        """What `take` would give on a clean checkout of a commit."""
        try:
            wanted = ("rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")
            tree = ask(self._root, *wanted).decode().strip()
        except GitError as error:
            raise HoldsupError(
                f"{commit} is not a commit of {self._root} ({error.cause}). "
                "Fetch it, or name another base."
            ) from None
        return self._as_checked_out(tree)

    def of_index(self, index: Path | None = None) -> str:
        """What `of_commit` would give if the staged files were committed now."""
        return self._as_checked_out(staged_entries(self._root, index and index.absolute()))

    def _as_checked_out(self, tree: Tree) -> str:
        worktree = self._worktree()
        read = partial(read_commit, self.store, self._root, tree, worktree.index)
        with self._sound(worktree):
            # The last snapshot serves as well as a new one, unless something is taken on trust.
            with suppress(GitError):
                if worktree.index.exists():
                    digest, trusted = read(self.store.write_tree(worktree.index))
                    if not trusted:
                        return digest
            return read(worktree.read())[0]

    @contextmanager
    def _sound(self, worktree: Worktree) -> Generator[None]:
        """Hold the lock of a store in which every snapshot is whole."""
        self.store.mend_layout()  # first: its lease waits for a prune, which needs the lock
        try:
            with locked(self._lock):
                inventory = Inventory(self.store)
                if inventory.drop_damaged_files() and incomplete_trees(self.store):
                    self._rebuild(worktree)
                yield
                inventory.renew()
        except OSError as error:
            if cause := lack_of_room(error):
                raise self.store.without_room(cause) from None
            raise

    def _rebuild(self, worktree: Worktree) -> None:
        """Get lost files back from the project, and forget the snapshots that still lack one."""
        worktree.index.unlink(missing_ok=True)
        with suppress(GitError):  # there may be no commit, or no project any more
            live = worktree.read()
            committed = parse_tree(ask(self._root, "ls-tree", "-rz", "HEAD"))
            read_commit(self.store, self._root, committed, worktree.index, live)
        drop_incomplete_trees(self.store)

    def missing(self, digests: Iterable[str]) -> set[str]:
        """Those that were lost or pruned. Ask after `take`, which finds out about damage."""
        asked = set(digests)
        return asked - stored_among(self.store, filter(_is_digest, asked))

    def changes(self, old: str, new: str) -> list[FileChange]:
        _validate(old, new)
        return [] if old == new else differences.changes(self.store, old, new)

    def diff(self, old: str, new: str, paths: Iterable[str] = ()) -> str:
        _validate(old, new)
        return differences.unified(self.store, old, new, paths)

    def patch(self, old: str, new: str) -> bytes:
        """A diff that can be applied, binary files included."""
        _validate(old, new)
        return self.store.git("diff-tree", "-r", "-p", "-M", "--binary", "--full-index", old, new)

    def added_lines(self, old: str, new: str) -> dict[str, set[int]]:
        """For each file that gained lines, their numbers in `new`."""
        _validate(old, new)
        return differences.added_lines(self.store, old, new)

    def read(self, digest: str, path: str) -> bytes | None:
        """A file's bytes or a link's target. None where the snapshot has no such file."""
        _validate(digest)
        try:
            if (content := self._ahead.read(digest, os.fsencode(path))) is not None:
                return content
            return self.store.git("cat-file", "blob", f"{digest}:{os.path.normpath(path)}")
        except (GitError, ValueError):
            self.require(digest)
            return None

    def paths(self, digest: str) -> list[str]:
        _validate(digest)
        listing = self.store.git("ls-tree", "-rz", "--name-only", digest)
        return os.fsdecode(listing).split("\0")[:-1]

    def overlay(
        self,
        digest: str,
        source: str,
        paths: Iterable[str],
        contents: Mapping[str, bytes] = MappingProxyType({}),
    ) -> str:
        """`digest` with `paths` as they are in `source`, or removed, and `contents` written."""
        _validate(digest, source)
        pairs = differences.entry_pairs(self.store, digest, source)
        entries = {path: pairs[path][1] for path in map(os.fsencode, paths) if path in pairs}
        current = self.store.entries(digest) | entries if contents else {}
        for name, content in contents.items():
            path = os.fsencode(name)
            if {b"", b".", b"..", b".git"} & set(path.split(b"/")):
                raise HoldsupError(f"{name} is not a path in the project. Give it from the root.")
            entry = current.get(path)
            mode = EXECUTABLE if entry and entry[0] == EXECUTABLE else FILE
            entries[path] = (mode, self.store.save(content))
        return self.store.edited(digest, entries)

    def carry(self, digest: str, old: str, new: str) -> str:
        """`digest` plus the edits from `old` to `new`. Where they conflict, `new` wins."""
        _validate(digest, old, new)
        return merges.carry(self.store, digest, old, new)

    def ignored(self) -> list[str]:
        """The files and folders of the working tree that are not source."""
        return [os.fsdecode(path) for path in list_ignored(self.store, self._root)]

    def require(self, digest: str) -> None:
        _validate(digest)
        try:
            self.store.git("cat-file", "-e", digest)
        except GitError:
            raise HoldsupError(
                f"snapshot {digest[:12]} is not stored, perhaps pruned. Run the check again."
            ) from None

    def size(self) -> int:
        """Bytes on disk, of the snapshots and of the copies that checks run in."""
        return sum(size_on_disk(self.project.state / top) for top in ("snapshots", "copies"))

    def prune(
        self, keep: Callable[[], Iterable[str]], *, compress: bool = True, patience: float = 0
    ) -> bool:
        """Forget all snapshots but these. False where another process was using the store.

        Others are kept waiting only at the end, for which `keep` is asked again. Without
        `compress` the latest snapshot stays too, so that the next one is quick to take.
        """
        store = self.store
        index = Worktree(store, self._root).index

        def wanted(*others: str) -> set[bytes]:
            digests = [*filter(_is_digest, keep()), *others]
            if not compress and index.exists():
                try:
                    digests.append(store.write_tree(index))
                except GitError:
                    index.unlink()
            return objects_of(store, digests)

        with locked(self._lock):
            # The project may be gone, so nothing is got back from it.
            if Inventory(store).drop_damaged_files() and drop_incomplete_trees(store):
                index.unlink(missing_ok=True)
            ahead = wanted()
        repacking = Repacking(store, compress)
        repacking.pack(ahead)
        with store.lease.alone(patience) as alone:
            if not alone:
                repacking.abandon()
                return False
            with locked(self._lock):
                repacking.keep_only(wanted(*reserved(self.project)))
                if compress:
                    index.unlink(missing_ok=True)
                shutil.rmtree(store.folder / "drafts", ignore_errors=True)
                for leftover in store.folder.glob("objects/*/tmp_*"):
                    leftover.unlink()
                Inventory(store).renew()
        return True

    def _worktree(self) -> Worktree:
        refuse_unbounded(self._root)
        return Worktree(self.store, self._root)


def _is_digest(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{40}", text))


def _validate(*digests: str) -> None:
    for digest in digests:
        if not _is_digest(digest):
            raise HoldsupError(f"{digest!r} is not a snapshot's digest. Give its 40 hex digits.")
