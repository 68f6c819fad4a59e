"""The file in which `watch` follows a turn's checks, and the one by which it cancels them."""

import contextlib
import os
from pathlib import Path

from ...core.project import Project, write_private
from ...core.redact import REACH, redact
from ...core.text import printable
from ...history.artifacts import hold_live, is_checking, live_path
from ..request import Interrupted

_MAX_BYTES = 1 << 20
_BACKLOG = 1 << 14


def cancel(project: Project, turn_id: str) -> bool:
    """Ask whichever process runs this turn's checks to end them. False where none does."""
    request = _cancel_path(project.state, turn_id)
    write_private(request, b"")
    # Asked afterwards, so that checks which end just now leave no request behind.
    if is_checking(project.state, turn_id):
        return True
    request.unlink(missing_ok=True)
    return False


def is_cancelled(state: Path, turn_id: str) -> bool:
    return _cancel_path(state, turn_id).exists()


def awaits_the_examiner(state: Path, turn_id: str) -> bool:
    """Whether the turn's checks are done, and its verdict lacks only the examiner's tests."""
    return _awaiting_path(state, turn_id).exists()


def _awaiting_path(state: Path, turn_id: str) -> Path:
    return live_path(state, turn_id).with_suffix(".examiner")


def _cancel_path(state: Path, turn_id: str) -> Path:
    return live_path(state, turn_id).with_suffix(".cancel")


def _text(output: bytes) -> str:
    return printable(output.decode(errors="replace"))


class LiveOutput:
    """While this is open, the turn shows as "checking"."""

    def __init__(self, project: Project, turn_id: str) -> None:
        self._path = live_path(project.state, turn_id)
        self._cancel = _cancel_path(project.state, turn_id)
        self._awaiting = _awaiting_path(project.state, turn_id)
        self._descriptor = hold_live(project.state, turn_id)
        self._unfinished = b""
        self._before = ""  # a key's first line tells that the next ones are secret

    def write(self, chunk: bytes) -> None:
        """Raises `Interrupted` once the checks are cancelled."""
        if self._cancel.exists():
            raise Interrupted
        # A line is held back until it ends, since half a secret cannot be recognised.
        data = self._unfinished + chunk
        if len(data) > _BACKLOG:
            kept = data[-_BACKLOG:].partition(b"\n")[2]  # nobody reads that fast
            self._before += _text(data[: len(data) - len(kept)][-REACH:])
            data = kept
        lines, newline, self._unfinished = data.rpartition(b"\n")
        if self._unfinished.endswith((b"..", b"%]")):  # a runner's progress
            lines, self._unfinished = data, b""
            newline = b""
        if not (lines or newline):
            return
        seen = self._before + _text(lines + newline)
        text = redact(seen, len(self._before))
        self._before = seen[-REACH:]
        with contextlib.suppress(OSError):
            if os.fstat(self._descriptor).st_size > _MAX_BYTES:
                os.ftruncate(self._descriptor, 0)
            os.write(self._descriptor, text.encode())

    def await_the_examiner(self) -> None:
        if not self._awaiting.exists():
            self.write(b"Waiting for the examiner to write its tests.\n")
            with contextlib.suppress(OSError):
                write_private(self._awaiting, b"")

    def close(self) -> None:
        self._awaiting.unlink(missing_ok=True)
        self._path.unlink(missing_ok=True)
        os.close(self._descriptor)
        self._cancel.unlink(missing_ok=True)
