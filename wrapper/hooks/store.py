"""Where a conversation's state waits between two hooks. The session keeps its own."""

import json
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from ...core.hashes import text_key
from ...core.locks import locked
from ...core.project import state_home, write_private
from ...core.records import as_json
from ...core.stored import load
from ..agents.hook_format import DOORBELL
from ..at_work import LONGEST_TURN_SECONDS
from ..state import FORMAT, State

KEPT_SECONDS = 30 * 24 * 3600


class StateFile:
    """Not in a project's state, since the agent may have changed folder by its next hook."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.doorbell = path.with_suffix(DOORBELL)
        self.state = State()

    @classmethod
    def of(cls, agent: str, conversation: str) -> Self:
        name = text_key(conversation, 24)
        return cls(_folder() / f"{agent}-{name}.json")

    @contextmanager
    def locked(self) -> Generator[Self]:
        """Reads `state`, and stores it again at the end."""
        with locked(self.path.with_suffix(".lock")):
            self.state = read_state(self.path)
            try:
                yield self
            finally:
                write_private(self.path, json.dumps(as_json(self.state)).encode())


def read_state(path: Path) -> State:
    """One that is damaged or newer is as none: the next prompt starts a new session."""
    with suppress(OSError, ValueError):
        state = load(State, json.loads(path.read_bytes()))
        if state.format <= FORMAT:
            state.format = FORMAT  # what an earlier format lacks has a default
            return state
    return State()


def recent_files(agent: str = "*", seconds: float = LONGEST_TURN_SECONDS) -> Iterator[StateFile]:
    """The latest first, each as it was just now."""
    since = time.time() - seconds
    paths = [path for path in _folder().glob(f"{agent}-*.json") if _changed_at(path) > since]
    for path in sorted(paths, key=_changed_at, reverse=True):
        file = StateFile(path)
        file.state = read_state(path)
        yield file


def turns_under_way(agent: str, root: Path) -> Iterator[State]:
    """The latest first. An agent that was killed leaves its turn open, so old ones are not."""
    states = (file.state for file in recent_files(agent))
    return (state for state in states if state.working and state.root == str(root))


def forget_old_states() -> None:
    for path in _folder().iterdir():
        if time.time() - _changed_at(path) > KEPT_SECONDS:
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return state_home() / "hooks"


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return time.time()
