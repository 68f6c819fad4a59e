"""What the relay and the observer say to each other, over a socket pair."""

import struct
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

HOLD_SECONDS = 5.0  # the longest that an Enter waits for a silent observer

_HEADER = struct.Struct("!BdI")


class Kind(IntEnum):
    # From the relay. It tells that keys were pressed, never which.
    OUTPUT = auto()
    ERRORS = auto()  # stderr, where it is apart from stdout
    GAP = auto()  # output was dropped, because the observer fell behind
    RESIZE = auto()  # "COLUMNS ROWS"
    KEYS = auto()  # the first keys since the last Enter
    ENTER = auto()  # with data if it is held until RELEASE
    TYPED = auto()  # the answer to a TYPE that went through
    EXIT = auto()  # the agent's exit code, negative for a signal
    SKIP = auto()  # do not finish the pending checks

    # From the observer.
    READY = auto()  # JSON: what to start, and what to say first
    REFUSED = auto()  # a usage error
    NOTIFY = auto()  # bytes for the user's terminal
    RELEASE = auto()  # let the held Enter through
    KEEP_HOLDING = auto()
    NEVER_HOLD = auto()  # the agent's own hooks tell of prompts
    TYPE = auto()  # keys for the agent, void if any frame is later than this one's time
    SAY = auto()  # text for stderr, once the agent has gone
    DONE = auto()  # the exit code of the last verdict


class Frame(NamedTuple):
    kind: Kind
    data: bytes = b""
    time: float = 0.0  # on the monotonic clock

    def pack(self) -> bytes:
        return _HEADER.pack(self.kind, self.time, len(self.data)) + self.data


class Unpacker:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[Frame]:
        self._buffer += data
        while len(self._buffer) >= _HEADER.size:
            kind, time, size = _HEADER.unpack_from(self._buffer)
            end = _HEADER.size + size
            if len(self._buffer) < end:
                return
            frame = Frame(Kind(kind), bytes(self._buffer[_HEADER.size : end]), time)
            del self._buffer[:end]
            yield frame
