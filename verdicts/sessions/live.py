"""The file in which `watch` follows a turn's checks."""

import contextlib
import os

from ...core.project import Project
from ...core.redact import redact
from ...core.text import printable
from ...history.artifacts import hold_live, live_path

_MAX_BYTES = 1 << 20
_BACKLOG = 1 << 14


class LiveOutput:
    """While this is open, the turn shows as "checking"."""

    def __init__(self, project: Project, turn_id: str) -> None:
        self._path = live_path(project.state, turn_id)
        self._descriptor = hold_live(project.state, turn_id)
        self._unfinished = b""

    def write(self, chunk: bytes) -> None:
        """A line is held back until it ends, since half a secret cannot be recognised."""
        data = self._unfinished + chunk
        if len(data) > _BACKLOG:
            data = data[-_BACKLOG:].partition(b"\n")[2]  # nobody reads that fast
        lines, newline, self._unfinished = data.rpartition(b"\n")
        if self._unfinished.endswith((b"..", b"%]")):  # a runner's progress
            lines, self._unfinished = data, b""
            newline = b""
        text = redact(printable((lines + newline).decode(errors="replace")))
        with contextlib.suppress(OSError):
            if os.fstat(self._descriptor).st_size > _MAX_BYTES:
                os.ftruncate(self._descriptor, 0)
            os.write(self._descriptor, text.encode())

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        os.close(self._descriptor)
