"""What holdsup asks of an agent that writes an exam."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...core.records import Json
from .launch import Launch


@dataclass(frozen=True)
class Room:
    """The folders of one run. All but `off_limits` are removed afterwards."""

    checkout: Path  # it starts here, and may read it
    exam: Path  # it may write only here
    private: Path  # for its settings and its records
    off_limits: tuple[Path, ...]  # these hold the change, or the working agent's words


@dataclass(frozen=True)
class Usage:
    tokens_in: int = 0  # cached input included
    tokens_out: int = 0
    cached: int = 0  # the input that was read from the provider's cache

    @property
    def weight(self) -> int:
        """What the limit counts. Each request repeats those before it, at a tenth of the price."""
        return self.tokens_in - self.cached + self.cached // 10 + self.tokens_out


@dataclass
class Progress:
    """What its output has told so far."""

    usage: dict[str, Usage] = field(default_factory=dict[str, Usage])  # by the model's reply
    dollars: float | None = None
    error: str | None = None  # its own words for why it did not finish
    is_hopeless: bool = False  # it would go on trying for minutes, in vain
    has_declined: bool = False
    refused_writes: int = 0


class Examiner:
    """One run of an agent. It gets the prompt on stdin, and prints JSON lines."""

    login: str  # how a person signs in
    settings: tuple[str, ...] = ()  # the variables that lead to its login, wherever that is
    in_checkout: tuple[str, ...] = ()  # a project's settings for it, which are removed first

    def __init__(self) -> None:
        self.progress = Progress()

    def launch(self, program: str, room: Room, env: Mapping[str, str]) -> Launch:
        raise NotImplementedError

    def hear(self, row: Json) -> None:
        raise NotImplementedError

    def hear_log(self, line: str) -> bool:
        """Any other line. Returns whether it is routine, and so tells of no trouble."""
        return False

    def look(self) -> None:
        """Called now and then, for one that tells its usage elsewhere than in its output."""
