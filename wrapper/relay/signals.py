"""Signals: passed on to the agent, and the agent's end made our own."""

import os
import resource
import signal
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NoReturn

ENDING = (signal.SIGHUP, signal.SIGTERM)
FROM_KEYS = (signal.SIGINT, signal.SIGQUIT)
PASSED_ON = (*ENDING, *FROM_KEYS, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM)


def handle(numbers: Iterable[int], handler: Callable[[int], object]) -> None:
    """Catch each signal, unless we were started with it ignored, as by `nohup`."""
    for number in numbers:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda caught, _: handler(caught))


class Signals:
    """Forwards signals to the agent, and makes `select` return when the relay has work to do."""

    def __init__(self, forwarded: Iterable[int]) -> None:
        self._wakeups, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        os.register_at_fork(after_in_child=lambda: signal.set_wakeup_fd(-1))
        for number in (signal.SIGCHLD, signal.SIGWINCH, signal.SIGCONT):
            signal.signal(number, lambda _number, _frame: None)
        self._agent: int | None = None
        self._early: list[int] = []
        self.told_to_end = False
        handle(forwarded, self._forward)

    def fileno(self) -> int:
        return self._wakeups

    def caught(self) -> bytes:
        return os.read(self._wakeups, 512)

    def aim_at(self, agent: int | None) -> None:
        self._agent = agent
        while agent and self._early:
            self._forward(self._early.pop(0))

    def _forward(self, number: int) -> None:
        self.told_to_end |= number in ENDING
        if self._agent is None:
            self._early.append(number)
        else:
            with suppress(ProcessLookupError):
                os.kill(self._agent, number)


def end_like(code: int) -> NoReturn:
    """Exit with this code, or die of the signal that a negative code stands for."""
    if code < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if -code != signal.SIGKILL:
            signal.signal(-code, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [-code])
        os.kill(os.getpid(), -code)
    os._exit(code if code >= 0 else 128 - code)
