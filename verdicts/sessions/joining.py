"""What a worktree held when a turn began, where no snapshot was taken then."""

import re
from contextlib import suppress
from pathlib import Path

from ...core.project import Project
from ...core.records import paths_of
from ...evidence.git import resolve_commit
from ...evidence.reflog import reflog_path
from ...evidence.snapshots import Snapshots

_MOVE = re.compile(rb"^(\w+) (\w+) ", re.MULTILINE)
_CLOCK_TICK = 0.01  # seconds by which the time of a file may lag


def source_then(project: Project, began: float, reflog_offset: int | None) -> str:
    """Its commit then, with the edits that are older than the turn. With no offset, it is new."""
    snapshots = Snapshots(project)
    commit = _commit_then(project.root, reflog_offset or 0)
    if commit is None:
        return snapshots.take()
    committed = snapshots.of_commit(commit)
    if reflog_offset is None:
        return committed
    return source_at(snapshots, committed, began - _CLOCK_TICK)


def source_at(snapshots: Snapshots, earlier: str, time: float) -> str:
    """An earlier source, with each file that has not been touched since that time as it is now."""
    now = snapshots.take()
    paths = paths_of(snapshots.changes(earlier, now))
    root = snapshots.project.root
    older = [path for path in paths if _changed_at(root / path) < time]
    return snapshots.overlay(earlier, now, older)


def _commit_then(root: Path, offset: int) -> str | None:
    path = reflog_path(root)
    if path is None:
        return None
    with suppress(OSError), path.open("rb") as reflog:
        reflog.seek(offset)
        if first := _MOVE.search(reflog.read()):
            old, new = first[1].decode(), first[2].decode()
            return old if old.strip("0") else new
    return resolve_commit(root, "HEAD")


def _changed_at(path: Path) -> float:
    """No program can set this time. A file that has gone left its mark on its folder."""
    try:
        return path.lstat().st_ctime
    except OSError:
        return _changed_at(path.parent)
