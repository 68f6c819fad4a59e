"""Which sessions have a turn under way in a worktree, so that none answers for another's edits.

Each has a file there. It is empty between turns, and its time is that of the latest start or end.
"""

import time
from contextlib import suppress
from pathlib import Path

from ..core.project import Project, write_private

LONGEST_TURN_SECONDS = 24 * 3600


def began(root: Path, session: str) -> float | None:
    """When its turn did. None where it has none under way."""
    with suppress(OSError):
        status = (_folder(root) / session).stat()
        return status.st_mtime if status.st_size else None
    return None


def note(root: Path, session: str, is_at_work: bool) -> None:
    if is_at_work != (began(root, session) is not None):
        write_private(_folder(root) / session, b"at work" if is_at_work else b"")


def has_another(root: Path, session: str, since: float) -> bool:
    """Whether another session has been at work there, at any time since then."""
    for path in _folder(root).glob("[!.]*"):
        with suppress(OSError):
            status = path.stat()
            if time.time() - status.st_mtime > LONGEST_TURN_SECONDS:
                path.unlink()  # an agent that was killed leaves its turn open
            elif path.name != session and (status.st_size or status.st_mtime >= since):
                return True
    return False


def _folder(root: Path) -> Path:
    return Project.at(root).state / "at-work"
