"""The scratch checkout that an examiner works in, and the folder that it writes."""

import os
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project, state_home
from ...core.worktrees import shared_git_folder, worktrees_of
from ...evidence.layout import is_test_file
from ...evidence.snapshots import Snapshots
from ...evidence.snapshots.checkout import Checkout, remove
from ...evidence.snapshots.copies_folder import plain_name
from ...evidence.snapshots.store import GitError, run_git, split
from ...evidence.workspaces.leftovers import cleared_afterwards
from ...evidence.workspaces.workspace import temporary_folder
from ...verdicts.exams.papers import Files, read_folder
from ..agents.examiner import Room
from ..projects import EXAMINERS_MARK

_GIT_SETTINGS = (
    "user.name=holdsup", "user.email=holdsup@localhost", "gc.auto=0", "maintenance.auto=false",
    "core.bigFileThreshold=1", "pack.compression=0", "core.safecrlf=false",
)  # fmt: skip


@contextmanager
def room_for(project: Project, base: str) -> Generator[Room]:
    trees = worktrees_of(project.root)
    places = (*trees, shared_git_folder(project.root), project.state, state_home())
    off_limits = tuple(dict.fromkeys(each.resolve() for each in places if each))
    with temporary_folder(outside=off_limits) as home:  # noqa: SIM117
        with cleared_afterwards(home, lambda: remove(home)):
            checkout = home / "tree" / plain_name(project.name)
            room = Room(checkout, home / "exam", home / "private", off_limits)
            room.exam.mkdir()
            room.private.mkdir()
            _check_out(project, base, room)
            yield room


def _check_out(project: Project, base: str, room: Room) -> None:
    snapshots = Snapshots(project)
    checkout = Checkout(snapshots.store, room.checkout, room.private / "index", project.root)
    with snapshots.store.lease.working():
        snapshots.require(base)
        checkout.move_to(base)
    for link in (room.checkout / each for each in checkout.links):
        if not _leads_into(link, room.checkout):
            link.unlink(missing_ok=True)
    # A repository of its own: tools that look for a project's root stop here.
    _git(room, "init", "--quiet", "--template=")
    (room.checkout / EXAMINERS_MARK).touch()
    _git(room, "add", "--all", "--force")
    _git(room, "commit", "--quiet", "--allow-empty", "--message=Before the work")


def _git(room: Room, *args: str) -> bytes:
    env = {
        "PATH": os.environ.get("PATH", os.defpath),
        "GIT_DIR": str(room.checkout / ".git"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    settings = (word for setting in _GIT_SETTINGS for word in ("-c", setting))
    return run_git([*settings, *args], room.checkout, env)


def _leads_into(link: Path, folder: Path) -> bool:
    return Path(os.path.realpath(link)).is_relative_to(folder)


def lay_out(room: Room, files: Files) -> None:
    for path, content in files.items():
        (room.exam / path).parent.mkdir(parents=True, exist_ok=True)
        (room.exam / path).write_bytes(content)


def written_exam(room: Room) -> Files:
    """Of links, only those count that lead to a file in the folder."""
    if room.exam.is_symlink() or not room.exam.is_dir():
        raise HoldsupError("it removed or replaced the folder $HOLDSUP_EXAM. Have it write there.")
    for folder, folders, files in os.walk(room.exam):
        for path in (Path(folder, name) for name in (*folders, *files)):
            if path.is_symlink() and not (_leads_into(path, room.exam) and path.is_file()):
                path.unlink()
    try:
        return read_folder(room.exam)
    except HoldsupError:  # its words may name a file of the exam
        raise HoldsupError(
            "its files are too many, too large or unreadable. Have it write only tests."
        ) from None


def has_tests_in_checkout(room: Room) -> bool:
    """New or edited ones, which belonged in the exam's folder."""
    try:
        listed = _git(room, "ls-files", "-z", "--others", "--modified", "--exclude-standard")
    except GitError:
        return False
    paths = map(os.fsdecode, split(listed))
    return any(is_test_file(path) and (room.checkout / path).exists() for path in paths)
