"""A checkout for an agent to work in, whose environments lead to it and not to the project."""

from collections.abc import Generator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ...core.project import Project
from ...core.records import paths_of
from ..git import git
from ..snapshots import Snapshots
from ..snapshots.checkout import Checkout, remove
from ..snapshots.copies_folder import plain_name
from ..snapshots.worktree import Worktree
from .confinement import Confinement
from .ignored import sort_ignored
from .leftovers import cleared_afterwards
from .portable import PortableCopy
from .processes import Launch
from .repositories import BORROWED
from .workspace import temporary_folder

_OWN_COMMIT = (
    "user.name=holdsup", "user.email=holdsup@localhost", "commit.gpgSign=false",
    "core.hooksPath=/dev/null",
)  # fmt: skip


class _UnguardedCopy(PortableCopy):
    def _read_only(self, source: Path) -> Path | None:
        """We do not confine the agent, so it could write through any link."""
        return None


class Scratch:
    def __init__(self, snapshots: Snapshots, digest: str, home: Path) -> None:
        self._snapshots = snapshots
        self._home = home
        root = snapshots.project.root
        self.folder = home / "tree" / plain_name(root.name)
        self.folder.mkdir(parents=True)
        checkout = Checkout(snapshots.store, self.folder, home / "index", root)
        checkout.move_to(digest)
        self._copy = _UnguardedCopy("copy", root, home, home, checkout, Confinement())
        self._copy.prepare(sort_ignored(root, snapshots.ignored(), checkout))
        if self._copy.refusal:
            raise self._copy.refusal
        self._commit_work_so_far()
        self._start = digest
        self._as_prepared = self._read()

    @property
    def project(self) -> Project:
        return Project(self.folder, self._home / "state")

    def environment(self, variables: Mapping[str, str]) -> dict[str, str]:
        env = {**variables, **self._copy.private_variables(variables)}
        return dict(self._copy.relocated(Launch(["sh"], self._copy.root, env)).env)

    def take(self) -> str:
        """The snapshot that it began as, with the agent's edits and none of our own links."""
        now = self._read()
        changes = self._snapshots.changes(self._as_prepared, now)
        return self._snapshots.overlay(self._start, now, paths_of(changes))

    def _commit_work_so_far(self) -> None:
        """The agent's `git diff` then shows its own work, and not the user's."""
        objects = self.folder / BORROWED
        if not objects.exists():
            return
        # Some agents' git libraries cannot follow a relative path here.
        (self.folder / ".git/objects/info/alternates").write_bytes(bytes(objects) + b"\n")
        settings = (word for setting in _OWN_COMMIT for word in ("-c", setting))
        git(self.folder, *settings, "commit", "--all", "--quiet", "--message=Work so far")

    def _read(self) -> str:
        return Worktree(self._snapshots.store, self.folder, self._home).read()


@contextmanager
def scratch_checkout(snapshots: Snapshots, digest: str) -> Generator[Scratch]:
    with temporary_folder() as home, cleared_afterwards(home, lambda: remove(home)):
        yield Scratch(snapshots, digest, home)
