"""What a session's work is held to. It lies beside the state of a session that has any."""

import json
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ...core.locks import locked
from ...core.project import write_private
from ...core.records import as_json
from ...core.stored import load
from ..exams.orders import Order
from .prompts import Prompt

FORMAT = 1


@dataclass(frozen=True)
class Frozen:
    """What a flag or a config key named, as it was then."""

    named: str
    content: str | None = None  # the hidden tests' digest, or the request's text
    trouble: str | None = None  # why there is none. An agent may read it, so it has no path


@dataclass(frozen=True)
class Examiner:
    command: str
    seconds: float
    tokens: int


@dataclass
class Assignment:
    hidden: Frozen | None = None
    hidden_folder: str | None = None  # absolute; None once the config names none
    written: Frozen | None = None  # a request in a file, which takes the prompts' place
    examiner: Examiner | None = None
    prompts: list[Prompt] = field(default_factory=list[Prompt])
    conversation: str | None = None  # the agent's own id for it
    branch: str | None = None  # when a turn last began or ended
    has_left: bool = False  # the last turn went to another branch, and did no work there
    order: Order | None = None  # the latest that was placed
    awaited: dict[str, str] = field(default_factory=dict[str, str])  # orders' keys, by turn id
    # The ids of findings, by their rule.
    unmet: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    announced: list[str] = field(default_factory=list[str])  # those that the user was alerted to
    keeps_prompts: bool = True  # once the session has ended
    is_shared: bool = False  # it is from the worktree where the conversation began
    is_closed: bool = False
    was_lost: bool = False  # an earlier file was damaged
    format: int = FORMAT


def read_assignment(path: Path) -> Assignment:
    try:
        stored = load(Assignment, json.loads(path.read_bytes()))
    except FileNotFoundError:
        return Assignment()
    except ValueError:
        return Assignment(was_lost=True)
    return stored if stored.format <= FORMAT else Assignment(was_lost=True)


@contextmanager
def changing(path: Path) -> Generator[Assignment]:
    with locked(path.parent / "assigning"):
        assignment = read_assignment(path)
        yield assignment
        write_private(path, json.dumps(as_json(assignment)).encode())
