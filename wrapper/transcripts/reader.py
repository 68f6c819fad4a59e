"""What all transcript readers share. The same reader serves live turns and `audit`."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from ...core.actions import Action, Edited, Prompted, Ran
from ...core.records import Json
from ..pending import Task
from .files import lines_of

OUTPUT_KEPT = 32_000

_MOST_UNANSWERED = 200


@dataclass
class AgentTurn:
    """One turn as the agent recorded it. None is for what the record does not say."""

    message: str = ""  # the last thing that the model said
    model: str | None = None
    tokens_in: int | None = None  # cached input included
    tokens_out: int | None = None  # reasoning included
    actions: list[Action] = field(default_factory=list[Action])
    time: str | None = None  # of its last row, in ISO 8601
    users_command_ended: str | None = None  # when, if that set the turn off in place of a prompt
    interrupted: bool = False  # by the user, or by an error
    has_commands: bool = True  # `actions` has all that it ran
    is_copy: bool = False  # of a turn in the session that this one was forked from

    @property
    def has_worked(self) -> bool:
        return any(isinstance(action, Ran | Edited) for action in self.actions)

    @property
    def prompts(self) -> list[str]:
        return [action.text for action in self.actions if isinstance(action, Prompted)]

    @property
    def answered(self) -> bool:
        return bool(self.message or self.has_worked or self.tokens_out)

    def ran(
        self, command: str, exit_code: int | None, output: str = "", folder: str | None = None
    ) -> None:
        self.actions.append(Ran(command, exit_code, output[-OUTPUT_KEPT:], folder))

    def edited(self, path: str, before: str | None = None, after: str | None = None) -> None:
        self.actions.append(Edited(path, before, after))

    def used(self, tokens_in: int, tokens_out: int) -> None:
        self.tokens_in = (self.tokens_in or 0) + tokens_in
        self.tokens_out = (self.tokens_out or 0) + tokens_out

    def extend(self, later: "AgentTurn") -> None:
        self.actions += later.actions
        if later.tokens_in is not None:
            self.used(later.tokens_in, later.tokens_out or 0)
        self.message = later.message or self.message
        self.model = later.model or self.model
        self.time = later.time
        self.users_command_ended = later.users_command_ended or self.users_command_ended
        self.interrupted = later.interrupted


class Reader:
    """Takes a transcript line by line, and keeps only the turn that is under way."""

    records_commands: ClassVar[bool] = True  # and edits
    records_interruptions: ClassVar[bool] = True
    dates_each_turn: ClassVar[bool] = True  # else a turn has the time of its session's start

    def __init__(self, path: Path | None = None) -> None:
        self.path = path  # of the transcript. What its sub-agents did may lie beside it
        self.turn = AgentTurn()
        self.model: str | None = None
        self.folder: str | None = None  # where the agent worked
        self.sessions = 0  # how many have begun, where one file holds several
        self.unknown = 0  # rows of a kind that we do not know
        self.unreadable = 0  # lines that were passed over as torn or of an unexpected shape
        self.has_read_a_row = False
        # What came while the model was silent. It counts once the model answers, so it neither
        # makes a turn nor bears on the words before it.
        self._unanswered: deque[Action] = deque(maxlen=_MOST_UNANSWERED)

    @classmethod
    def recognises(cls, line: bytes) -> bool:
        """Whether this line, from near a file's start, shows the file to be in this format."""
        return False

    @classmethod
    def lines(cls, path: Path) -> Iterator[bytes]:
        return lines_of(path)

    def turns(self, lines: Iterable[bytes]) -> Iterator[AgentTurn]:
        yield from filter(None, map(self.feed, lines))
        if last := self.take():
            yield last

    def feed(self, line: bytes) -> AgentTurn | None:
        """Returns the turn that this line ends, if any."""
        try:
            ended = self._read_line(line)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            self.unreadable += 1
            return None
        self.has_read_a_row = self.has_read_a_row or bool(line.strip())
        return ended

    def take(self) -> AgentTurn | None:
        """End the turn under way. None where the model has done nothing in it."""
        turn = self.turn
        self.turn = AgentTurn()
        turn.model = self.model
        turn.has_commands = self.records_commands
        return turn if turn.answered or turn.interrupted else None

    def still_running(self) -> list[Task]:
        """The background work whose end is not on record."""
        return []

    def _read_line(self, line: bytes) -> AgentTurn | None:
        return self._read_row(json.loads(line)) if line.strip() else None

    def _read_row(self, row: Json) -> AgentTurn | None:
        raise NotImplementedError

    def _prompted(self, text: str) -> None:
        if text.strip():
            self._unanswered.append(Prompted(text[-OUTPUT_KEPT:]))

    def _model_answers(self) -> None:
        self.turn.actions += self._unanswered
        self._unanswered.clear()


def text_of(content: str | list[Json]) -> str:
    """The words in a message's content, which is a string or a list of parts."""
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content if not part.get("thought"))
