"""A checkout for an agent to work in, whose environments lead to it and not to the project."""

from collections.abc import Generator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ...core.project import Project
from ..git import git
from ..snapshots import Snapshots
from ..snapshots.checkout import Checkout
from ..snapshots.worktree import Worktree
from .confinement import Confinement
from .portable import PortableCopy
from .processes import Launch
from .provisions import survey
from .repositories import BORROWED
from .workspace import temporary_folder

_OWN_COMMIT = (
    "user.name=holdsup", "user.email=holdsup@localhost", "commit.gpgSign=false",
    "core.hooksPath=/dev/null",
)  # fmt: skip


class Scratch:
    def __init__(self, snapshots: Snapshots, digest: str, home: Path) -> None:
        root, self._snapshots, self._home = snapshots.project.root, snapshots, home
        self.folder = home / "tree" / root.name
        self.folder.mkdir(parents=True)
        checkout = Checkout(snapshots.store, self.folder, home / "index")
        checkout.move_to(digest)
        self._copy = PortableCopy("copy", root, home, home, checkout, Confinement())
        self._copy.furnish(survey(root, snapshots.ignored(), checkout))
        if (objects := self.folder / BORROWED).exists():  # aider's git library needs a whole path
            (self.folder / ".git/objects/info/alternates").write_bytes(bytes(objects) + b"\n")
            # The agent's `git diff` then shows its own work, and not the user's.
            settings = (word for setting in _OWN_COMMIT for word in ("-c", setting))
            git(self.folder, *settings, "commit", "--all", "--quiet", "--message=Work so far")
        self._start, self._as_furnished = digest, self._read()

    @property
    def project(self) -> Project:
        return Project(self.folder, self._home / "state")

    def environment(self, variables: Mapping[str, str]) -> dict[str, str]:
        launch = Launch(["sh"], self._copy.root, {**variables, **self._copy.own_state(variables)})
        return dict(self._copy.relocated(launch).env)

    def take(self) -> str:
        """The snapshot that it began as, with the agent's edits and none of our own links."""
        snapshots, now = self._snapshots, self._read()
        changes = snapshots.changes(self._as_furnished, now)
        paths = {path for each in changes for path in (each.path, each.old_path) if path}
        return snapshots.overlay(self._start, now, paths)

    def _read(self) -> str:
        return Worktree(self._snapshots.store, self.folder, self._home).read()


@contextmanager
def scratch_checkout(snapshots: Snapshots, digest: str) -> Generator[Scratch]:
    with temporary_folder() as home:
        yield Scratch(snapshots, digest, home)
