"""Turns that wait for their verdicts. One is checked at a time, and the newest goes next."""

import socket
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..core.faults import log_fault
from ..core.records import Status, Verdict
from ..history.journal import Journal
from .events import Judged
from .replies import Checks, EndedTurn


class CheckQueue:
    """Only the judging is on another thread. `select` on this says that a verdict has come."""

    def __init__(self) -> None:
        self._running: Checks | None = None
        self._waiting: deque[Checks] = deque()
        self._judged: deque[tuple[Checks, Judged]] = deque()
        self._wakeups, self._waker = socket.socketpair()
        self._wakeups.setblocking(False)

    def fileno(self) -> int:
        return self._wakeups.fileno()

    @property
    def pending(self) -> int:
        return len(self._waiting) + bool(self._running)

    @property
    def has_checks_to_run(self) -> bool:
        return bool(self._waiting or (self._running and not self._running.lacks_only_the_exam))

    def add(self, checks: Checks) -> None:
        if checks.skip_because:
            self._judge(checks)
            return
        number = checks.turns[0].turn.number
        for overtaken in [each for each in self._waiting if each.roots <= checks.roots]:
            self._pass_over(overtaken, f"turn {number} ended before this one could be checked")
        self._waiting.append(checks)
        self._start_next()

    def skip(self) -> None:
        for checks in list(self._waiting):
            self._pass_over(checks, "the check was skipped at exit")
        for ended in self._running.turns if self._running else ():
            ended.session.interrupt()

    def finished(self) -> Iterator[tuple[Checks, Judged]]:
        with suppress(BlockingIOError):
            self._wakeups.recv(512)
        while self._judged:
            checks, judged = self._judged.popleft()
            if checks is self._running:
                self._running = None
                self._start_next()
            yield checks, judged

    def _pass_over(self, checks: Checks, reason: str) -> None:
        self._waiting.remove(checks)
        self._judge(replace(checks, skip_because=reason))

    def _start_next(self) -> None:
        if self._waiting and not self._running:
            self._running = self._waiting.popleft()
            threading.Thread(target=self._judge, args=[self._running], daemon=True).start()

    def _judge(self, checks: Checks) -> None:
        self._judged.append((checks, checks.judge(_verdict_whatever_happens)))
        self._waker.send(b".")


def _verdict_whatever_happens(ended: EndedTurn, skip_because: str | None) -> Verdict:
    try:
        return ended.verdict(skip_because)
    except BaseException as error:  # such as an upgrade under our feet, or a full disk
        session, turn, _ = ended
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
        Journal(session.project.state).append("verdict", verdict.to_json())
    except Exception as second:
        log_fault(second)
    return verdict
