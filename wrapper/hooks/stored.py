"""A conversation that lies in a file between its events."""

from pathlib import Path

from ...verdicts.sessions.session import Session
from .. import agents, events
from ..conversation import Conversation
from ..entry_point import EntryPoint
from ..replies import Checks, Reply
from ..state import State
from .store import StateFile


def session_of(state: State) -> Session | None:
    if not (state.root and state.session and Path(state.root).is_dir()):
        return None
    return Session.resume(Path(state.root), state.session)


def conversation_in(file: StateFile, session: Session, is_new: bool = False) -> Conversation:
    """Only while the file is locked."""
    entry_point = EntryPoint(feedback=True, is_installed=True, doorbell=file.doorbell)
    return Conversation(agents.load(file.state.agent), session, file.state, entry_point, is_new)


def send(file: StateFile, event: events.Event) -> Reply | Checks:
    """A conversation that has ended takes none."""
    with file.locked():
        session = session_of(file.state)
        return conversation_in(file, session).handle(event) if session else Reply()
