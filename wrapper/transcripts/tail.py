"""A transcript that is still being written."""

from pathlib import Path

from .reader import AgentTurn, Reader


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


class Tail:
    def __init__(self, path: Path, reader: Reader, offset: int) -> None:
        self.path = path
        self.offset = offset
        self._reader = reader
        self.ended: AgentTurn | None = None  # what the transcript has closed since `take`

    def catch_up(self) -> bool:
        """Read the whole lines that were added. Returns whether there were any."""
        start, size = self.offset, size_of(self.path)
        if size <= start:
            self.offset = size  # if it was cut short, what remains is old
            return False
        with self.path.open("rb") as file:
            file.seek(start)
            for line in file:
                if line.endswith(b"\n"):
                    self.offset += len(line)
                    self._keep(self._reader.feed(line))
        return self.offset > start

    def take(self) -> AgentTurn | None:
        """All that the agent did since the last call, as one turn."""
        self.catch_up()
        self._keep(self._reader.take())
        turn, self.ended = self.ended, None
        return turn

    def _keep(self, turn: AgentTurn | None) -> None:
        if turn and self.ended:
            self.ended.extend(turn)
        elif turn:
            self.ended = turn
