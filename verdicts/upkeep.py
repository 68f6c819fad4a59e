"""Keep a project's state under its cap without being asked, and without being waited for."""

import contextlib
import time

from ..core.project import Project, write_private

_EVERY_SECONDS = 24 * 3600


def prune_if_due(project: Project) -> None:
    """Mostly one `stat`. Once a day it starts `pruning` in a process of its own."""
    stamp = project.state / "pruned"
    with contextlib.suppress(OSError, RuntimeError):
        if not stamp.exists():
            write_private(stamp, b"")
        elif abs(time.time() - stamp.stat().st_mtime) > _EVERY_SECONDS:
            from ..core.background import detach

            stamp.touch()
            detach(f"{__package__}.pruning", str(project.state))
