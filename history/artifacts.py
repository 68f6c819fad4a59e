"""The bulky files beside the journal. Each can be deleted without breaking the chain."""

import fcntl
import os
from pathlib import Path

from ..core.locks import is_held
from ..core.project import make_private

# Seconds of a recording. An agent may signal a turn's end before it has drawn the last words.
AFTERWARDS = 1.0
# What a turn without a verdict is called while it `is_checking`, and once that process has gone.
CHECKING, INTERRUPTED = "checking", "interrupted"


def diff_path(state: Path, verdict_id: str) -> Path:
    """The redacted unified diff of a turn or verdict."""
    return state / "diffs" / f"{verdict_id}.diff"


def recording_path(state: Path, session_id: str) -> Path:
    return state / "recordings" / f"{session_id}.cast"


def live_path(state: Path, turn_id: str) -> Path:
    """What a turn's checks print, redacted. It exists from the turn's end to its verdict."""
    return state / "live" / f"{turn_id}.log"


def hold_live(state: Path, turn_id: str) -> int:
    """Open a turn's live file for appending. The turn is "checking" while this stays open."""
    path = live_path(state, turn_id)
    make_private(path.parent)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    fcntl.flock(descriptor, fcntl.LOCK_SH)
    return descriptor


def is_checking(state: Path, turn_id: str) -> bool:
    """False once the process that owed this turn a verdict has gone, even by `kill -9`."""
    return is_held(live_path(state, turn_id))
