"""Read a growing file of lines by offset: its end first, then what is added and what is older."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from ..core.errors import HoldsupError
from .journal import Journal
from .lines import Record, records_in

_FIRST_BYTES = 1 << 20
_STEP_BYTES = 4 << 20


class Tail:
    """The bytes from `_start` to `_end` have been read. Both stand at the start of a line."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._start = self._end = 0
        self._last_bytes = b""  # those before `_end`, by which we know the file again
        self._seen: tuple[int, int, int] | None = None

    @property
    def unread(self) -> int:
        """The size of what `older` has yet to give."""
        return self._start

    @property
    def size(self) -> int:
        return self._end

    def changed(self) -> bool:
        return self._stamp() != self._seen

    def replaced(self) -> bool:
        """Whether what we have read is no longer what the file holds."""
        return self._read(self._end - len(self._last_bytes), self._end) != self._last_bytes

    def newer(self, limit: int) -> bytes:
        """About `limit` bytes of the whole lines added since the last call."""
        stamp = self._stamp()
        size = stamp[1] if stamp else 0
        if not self._end:
            self._start = self._end = self._line_start(size - _FIRST_BYTES)
        stop = self._line_start(min(size, self._end + limit))
        if stop <= self._end:  # one very long line, or one that is still being written
            stop = max(self._end, self._line_start(size))
        if size - self._end <= limit or stop == self._end:
            self._seen = stamp
        data = self._read(self._end, stop)
        self._end += len(data)
        self._last_bytes = (self._last_bytes + data[-80:])[-80:]
        return data

    def older(self, limit: int) -> bytes:
        """About `limit` bytes of the whole lines just before those read so far."""
        stop, self._start = self._start, self._line_start(self._start - limit)
        return self._read(self._start, stop)

    def _line_start(self, offset: int) -> int:
        while offset > 0:
            start = max(0, offset - (1 << 14))
            if (newline := self._read(start, offset).rfind(b"\n")) >= 0:
                return start + newline + 1
            offset = start
        return 0

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise unreadable(self.path, error) from None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _read(self, start: int, stop: int) -> bytes:
        try:
            with self.path.open("rb") as file:
                file.seek(start, os.SEEK_SET)
                return file.read(stop - start)
        except (FileNotFoundError, NotADirectoryError):
            return b""
        except OSError as error:
            raise unreadable(self.path, error) from None


def newest_first(state: Path, *kinds: str, holding: str = "") -> Iterator[Record]:
    """Only lines that contain the text `holding` are parsed. Damaged ones are passed over."""
    tail = Tail(Journal(state).path)
    wanted = holding.encode(errors="replace")
    chunk = tail.newer(sys.maxsize)
    while chunk:
        if wanted in chunk:
            lines = (line for line in reversed(chunk.split(b"\n")) if wanted in line)
            yield from records_in(lines, tail.path, kinds)
        chunk = tail.older(_STEP_BYTES)


def unreadable(path: Path, error: OSError) -> HoldsupError:
    return HoldsupError(f"cannot read {path}: {error.strerror}. Check the path and its rights.")
