"""A lasting folder that is moved from one snapshot to the next, which is faster than a new one."""

import errno
import os
import re
import shutil
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from .spelling import Spellings, clashes, folded, ignores_case, with_folders
from .store import LINK, GitError, Store, joined, split

_PATH_COLUMN = 50  # of `git ls-files --stage`, after the mode, the id and the stage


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


def _drop_stale_bytecode(folder: Path) -> None:
    """Python compares whole seconds, and so would miss an edit of the same size."""
    try:
        for file in folder.iterdir():
            source = folder.with_name(f"{file.name.partition('.')[0]}.py")
            is_plain = source.is_file() and not source.is_symlink() and file.suffix == ".pyc"
            if not (is_plain and source.stat().st_ctime_ns < file.lstat().st_mtime_ns):
                remove(file)
        folder.rmdir()
    except OSError as error:
        if error.errno != errno.ENOTEMPTY:
            remove(folder)


class Checkout:
    def __init__(self, store: Store, folder: Path, index: Path, original: Path) -> None:
        self._store = store
        self._original = original
        self._index = index
        self.folder = folder
        self.files: set[bytes] = set()
        self.links: list[str] = []
        self.doubt: str | None = None  # why the folder does not hold the snapshot exactly
        self._folders: set[bytes] = set()
        self._spellings: Spellings | None = None  # where this disk ignores case

    def move_to(self, digest: str) -> None:
        """Write the files that differ, which gives them a new mtime, and undo what checks did."""
        try:
            self._read_tree(digest)
        except (GitError, OSError):  # a crash or a check left it beyond repair
            remove(self.folder)
            self._index.unlink(missing_ok=True)
            self._read_tree(digest)
        staged = self._git("ls-files", "-z", "--stage")
        self.files = {row[_PATH_COLUMN:] for row in split(staged)}
        rows = (b"\0" + staged).split(b"\0" + LINK)[1:]
        self.links = [os.fsdecode(row.partition(b"\0")[0].partition(b"\t")[2]) for row in rows]
        self._folders = with_folders({path.rpartition(b"/")[0] for path in self.files})
        if ignores_case(self._index):
            self._spellings = Spellings(self.files)
            blobs = {row[_PATH_COLUMN:]: row[7:47] for row in split(staged)}
            pair = " and ".join(map(os.fsdecode, next(clashes(blobs), ())))
            self.doubt = (
                f"{pair} count as the same file name on the disk that holds holdsup's copy"
                if pair
                else None
            )

    def sweep(self, spared: Collection[str]) -> None:
        """Delete all that is not in the snapshot, apart from `spared` and sound bytecode."""
        key = folded if self._spellings else bytes
        kept = set(map(key, self.files | set(map(os.fsencode, spared))))
        parents = {os.fsencode(parent) for path in spared for parent in Path(path).parents}
        folders = set(map(key, self._folders | parents))
        top = os.fsencode(self.folder) + b"/"
        pending = [b""]
        while pending:
            prefix = pending.pop()
            if not os.access(top + prefix, os.R_OK | os.W_OK | os.X_OK):
                os.chmod(top + prefix, 0o755)  # noqa: PTH101
            if self._spellings:
                self._respell(prefix, self._spellings)
            with os.scandir(top + prefix) as entries:
                others = [entry for entry in entries if key(prefix + entry.name) not in kept]
            for entry in others:
                path = prefix + entry.name
                if key(path) in folders and entry.is_dir(follow_symlinks=False):
                    pending.append(path + b"/")
                elif entry.name == b"__pycache__" and entry.is_dir(follow_symlinks=False):
                    _drop_stale_bytecode(Path(os.fsdecode(entry.path)))
                else:
                    remove(Path(os.fsdecode(entry.path)))

    def holds(self, path: str) -> bool:
        """Whether the snapshot has this file or folder."""
        if self._spellings:
            return bool(self._spellings.of(os.fsencode(path)))
        return os.fsencode(path) in self.files or os.fsencode(path) in self._folders

    def lines_with(self, text: str) -> list[tuple[str, str]]:
        """The lines of its files, binary ones too, that hold this, each with its file's path."""
        try:
            found = self._git("grep", "-z", "--text", "--fixed-strings", "-e", text)
        except GitError:  # which is how it says that there are none
            return []
        return re.findall(r"([^\0]+)\0(.*)\n", os.fsdecode(found))

    def adopt(self, paths: Collection[str]) -> None:
        """Accept our own edits to these files, so that they do not count as rewritten."""
        if paths:
            self._git("update-index", "-z", "--stdin", stdin=joined(map(os.fsencode, paths)))

    def rewritten(self) -> list[str]:
        if not self.folder.is_dir():
            return sorted(map(os.fsdecode, self.files))
        return [os.fsdecode(path) for path in split(self._git("ls-files", "-z", "--modified"))]

    def _respell(self, prefix: bytes, spellings: Spellings) -> None:
        """A folder keeps the name that it was made with. Of two, the original's is right."""
        folder = self.folder / os.fsdecode(prefix)
        for entry in list(folder.iterdir()):
            names = sorted(map(os.fsdecode, spellings.of(prefix + os.fsencode(entry.name))))
            if len(names) > 1:
                with suppress(OSError):
                    live = {each.name for each in (self._original / os.fsdecode(prefix)).iterdir()}
                    names = [name for name in names if name in live] or names
            if names and entry.name not in names:
                # In two steps, since some systems take the two names for the same.
                entry.rename(entry.with_name(os.urandom(8).hex())).rename(folder / names[0])

    def _read_tree(self, digest: str) -> None:
        if self.folder.is_symlink():
            self.folder.unlink()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._index.with_name(f"{self._index.name}.lock").unlink(missing_ok=True)
        self._git("read-tree", "--reset", "-u", digest, umask=0o022)
        if ignores_case(self._index):  # in removing `A`, git may have removed an `a` that stays
            self._git("read-tree", "--reset", "-u", digest, umask=0o022)
        self._index.chmod(0o600)

    def _git(self, *args: str, stdin: bytes = b"", umask: int = 0o077) -> bytes:
        return self._store.git(*args, index=self._index, tree=self.folder, stdin=stdin, umask=umask)
