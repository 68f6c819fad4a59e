"""The session leader on the agent's terminal. It plays the shell's part in job control.

The kernel drops Ctrl-Z for a process group that has no parent in its session. So the agent gets
this parent, which stops when the agent stops and ends as it ends.
"""

import os
import signal
from contextlib import suppress
from typing import NoReturn

from .signals import PASSED_ON, end_like

# Blocked and waited for: a Python handler misses a signal that comes just before a blocking call.
_AWAITED = {*PASSED_ON, signal.SIGTSTP, signal.SIGCHLD}


def fork_agent() -> None:
    """Call in a new session. Returns only in a child, which is that session's foreground job."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _AWAITED)
    if agent := os.fork():
        try:
            _lead(agent)
        finally:
            os._exit(1)
    os.setpgid(0, 0)
    _take_terminal()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _lead(agent: int) -> NoReturn:
    os.closerange(3, min(os.sysconf("SC_OPEN_MAX"), 1 << 16))
    while True:
        if (number := signal.sigwait(_AWAITED)) != signal.SIGCHLD:
            _pass_on(agent, number)
            continue
        changed, status = os.waitpid(agent, os.WNOHANG | os.WUNTRACED)
        if changed and not os.WIFSTOPPED(status):
            break
        if changed:
            os.kill(os.getpid(), signal.SIGSTOP)
            _pass_on(agent, signal.SIGCONT)
    # A leader's exit hangs up the foreground job, and so what the agent left running on purpose.
    with suppress(OSError):
        _take_terminal()
    end_like(os.waitstatus_to_exitcode(status))


def _pass_on(agent: int, number: int) -> None:
    to_whole_job = number in (signal.SIGHUP, signal.SIGTSTP, signal.SIGCONT)
    with suppress(OSError):
        (os.killpg if to_whole_job else os.kill)(agent, number)


def _take_terminal() -> None:
    before = signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.tcsetpgrp(0, os.getpgrp())
    signal.signal(signal.SIGTTOU, before)
