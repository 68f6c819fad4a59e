"""What one hook of a conversation leaves for the next. The session keeps its own state."""

import fcntl
import hashlib
import json
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...core.project import make_private, state_home, write_private
from ...core.records import AgentCommand, as_json
from ...core.stored import load
from ..feedback import Rounds

FORMAT = 1
_KEPT_SECONDS = 30 * 24 * 3600
_LONGEST_TURN_SECONDS = 24 * 3600


@dataclass
class Notes:
    agent: str = ""
    root: str | None = None
    session: str | None = None
    working: bool = False  # a prompt came, and no stop since
    last_call: str = ""
    rounds: Rounds = field(default_factory=lambda: Rounds(0))
    feedback: str | None = None  # sent at the last stop; some agents echo it as a prompt
    transcript: str | None = None
    offset: int = 0
    message: str = ""  # from Cursor's other hooks, like the next two
    commands: list[AgentCommand] = field(default_factory=list[AgentCommand])
    sandboxed: bool | None = None
    format: int = FORMAT


def notes_path(agent: str, conversation: str) -> Path:
    """Not in a project's state, since the agent may have changed folder by its next hook."""
    name = hashlib.sha256(conversation.encode(errors="replace")).hexdigest()[:24]
    return state_home() / "hooks" / f"{agent}-{name}.json"


@contextmanager
def changing(path: Path) -> Generator[Notes]:
    with (make_private(path.parent) / f"{path.stem}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        notes = read_notes(path)
        try:
            yield notes
        finally:
            write_private(path, json.dumps(as_json(notes)).encode())


def read_notes(path: Path) -> Notes:
    """Notes that are damaged or newer are as none: the next prompt starts a new session."""
    with suppress(OSError, ValueError):
        if (notes := load(Notes, json.loads(path.read_bytes()))).format <= FORMAT:
            return notes
    return Notes()


def turns_under_way(agent: str, root: Path) -> Iterator[Notes]:
    """The latest first. An agent that was killed leaves its turn open, so old ones are not."""
    since, folder = time.time() - _LONGEST_TURN_SECONDS, state_home() / "hooks"
    paths = (path for path in folder.glob(f"{agent}-*.json") if _changed_at(path) > since)
    for notes in map(read_notes, sorted(paths, key=_changed_at, reverse=True)):
        if notes.working and notes.root == str(root):
            yield notes


def forget_old_notes() -> None:
    for path in (state_home() / "hooks").iterdir():
        if time.time() - _changed_at(path) > _KEPT_SECONDS:
            path.unlink(missing_ok=True)


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return time.time()
