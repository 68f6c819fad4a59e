"""Keep a project's state under its cap without being asked, and without being waited for."""

import contextlib
import time
from pathlib import Path

from ..core.project import Project, write_private

_EVERY_SECONDS = 24 * 3600


def stamp_of(project: Project) -> Path:
    """Its time is that of the last pruning. It is not empty if the snapshots were in use then."""
    return project.state / "pruned"


def prune_if_due(project: Project, closing: bool = False) -> None:
    """Start `pruning` in a process of its own: daily, and on `closing` if work was left."""
    stamp = stamp_of(project)
    with contextlib.suppress(OSError, RuntimeError):
        if not stamp.exists():
            write_private(stamp, b"")
        last = stamp.stat()
        if abs(time.time() - last.st_mtime) > _EVERY_SECONDS or (closing and last.st_size):
            from ..core.background import detach

            write_private(stamp, b"")
            detach(f"{__package__}.pruning", str(project.state))
