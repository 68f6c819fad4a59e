"""Play a recording in time, and leave the terminal as it was found."""

import os
import select
import shutil
import signal
import sys
import termios
import time
import tty
from collections.abc import Generator
from contextlib import contextmanager, suppress

from .cast import Cast
from .drawing import Drawing

_LONGEST_PAUSE = 2.0
_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_PAUSE, _QUIT = b" ", b"q"


def play(cast: Cast, speed: float, start: float, end: float) -> None:
    """What came before `start` is drawn at once: a full-screen agent builds on it."""
    drawing, previous = Drawing(), start
    with _keyboard() as keys:
        try:
            # Scroll the viewer's own screen away, where nothing can draw over it.
            _write("\r" + "\n" * shutil.get_terminal_size().lines + "\x1b[H")
            for seconds, code, data in cast.events(end):
                if code == "o":
                    pause = min(max(0, seconds - previous), _LONGEST_PAUSE) / speed
                    if not _wait(keys, min(pause, 3600)):
                        break
                    previous = max(previous, seconds)
                    _write(drawing.feed(data))
        finally:
            with suppress(OSError):  # after a hang-up there is no terminal to put back
                _write(drawing.undo() + "\r\n\x1b[J")


def _write(text: str) -> None:
    # A terminal that is not set to UTF-8 would take some of UTF-8's bytes for controls.
    sys.stdout.buffer.write(text.encode(sys.stdout.encoding, errors="replace"))
    sys.stdout.flush()


def _wait(keys: list[int], seconds: float) -> bool:
    """False where the viewer quits."""
    deadline, paused = time.monotonic() + seconds, False
    while select.select(keys, [], [], None if paused else max(0, deadline - time.monotonic()))[0]:
        pressed = os.read(keys[0], 1)
        if pressed in (_QUIT, b""):
            return False
        paused ^= pressed == _PAUSE
    return True


@contextmanager
def _keyboard() -> Generator[list[int]]:
    """Keys come singly and unechoed, and a signal ends the play through its `finally`."""
    terminal = sys.stdout.fileno()
    usual = termios.tcgetattr(terminal)
    playing = termios.tcgetattr(terminal)
    playing[tty.OFLAG] &= ~termios.OPOST  # its line ends were translated when it was recorded
    playing[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON)
    playing[tty.CC][termios.VMIN], playing[tty.CC][termios.VTIME] = 1, 0
    playing[tty.CC][termios.VSUSP] = os.fpathconf(terminal, "PC_VDISABLE")
    handlers = {
        each: signal.signal(each, lambda number, _: sys.exit(128 + number))
        for each in _ENDING_SIGNALS
    }
    try:
        termios.tcsetattr(terminal, termios.TCSANOW, playing)
        yield [sys.stdin.fileno()] if sys.stdin and sys.stdin.isatty() else []
    finally:
        with suppress(termios.error):
            termios.tcsetattr(terminal, termios.TCSAFLUSH, usual)
        for number, handler in handlers.items():
            signal.signal(number, handler)
