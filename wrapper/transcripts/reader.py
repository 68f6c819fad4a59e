"""What all transcript readers share."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ...core.records import AgentCommand, Json

_OUTPUT_KEPT = 8000


@dataclass
class AgentTurn:
    """One turn as the agent recorded it. None is for what the record does not say."""

    message: str = ""  # the last thing that the model said
    model: str | None = None
    tokens_in: int | None = None  # cached input included
    tokens_out: int | None = None  # reasoning included
    commands: list[AgentCommand] = field(default_factory=list[AgentCommand])
    outputs: list[str] = field(default_factory=list[str])  # the end of each command's
    edits: list[str] = field(default_factory=list[str])  # by its edit tools, not by commands
    time: str | None = None  # of its last row, in ISO 8601
    interrupted: bool = False  # by the user, or by an error

    @property
    def answered(self) -> bool:
        return bool(self.message or self.commands or self.edits or self.tokens_out)

    def ran(self, command: str, exit_code: int | None, output: str = "") -> None:
        self.commands.append(AgentCommand(command, exit_code))
        self.outputs.append(output[-_OUTPUT_KEPT:])

    def edited(self, path: str) -> None:
        self.commands = [replace(command, edited_since=True) for command in self.commands]
        if path not in self.edits:
            self.edits.append(path)

    def used(self, tokens_in: int, tokens_out: int) -> None:
        self.tokens_in = (self.tokens_in or 0) + tokens_in
        self.tokens_out = (self.tokens_out or 0) + tokens_out

    def extend(self, later: "AgentTurn") -> None:
        for path in later.edits:
            self.edited(path)
        self.commands += later.commands
        self.outputs += later.outputs
        if later.tokens_in is not None:
            self.used(later.tokens_in, later.tokens_out or 0)
        self.message, self.model = later.message or self.message, later.model or self.model
        self.time, self.interrupted = later.time, later.interrupted


class Reader:
    """Takes a transcript line by line, and keeps only the turn that is under way."""

    def __init__(self) -> None:
        self.turn = AgentTurn()
        self.model: str | None = None
        self.folder: str | None = None  # where the agent worked
        self.unreadable = 0  # lines that were passed over as torn or of an unexpected shape

    def turns(self, lines: Iterable[bytes]) -> Iterator[AgentTurn]:
        yield from filter(None, map(self.feed, lines))
        if last := self.take():
            yield last

    def feed(self, line: bytes) -> AgentTurn | None:
        """Returns the turn that this line ends, if any."""
        try:
            return self._read_line(line)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            self.unreadable += 1
            return None

    def take(self) -> AgentTurn | None:
        """End the turn under way. None where the model has done nothing in it."""
        turn, self.turn = self.turn, AgentTurn()
        turn.model = self.model
        return turn if turn.answered or turn.interrupted else None

    def _read_line(self, line: bytes) -> AgentTurn | None:
        return self._read_row(json.loads(line)) if line.strip() else None

    def _read_row(self, row: Json) -> AgentTurn | None:
        raise NotImplementedError


def text_of(content: str | list[Json]) -> str:
    """The words in a message's content, which is a string or a list of parts."""
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content if not part.get("thought"))
