"""What a session remembers between turns. It is on disk, since each hook is a new process."""

import fcntl
import json
import re
from collections.abc import Generator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project, make_private, write_private
from ..core.records import as_json
from ..core.stored import load
from ..evidence.checks import Check
from ..evidence.snapshots import Snapshots
from ..evidence.workspaces import AgentSandbox
from .config.loading import ConfigText
from .task import OpenFinding

FORMAT = 1


@dataclass(frozen=True)
class Options:
    agent: str
    origin: str
    cwd: str
    label: str | None
    added: tuple[Check, ...]
    config: ConfigText | None  # named with --config, and so fixed for the session
    isolated: bool
    allow_preexisting: bool
    timeout: float | None


@dataclass(frozen=True)
class Move:
    """Edits that are not the agent's, made before a turn ended."""

    turn: int
    old: str
    new: str


@dataclass(frozen=True)
class Unexamined:
    """A turn whose edits no verdict has covered yet."""

    number: int
    start: str  # the source when the turn before it ended
    message: str


@dataclass
class State:
    options: Options
    latest: str  # the source when the last turn ended
    seen: str  # the source when we last looked
    frozen: str  # the source at the start, with the user's edits up to turn `settled`
    reflog_offset: int = 0
    turns: int = 0
    settled: int = 0  # the last turn that was examined to the end
    moves: list[Move] = field(default_factory=list[Move])
    unexamined: list[Unexamined] = field(default_factory=list[Unexamined])
    findings: list[OpenFinding] = field(default_factory=list[OpenFinding])
    regressions: list[str] = field(default_factory=list[str])
    requested: list[str] = field(default_factory=list[str])
    sandbox: AgentSandbox | None = None
    format: int = FORMAT

    def moved(self, snapshots: Snapshots, digest: str, first: int, last: int) -> str:
        """A source with the user's edits of these turns carried onto it."""
        for move in self.moves:
            if first <= move.turn <= last:
                digest = (
                    move.new if digest == move.old else snapshots.carry(digest, move.old, move.new)
                )
        return digest


class StateFile:
    def __init__(self, project: Project, session_id: str) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,127}", session_id):
            raise HoldsupError(
                f"{session_id!r} is not a session id. Use letters, digits and dashes."
            )
        self.path = project.state / "sessions" / f"{session_id}.json"
        self._written: tuple[bytes, State] | None = None

    def write(self, state: State) -> None:
        data = json.dumps(as_json(state)).encode()
        write_private(self.path, data)
        self._written = data, state

    def read(self) -> State:
        data = self.path.read_bytes()
        # Loading needs pydantic, which is slow to import, and mostly the file is our own.
        if self._written and self._written[0] == data:
            return deepcopy(self._written[1])
        return read_state(self.path)

    @contextmanager
    def changing(self) -> Generator[State]:
        with (make_private(self.path.parent) / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield (state := self.read())
            self.write(state)


def read_state(path: Path) -> State:
    try:
        state = load(State, json.loads(path.read_bytes()))
    except ValueError:
        state = None
    if state is None or state.format > FORMAT:
        raise HoldsupError(f"{path} is damaged, or from a newer holdsup. Start a new session.")
    return state
