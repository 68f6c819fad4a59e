"""What happens in a conversation while its agent is idle, and no hook runs."""

import sys
import time
from dataclasses import replace
from pathlib import Path

from ...core.background import detach
from ...core.faults import log_fault
from .. import events
from ..replies import Checks
from .store import KEPT_SECONDS, StateFile, read_state, recent_files
from .stored import send

_POLL_SECONDS = 1.0
_LONGEST_WORK_SECONDS = 3600  # after that, the next stop covers what it did


def wake(session: str) -> None:
    """Have this session pick up what a person has sent it. One under `wrap` does so by itself."""
    files = (file for file in recent_files(seconds=KEPT_SECONDS) if file.state.session == session)
    if file := next(files, None):
        send(file, events.Posted())


def pass_on(file: StateFile, judged: events.Judged) -> None:
    send(file, replace(judged, is_late=True))


def follow_work(file: StateFile) -> None:
    detach(__name__, str(file.path))


def _follow_work(file: StateFile) -> None:
    """Until the background work has ended, or the agent has a prompt again."""
    deadline = time.monotonic() + _LONGEST_WORK_SECONDS
    with file.locked():  # the hook that started us has then stored its state
        last_call = file.state.last_call
    while time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        state = read_state(file.path)
        if not (state.session and state.pending) or state.last_call != last_call:
            return
        result = send(file, events.Polled())
        if isinstance(result, Checks):
            pass_on(file, result.judge())


if __name__ == "__main__":
    try:
        _follow_work(StateFile(Path(sys.argv[1])))
    except Exception as error:
        log_fault(error)
