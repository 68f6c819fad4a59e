"""A transcript that is still being written."""

import time
from contextlib import suppress
from pathlib import Path

from .reader import AgentTurn, Reader

_LAG_SECONDS = 1.0  # how long a transcript may take to catch up with the agent's hook
_LOOK_BACK = 1 << 20


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


class Tail:
    def __init__(self, path: Path, reader: Reader, offset: int) -> None:
        self.path = path
        self.offset = offset
        self.reader = reader
        self.ended: AgentTurn | None = None  # what the transcript has closed since `take`
        self.running_before: set[str] = set()  # the background work that began before the offset

    def look_back(self) -> None:
        """The rows before the offset are of no turn, but name the model and the tokens so far."""
        with suppress(OSError), self.path.open("rb") as file:
            start = file.seek(max(0, self.offset - _LOOK_BACK))
            for line in file.read(self.offset - start).splitlines():
                self.reader.feed(line)
        self.reader.take()
        self.running_before = {task.id for task in self.reader.still_running()}

    def catch_up(self) -> bool:
        """Read the whole lines that were added. Returns whether there were any."""
        start = self.offset
        size = size_of(self.path)
        if size <= start:
            self.offset = size  # if it was cut short, what remains is old
            return False
        with self.path.open("rb") as file:
            file.seek(start)
            for line in file:
                if line.endswith(b"\n"):
                    self.offset += len(line)
                    self._keep(self.reader.feed(line))
        return self.offset > start

    def wait_for(self, message: str) -> None:
        """Until it holds the end of this message, or any words if that is empty. Not for long."""
        deadline = time.monotonic() + _LAG_SECONDS
        self.catch_up()
        while not self._ends_with(message) and time.monotonic() < deadline:
            time.sleep(0.02)
            self.catch_up()

    def peek(self) -> AgentTurn | None:
        """What `take` would give, without taking it."""
        self.catch_up()
        turn = AgentTurn()
        if self.ended:
            turn.extend(self.ended)
        if self.reader.turn.answered or self.reader.turn.interrupted:
            turn.extend(self.reader.turn)
        return turn if turn.answered or turn.interrupted else None

    def take(self) -> AgentTurn | None:
        """All that the agent did since the last call, as one turn."""
        self.catch_up()
        self._keep(self.reader.take())
        turn = self.ended
        self.ended = None
        return turn

    def _ends_with(self, message: str) -> bool:
        words = self.reader.turn.message.strip()
        if not words:
            return False
        return not message or message.strip().endswith(words)

    def _keep(self, turn: AgentTurn | None) -> None:
        if turn and self.ended:
            self.ended.extend(turn)
        elif turn:
            self.ended = turn
