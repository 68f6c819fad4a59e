"""A program on a real pty, with the test in the user's chair."""

import codecs
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import pexpect

from holdsup.core.project import Project
from holdsup.core.screen import Screen
from holdsup.history.journal import Journal

PATIENCE = 150
TOY = [sys.executable, "-S", str(Path(__file__).with_name("toy_agent.py"))]


def until(condition, step=lambda: time.sleep(0.05), explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting\n{explain()}"
        step()
    return result


def journal(repo, kind="verdict"):
    return list(Journal(Project.at(repo.root).state).read(kind))


def statuses(repo):
    return [verdict["status"] for verdict in journal(repo)]


def reset_signals():
    """Whatever started the tests may have left these ignored."""
    for name in ("HUP", "INT", "QUIT", "TERM", "TSTP", "TTIN", "TTOU"):
        signal.signal(getattr(signal, f"SIG{name}"), signal.SIG_DFL)


class Terminal:
    def __init__(self, argv, cwd, env=None, size=(120, 40)):
        self.screen = Screen(*size)
        self.output = bytearray()
        program, *arguments = map(str, argv)
        self.child = pexpect.spawn(
            program, arguments, cwd=cwd, env=env, dimensions=size[::-1], preexec_fn=reset_signals
        )
        os.set_blocking(self.child.child_fd, False)
        self._shown = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.child.isalive():
            self.child.kill(signal.SIGHUP)
            with suppress(AssertionError):
                self.finish()
        self.child.close(force=True)

    def read(self, seconds=0.05):
        """Returns False once the terminal has closed."""
        try:
            data = self.child.read_nonblocking(1 << 16, seconds)
        except (pexpect.TIMEOUT, BlockingIOError):
            return True
        except pexpect.EOF:
            time.sleep(0.01)
            return False
        self.output += data
        for _ in range(data.count(b"\x1b[6n")):
            self.send(b"\x1b[1;1R")
        return True

    @property
    def text(self):
        self.screen.feed(self._decoder.decode(self.output[self._shown :]))
        self._shown = len(self.output)
        return "\n".join(self.screen.lines())

    def send(self, keys):
        keys = keys.encode() if isinstance(keys, str) else keys
        while keys:
            try:
                keys = keys[os.write(self.child.child_fd, keys[:4096]) :]
            except BlockingIOError:
                self.read(0.01)

    def until(self, condition):
        return until(condition, self.read, lambda: self.text[-3000:])

    def expect(self, text, times=1):
        self.until(lambda: self.text.count(text) >= times)

    def idle(self, seconds):
        deadline = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > deadline)

    def finish(self):
        """The exit code, negative for a signal."""
        self.until(lambda: not self.child.isalive())
        seen = -1
        while seen < len(self.output):
            seen = len(self.output)
            self.read(0.01)
        return -self.child.signalstatus if self.child.signalstatus else self.child.exitstatus
