"""Colour and progress for the verbs that must start without Rich."""

import os
import re
import shutil
import sys
import time
from typing import Self, TextIO

from ..core.redact import REACH, redact
from ..core.text import decode, one_line, printable

_COLOURS = {
    **dict.fromkeys(("verified", "accepted", "true", "pass", "ok", "met"), "32"),
    **dict.fromkeys(("blocked", "false", "fail", "timeout", "block", "unmet"), "31"),
    **dict.fromkeys(("review", "empty", "incomplete", "ambiguous", "error", "missing"), "33"),
    "untested": "33",
}
_STATUS_WORD = re.compile(rf"(?im)^( {{0,2}})({'|'.join(_COLOURS)})(?=  )")
_QUIET_SECONDS = 1.0
_LOG_EVERY_SECONDS = 10.0


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def paint(word: str) -> str:
    """A status word in its colour, where stdout takes colour."""
    colour = _COLOURS.get(word.strip().lower())
    if colour and _is_terminal(sys.stdout) and not os.environ.get("NO_COLOR"):
        return f"\x1b[1;{colour}m{word}\x1b[0m"
    return word


def print_receipt(text: str) -> None:
    print(_STATUS_WORD.sub(lambda found: found[1] + paint(found[2]), printable(text)))


class Progress:
    """One line on stderr with a running check's latest output; in a CI log, one now and then."""

    def __init__(self) -> None:
        self._started = self._shown = time.monotonic()
        self._redraws = _is_terminal(sys.stderr)
        self._drawn = False
        self._tail = b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def show(self, chunk: bytes) -> None:
        self._tail = (self._tail + chunk)[-REACH:]
        now, first = time.monotonic(), self._shown == self._started
        pause = 0.1 if self._redraws else _LOG_EVERY_SECONDS
        if now - self._shown < (_QUIET_SECONDS if first else pause):
            return
        self._shown = now
        latest = redact(printable(decode(self._tail))).strip().rpartition("\n")[2]
        width = shutil.get_terminal_size().columns - 1
        line = one_line(f"checking {now - self._started:.0f}s: {latest}", width)
        if self._redraws:
            self._drawn = True
            print(f"\r\x1b[K\x1b[?7l{line}\x1b[?7h", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)
