"""What a session remembers between turns. It is on disk, since each hook is a new process."""

import json
import re
from collections.abc import Generator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.locks import locked
from ...core.project import Project, write_private
from ...core.records import Finding, Json, as_json
from ...core.stored import load
from ...core.tables import as_table, json_table
from ...evidence.reflog import Mark
from ...evidence.snapshots import Snapshots
from ...evidence.workspaces import AgentSandbox
from ..options import Options

FORMAT = 2
MAX_MESSAGE = 1 << 18
TASK_SUFFIX = ".task"  # of the file that has what the session's work is held to


@dataclass(frozen=True)
class Move:
    """Edits that are not the agent's, made before a turn ended."""

    turn: int
    old: str
    new: str
    whole: tuple[str, ...] = ()  # files that become as in `new`, whatever they held

    def onto(self, snapshots: Snapshots, digest: str) -> str:
        carried = snapshots.carry(digest, self.old, self.new)
        return snapshots.overlay(carried, self.new, self.whole) if self.whole else carried


@dataclass(frozen=True)
class Unexamined:
    """A turn whose edits no verdict has covered yet."""

    number: int
    start: str  # the source when the turn before it ended
    message: str
    commit: str | None = None  # HEAD when it began


@dataclass(frozen=True)
class EarlierFinding:
    """Release 0.1 kept a finding in its session. It joins the repository's at the next turn."""

    finding: Finding
    base: str


@dataclass
class State:
    agent: str
    origin: str
    cwd: str
    options: Options
    latest: str  # the source when the last turn ended
    seen: str  # the source when we last looked
    frozen: str  # the source at the start, with the user's edits up to turn `settled`
    reflog_offset: int = 0
    turns: int = 0
    settled: int = 0  # the last turn that was examined to the end
    moves: list[Move] = field(default_factory=list[Move])
    unexamined: list[Unexamined] = field(default_factory=list[Unexamined])
    findings: tuple[EarlierFinding, ...] = ()
    regressions: tuple[str, ...] = ()  # likewise only from release 0.1
    sandbox: AgentSandbox | None = None
    mark: Mark = field(default_factory=Mark)
    is_at_work: bool = False  # an edit that comes now is the agent's
    is_closed: bool = False
    owes_a_check: bool = False  # on what an earlier session left, whatever the next turn does
    has_lost_base: bool = False  # so edits that no verdict covered are in the next turn's base
    format: int = FORMAT

    @property
    def digests(self) -> set[str]:
        moved = (digest for move in self.moves for digest in (move.old, move.new))
        starts = (each.start for each in self.unexamined)
        return {self.latest, self.seen, self.frozen, *moved, *starts}

    def moved(self, snapshots: Snapshots, digest: str, first: int, last: int) -> str:
        """A source with the user's edits of these turns carried onto it."""
        for move in self.moves:
            if first <= move.turn <= last:
                digest = move.onto(snapshots, digest)
        return digest

    def base_for(self, snapshots: Snapshots, turn: int) -> str:
        """The source without the agent's unexamined edits, up to the end of this turn."""
        if self.unexamined:
            return self.moved(snapshots, self.unexamined[0].start, self.unexamined[0].number, turn)
        return self.moved(snapshots, self.latest, self.turns + 1, turn)

    def said_before(self, turn: int) -> str:
        """The messages of unexamined turns, which may disclose what the next verdict finds."""
        said = (each.message for each in self.unexamined if each.number < turn)
        return "\n\n".join(said)[-MAX_MESSAGE:]


class StateFile:
    def __init__(self, project: Project, session_id: str) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,127}", session_id):
            raise HoldsupError(
                f"{session_id!r} is not a session id. Use letters, digits and dashes."
            )
        self.session_id = session_id
        self.path = project.state / "sessions" / f"{session_id}.json"
        self._written: tuple[bytes, State] | None = None

    def write(self, state: State) -> None:
        data = json.dumps(as_json(state)).encode()
        write_private(self.path, data)
        self._written = data, state

    def read(self) -> State:
        if self._written:
            data, state = self._written
            # Loading needs pydantic, which is slow to import, and mostly the file is our own.
            if not self.is_usable() or self.path.read_bytes() == data:
                return deepcopy(state)
        return read_state(self.path)

    def is_usable(self) -> bool:
        """False where it is gone, or holds something else."""
        try:
            return "format" in json_table(self.path.read_bytes())
        except OSError:
            return False

    @contextmanager
    def changing(self) -> Generator[State]:
        with locked(self.path.with_name("lock")):
            state = self.read()
            yield state
            self.write(state)


def read_state(path: Path) -> State:
    try:
        stored = as_table(json.loads(path.read_bytes()))
        if stored.get("format") == 1:
            stored = _from_format_1(stored)
        state = load(State, stored)
    except (ValueError, KeyError, TypeError):
        state = None
    if state is None or state.format > FORMAT:
        raise HoldsupError(f"{path} is damaged, or from a newer holdsup. Start a new session.")
    return state


def _from_format_1(stored: Json) -> Json:
    """It kept who started the session among the options, and `--check` as whole checks."""
    options = dict(stored["options"])
    started = {key: options.pop(key) for key in ("agent", "origin", "cwd")}
    options["criteria"] = [check["command"] for check in options.pop("added")]
    options["checks"] = stored["requested"]
    return stored | started | {"options": options, "format": 2}
