"""A lasting folder that is moved from one snapshot to the next, which is faster than a new one."""

import os
import shutil
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from .store import LINK, GitError, Store, joined, split


def remove(path: Path) -> None:
    """Delete whatever is there, also what a check made read-only. Links are not followed."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except PermissionError:
        path.chmod(stat.S_IRWXU)
        for folder, inner, _ in os.walk(path):
            for child in (Path(folder, name) for name in inner):
                if not child.is_symlink():
                    with suppress(OSError):
                        child.chmod(stat.S_IRWXU)
        shutil.rmtree(path)


class Checkout:
    def __init__(self, store: Store, folder: Path, index: Path) -> None:
        self._store = store
        self._index = index
        self.folder = folder
        self._staged = b""

    def move_to(self, digest: str) -> None:
        """Write the files that differ, which gives them a new mtime, and undo what checks did."""
        try:
            self._read_tree(digest)
        except (GitError, OSError):  # a crash or a check left it beyond repair
            remove(self.folder)
            self._index.unlink(missing_ok=True)
            self._read_tree(digest)
        self._staged = b"\0" + self._git("ls-files", "-z", "--stage")

    def sweep(self, spared: Collection[str]) -> None:
        """Delete all that is not in the snapshot, apart from the `spared` paths."""
        parents = {str(parent) for path in spared for parent in Path(path).parents}
        listed = split(self._git("ls-files", "-z", "--others", "--directory"))
        strays = [".git", *(os.fsdecode(path).rstrip("/") for path in listed)]
        while strays:
            name = strays.pop()
            path = self.folder / name
            if name in parents and path.is_dir() and not path.is_symlink():
                strays += (f"{name}/{child.name}" for child in path.iterdir())
            elif name not in spared:
                remove(path)

    def paths(self) -> list[bytes]:
        return [row.partition(b"\t")[2] for row in split(self._staged[1:])]

    def holds(self, path: str) -> bool:
        """Whether the snapshot has this file, or files in this folder."""
        name = b"\t" + os.fsencode(path)
        return name + b"\0" in self._staged or name + b"/" in self._staged

    def named(self, name: str) -> list[str]:
        """The snapshot's files that have this name."""
        wanted = os.fsencode(name)
        paths = self.paths() if wanted in self._staged else []
        return [os.fsdecode(path) for path in paths if path.rpartition(b"/")[2] == wanted]

    def links(self) -> list[str]:
        rows = self._staged.split(b"\0" + LINK)[1:]
        return [os.fsdecode(row.partition(b"\0")[0].partition(b"\t")[2]) for row in rows]

    def adopt(self, paths: Collection[str]) -> None:
        """Accept our own edits to these files, so that they do not count as rewritten."""
        if paths:
            self._git("update-index", "-z", "--stdin", stdin=joined(map(os.fsencode, paths)))

    def rewritten(self) -> list[str]:
        self._git("update-index", "-q", "--refresh")
        return [os.fsdecode(path) for path in split(self._git("diff-files", "-z", "--name-only"))]

    def _read_tree(self, digest: str) -> None:
        if self.folder.is_symlink():
            self.folder.unlink()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._index.with_name(f"{self._index.name}.lock").unlink(missing_ok=True)
        self._git("read-tree", "--reset", "-u", digest, umask=0o022)
        self._index.chmod(0o600)

    def _git(self, *args: str, stdin: bytes = b"", umask: int = 0o077) -> bytes:
        return self._store.git(*args, index=self._index, tree=self.folder, stdin=stdin, umask=umask)
