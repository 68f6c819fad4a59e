"""What a worktree held when a turn began, worked out after the agent has gone there."""

import re
from contextlib import suppress
from pathlib import Path

from ...core.project import Project
from ...core.worktrees import git_folder
from ...evidence.git import resolve_commit
from ...evidence.snapshots import Snapshots

_MOVE = re.compile(rb"^(\w+) (\w+) ", re.MULTILINE)
_CLOCK_TICK = 0.01  # seconds by which the time of a file may lag


def reflog_of(root: Path) -> Path:
    return (git_folder(root) or root) / "logs" / "HEAD"


def source_then(project: Project, began: float, reflog_offset: int | None) -> str:
    """Its commit then, with the edits that are older than the turn. With no offset, it is new."""
    snapshots = Snapshots(project)
    now = snapshots.take()
    commit = _commit_then(project.root, reflog_offset or 0)
    if commit is None:
        return now
    committed = snapshots.of_commit(commit)
    if reflog_offset is None:
        return committed
    changes = snapshots.changes(committed, now)
    paths = {path for each in changes for path in (each.path, each.old_path) if path}
    older = [path for path in paths if _changed_at(project.root / path) < began - _CLOCK_TICK]
    return snapshots.overlay(committed, now, older)


def _commit_then(root: Path, offset: int) -> str | None:
    with suppress(OSError), reflog_of(root).open("rb") as reflog:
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
