"""Where a conversation's state waits between two hooks. The session keeps its own."""

import fcntl
import hashlib
import json
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from ...core.project import make_private, state_home, write_private
from ...core.records import as_json
from ...core.stored import load
from ..conversation import FORMAT, State

_KEPT_SECONDS = 30 * 24 * 3600
_LONGEST_TURN_SECONDS = 24 * 3600


class StateFile:
    """Not in a project's state, since the agent may have changed folder by its next hook."""

    def __init__(self, agent: str, conversation: str) -> None:
        name = hashlib.sha256(conversation.encode(errors="replace")).hexdigest()[:24]
        self.path = _folder() / f"{agent}-{name}.json"
        self.state = State()

    @contextmanager
    def locked(self) -> Generator[Self]:
        """Reads `state`, and stores it again at the end."""
        with (make_private(self.path.parent) / f"{self.path.stem}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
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
            state.format = FORMAT  # what format 1 lacks has a default
            return state
    return State()


def turns_under_way(agent: str, root: Path) -> Iterator[State]:
    """The latest first. An agent that was killed leaves its turn open, so old ones are not."""
    since = time.time() - _LONGEST_TURN_SECONDS
    paths = [path for path in _folder().glob(f"{agent}-*.json") if _changed_at(path) > since]
    for path in sorted(paths, key=_changed_at, reverse=True):
        state = read_state(path)
        if state.working and state.root == str(root):
            yield state


def forget_old_states() -> None:
    for path in _folder().iterdir():
        if time.time() - _changed_at(path) > _KEPT_SECONDS:
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return state_home() / "hooks"


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return time.time()
