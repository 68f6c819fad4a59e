"""Turns that wait for their verdict. One is checked at a time, and at most one waits."""

import socket
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from ..core.faults import log_fault
from ..core.records import Status, Verdict
from ..history.events import Turn
from ..history.journal import Journal
from ..verdicts.sessions.session import Session


class CheckQueue:
    """Only the judging is on another thread. `select` on this says that a verdict has come."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._running: Turn | None = None
        self._waiting: Turn | None = None
        self._judged: deque[tuple[Turn, Verdict]] = deque()
        self._wakeups, self._waker = socket.socketpair()
        self._wakeups.setblocking(False)

    def fileno(self) -> int:
        return self._wakeups.fileno()

    @property
    def pending(self) -> int:
        return len([turn for turn in (self._running, self._waiting) if turn])

    def add(self, turn: Turn) -> None:
        self._pass_over_waiting(f"turn {turn.number} ended before this one could be checked")
        self._waiting = turn
        self._start_next()

    def pass_over(self, turn: Turn, reason: str) -> None:
        self._finish(turn, self._session.pass_over(turn, reason))

    def skip(self) -> None:
        self._pass_over_waiting("the check was skipped at exit")
        if self._running:
            self._session.interrupt()

    def finished(self) -> Iterator[tuple[Turn, Verdict]]:
        with suppress(BlockingIOError):
            self._wakeups.recv(512)
        while self._judged:
            turn, verdict = self._judged.popleft()
            if turn is self._running:
                self._running = None
                self._start_next()
            yield turn, verdict

    def _pass_over_waiting(self, reason: str) -> None:
        if turn := self._waiting:
            self._waiting = None
            self.pass_over(turn, reason)

    def _start_next(self) -> None:
        if self._waiting and not self._running:
            self._running = self._waiting
            self._waiting = None
            threading.Thread(target=self._judge, args=[self._running], daemon=True).start()

    def _judge(self, turn: Turn) -> None:
        try:
            verdict = self._session.judge(turn)
        except BaseException as error:  # such as an upgrade under our feet, or a full disk
            verdict = self._verdict_of_fault(turn, error)
        self._finish(turn, verdict)

    def _verdict_of_fault(self, turn: Turn, error: BaseException) -> Verdict:
        verdict = Verdict(
            Status.REVIEW,
            f"holdsup itself failed: {log_fault(error)}",
            turn.id,
            message=turn.message,
            origin="wrap",
            session=turn.session,
            turn=turn.number,
        )
        try:
            Journal(self._session.project.state).append("verdict", verdict.to_json())
        except Exception as second:
            log_fault(second)
        return verdict

    def _finish(self, turn: Turn, verdict: Verdict) -> None:
        self._judged.append((turn, verdict))
        self._waker.send(b".")
