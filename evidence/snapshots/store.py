"""The private git repository that holds a project's snapshots, and nothing of the user's."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Generator, Iterable, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from ...core.disk import cause_and_way_out, how_to_make_room, is_full, lack_of_room
from ...core.errors import HoldsupError
from ...core.project import Project, make_private, write_private
from ...core.text import one_line
from .lease import lease

FORMAT = 1
INVENTORY = "inventory.json"
NO_OBJECT = b"0" * 40
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
FILE, EXECUTABLE, LINK, SUBMODULE = b"100644", b"100755", b"120000", b"160000"

Entry = tuple[bytes, bytes]  # mode, object id

_LAYOUT = {
    "config": (
        "[core]\nrepositoryFormatVersion = 0\nfileMode = true\nsymlinks = true\nquotePath = false\n"
        "protectNTFS = false\nlooseCompression = 1\n[gc]\nauto = 0\n"
    ),
    # These outrank the project's attributes: bytes are stored as they are, and no diff is hidden.
    "info/attributes": "* -text -filter -ident !eol !working-tree-encoding !diff\n",
    "HEAD": "ref: refs/heads/none\n",
}
# Git's words for an object that it cannot read. After some of them it goes on without the object.
_DAMAGE = re.compile(
    r"inflate: |object file \S.* is empty|object \S+ \(stored in .*\) is corrupt|unable to unpack "
    r"|corrupt loose object|packfile .* (?:cannot be accessed|does not match)|not a GIT packfile"
    r"|bad packed object|non-monotonic index|wrong index v2 file size|\.idx is too small"
)
_LACKING = re.compile(
    r"unable to read |invalid object |bad file|bad tree object|missing \w+ object"
)


class GitError(HoldsupError):
    """A git command of ours failed."""

    def __init__(self, folder: Path, cause: str) -> None:
        why = f"{cause}. Fix that and try again."
        if lack_of_room(cause):
            why = cause_and_way_out(OSError(cause), "", folder)
        super().__init__(f"git failed in {folder}: {why}")
        self.cause = cause


class StoreError(HoldsupError):
    """The store is damaged or has no room. Unlike a `GitError`, it is never an answer."""


def run_git(
    args: Iterable[str], cwd: Path, env: Mapping[str, str], stdin: bytes = b"", umask: int = 0o077
) -> bytes:
    done = _run(args, cwd, env, stdin, umask)
    if done.returncode:
        raise GitError(cwd, _complaint(done))
    return done.stdout


def _complaint(done: "subprocess.CompletedProcess[bytes]") -> str:
    return one_line(done.stderr.decode(errors="replace"), 400)


def _run(
    args: Iterable[str], cwd: Path, env: Mapping[str, str], stdin: bytes, umask: int
) -> "subprocess.CompletedProcess[bytes]":
    try:
        # Away from the terminal, no filter can prompt, and Ctrl-C for an agent does not end git.
        return subprocess.run(
            ["git", *args],
            cwd=cwd,
            env=env,
            input=stdin,
            capture_output=True,
            umask=umask,
            start_new_session=True,
        )
    except OSError as error:
        if not shutil.which("git"):
            raise HoldsupError("git is not on PATH. Install it and try again.") from None
        raise GitError(cwd, str(error.strerror)) from None


def split(output: bytes) -> list[bytes]:
    return output.split(b"\0")[:-1]


def joined(paths: Iterable[bytes]) -> bytes:
    return b"".join(path + b"\0" for path in paths)


def parse_tree(listing: bytes) -> dict[bytes, Entry]:
    """Read what `git ls-tree -z` prints."""
    rows = (row.partition(b"\t") for row in split(listing))
    return {path: (head[:6], head.rpartition(b" ")[2]) for head, _, path in rows}


def _holds(path: Path, text: str) -> bool:
    with suppress(FileNotFoundError):
        return path.read_bytes() == text.encode()
    return False


class Store:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._folder = project.state / "snapshots" / f"v{FORMAT}"
        self.lease = lease(project)

    @cached_property
    def folder(self) -> Path:
        self.mend_layout()
        return self._folder

    def mend_layout(self) -> None:
        """Make the store, or put back what it needs besides its objects."""
        folder = self._folder
        try:
            self.lease.hold()
            for name in ("objects", "refs", "drafts"):
                if (folder / name).is_file():
                    (folder / name).unlink()
                make_private(folder / name)
            for name, text in _LAYOUT.items():
                if not _holds(folder / name, text):
                    write_private(folder / name, text.encode())
            (folder / "packed-refs").unlink(missing_ok=True)  # it has no refs
        except OSError as error:
            advice = "Set HOLDSUP_HOME to a folder that you can write."
            raise StoreError(
                f"cannot create {folder}: {cause_and_way_out(error, advice)}"
            ) from None

    def git(
        self,
        *args: str,
        index: Path | None = None,
        tree: Path | None = None,
        stdin: bytes = b"",
        umask: int = 0o077,
    ) -> bytes:
        """Run git on the store, deaf to the user's git settings. `tree` is the work tree."""
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {
            "GIT_DIR": str(self.folder),
            "GIT_INDEX_FILE": str(index or self.folder / "no-index"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_LITERAL_PATHSPECS": "1",
            "LC_ALL": "C",  # its complaints are read
        }
        if tree:
            env["GIT_WORK_TREE"] = str(tree)
        self.lease.hold()  # keeps other processes from pruning meanwhile
        if not self.folder.is_dir():
            self.mend_layout()
        done = _run(args, tree or self.folder, env, stdin, umask)
        said = done.stderr.decode(errors="replace")
        if said and (_DAMAGE.search(said) or _LACKING.search(said)):
            (self.folder / INVENTORY).unlink(missing_ok=True)
        if said and _DAMAGE.search(said):
            raise StoreError(
                "a stored snapshot is damaged. Run this again: the next snapshot repairs the store."
            )
        if not done.returncode:
            return done.stdout
        # Git does not always say why a write failed.
        if lack_of_room(said) or ("write" in said and is_full(tree or self.folder)):
            raise self.without_room(lack_of_room(said) or "the disk is full")
        raise GitError(tree or self.folder, _complaint(done))

    def without_room(self, cause: str) -> StoreError:
        return StoreError(
            f"cannot write in {self._project.state}: {how_to_make_room(cause, self.folder)}, "
            "or set HOLDSUP_HOME to a folder on another disk."
        )

    def entries(self, digest: str) -> dict[bytes, Entry]:
        return parse_tree(self.git("ls-tree", "-rz", digest))

    def save(self, content: bytes) -> bytes:
        return self.git("hash-object", "-w", "--no-filters", "--stdin", stdin=content).strip()

    def load(self, object_id: bytes) -> bytes:
        return self.git("cat-file", "blob", object_id.decode())

    def add(self, index: Path, tree: Path, paths: list[bytes]) -> None:
        """Store files of a work tree and put them in an index."""
        # One uncompressed pack is written several times faster than a loose object for each file.
        packed = ("-c", "core.bigFileThreshold=1", "-c", "pack.compression=0")
        update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        options = packed if len(paths) > 200 else ()
        self.git(*options, *update, index=index, tree=tree, stdin=joined(paths))

    def assign(self, index: Path, entries: Mapping[bytes, Entry | None]) -> None:
        """Set entries of an index. None removes one."""
        rows = (b"%s %s\t%s" % (*(e or (b"0", NO_OBJECT)), path) for path, e in entries.items())
        if entries:
            self.git("update-index", "-z", "--index-info", index=index, stdin=joined(rows))

    def write_tree(self, index: Path) -> str:
        return self.git("write-tree", index=index).decode().strip()

    def edited(self, digest: str, entries: Mapping[bytes, Entry | None]) -> str:
        if not entries:
            return digest
        with self.draft() as draft:
            self.git("read-tree", digest, index=draft / "index")
            self.assign(draft / "index", entries)
            return self.write_tree(draft / "index")

    @contextmanager
    def draft(self) -> Generator[Path]:
        with tempfile.TemporaryDirectory(dir=make_private(self.folder / "drafts")) as folder:
            yield Path(folder)
