"""The relay's end of the socket to the observer. It never blocks, whatever the observer does."""

import select
import socket
import time
from collections import deque
from collections.abc import Iterator

from ..frames import Frame, Kind, Unpacker

# Output goes in batches, so that an echoed key does not wake a second process.
_BATCH_SECONDS = 0.025
_BATCH_BYTES = 1 << 17
_MAX_BACKLOG = 16 << 20


class Link:
    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)
        self._connection = connection
        self._unpacker = Unpacker()
        self._batch: list[bytes] = []
        self._batch_kind = Kind.OUTPUT
        self._batch_size = 0
        self._backlog: deque[Frame] = deque()
        self._backlog_size = 0
        self._sending = memoryview(b"")
        self.alive = True
        self.latest = 0.0  # the time of the newest frame

    def fileno(self) -> int:
        return self._connection.fileno()

    @property
    def behind(self) -> bool:
        return bool(self._sending)

    def copy(self, kind: Kind, data: bytes) -> None:
        """Pass on what the agent printed, soon."""
        if kind is not self._batch_kind:
            self._close_batch()
            self._batch_kind = kind
        if not self._batch:
            self.latest = time.monotonic()
        self._batch.append(data)
        self._batch_size += len(data)
        if self._batch_size >= _BATCH_BYTES:
            self._close_batch()

    def tell(self, kind: Kind, data: bytes = b"") -> None:
        self._close_batch()
        self.latest = time.monotonic()
        self._queue(Frame(kind, data, self.latest))

    def tick(self) -> float | None:
        """Send what is due. Returns the seconds until more is."""
        if not self._batch:
            return None
        if (left := self.latest + _BATCH_SECONDS - time.monotonic()) > 0:
            return left
        self._close_batch()
        return None

    def send(self) -> None:
        while self._sending or self._backlog:
            if not self._sending:
                frame = self._backlog.popleft()
                self._backlog_size -= len(frame.data)
                self._sending = memoryview(frame.pack())
            try:
                self._sending = self._sending[self._connection.send(self._sending) :]
            except BlockingIOError:
                return
            except OSError:
                self._sending = memoryview(b"")  # `receive` will find that it has gone

    def receive(self) -> list[Frame]:
        try:
            data = self._connection.recv(1 << 16)
        except BlockingIOError:
            return []
        except OSError:
            data = b""
        self.alive = bool(data)
        return list(self._unpacker.feed(data))

    def wait(self, seconds: float) -> Iterator[Frame]:
        """The frames that come next, for when there is no agent to serve."""
        readable, writable, _ = select.select([self], [self] if self.behind else [], [], seconds)
        if writable:
            self.send()
        if readable:
            yield from self.receive()

    def _close_batch(self) -> None:
        if self._batch:
            self._queue(Frame(self._batch_kind, b"".join(self._batch), self.latest))
            self._batch, self._batch_size = [], 0

    def _queue(self, frame: Frame) -> None:
        self._backlog.append(frame)
        self._backlog_size += len(frame.data)
        if self._backlog_size > _MAX_BACKLOG:
            self._drop_oldest_output()
        self.send()

    def _drop_oldest_output(self) -> None:
        """The newest output stays, since that is where the agent's message is."""
        kept: list[Frame] = []
        while self._backlog_size > _MAX_BACKLOG // 2:
            frame = self._backlog.popleft()
            if frame.kind not in (Kind.OUTPUT, Kind.ERRORS, Kind.GAP):
                kept.append(frame)
                continue
            self._backlog_size -= len(frame.data)
            if not kept or kept[-1].kind is not Kind.GAP:
                kept.append(Frame(Kind.GAP, time=frame.time))
        self._backlog.extendleft(reversed(kept))
