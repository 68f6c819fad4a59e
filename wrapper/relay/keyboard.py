"""The user's keys on their way to the agent."""

import os
import re
import time

from ..frames import HOLD_SECONDS, Frame, Kind
from .link import Link

_ENTER = (b"\r", b"\n", b"\x1b[13u")
_INTERRUPTS = (b"\x03", b"\x1a", b"\x1c")
# A terminal also sends answers to queries, and reports of focus and of the mouse.
_REPORTS = re.compile(
    rb"(?:\x1b\[(?:[\d;]+[Rnt]|[?>][\d;]*\$?[a-zR]|[IO]|<[\d;]+[Mm])"
    rb"|\x1b[\]P_][^\x07\x1b]*(?:\x07|\x1b\\))+"
)


class Keyboard:
    """Enter is held while the observer snapshots the tree, which tells whose edits are whose."""

    def __init__(self, agent: int, link: Link) -> None:
        self._agent = agent
        self._link = link
        self._unsent = b""
        self._drafting = False
        self._may_hold = True
        self._unanswered = 0  # Enters
        self._held_until: float | None = None

    @property
    def blocked(self) -> bool:
        """The agent is not reading. Nor do we, so that a long paste waits in the terminal."""
        return bool(self._unsent) and self._held_until is None

    def press(self, keys: bytes) -> None:
        self._unsent += keys
        if keys.endswith(_ENTER):
            if hold := self._may_hold and not self._unanswered and not self._link.behind:
                self._held_until = time.monotonic() + HOLD_SECONDS
            self._unanswered += 1
            self._drafting = False
            self._link.tell(Kind.ENTER, b"held" if hold else b"")
        elif not self._drafting and not _REPORTS.fullmatch(keys):
            self._drafting = True
            self._link.tell(Kind.KEYS)
        if keys in _INTERRUPTS or len(self._unsent) > 1 << 16:
            self._held_until = None
        self.send()

    def send(self) -> None:
        if self.blocked:
            try:
                self._unsent = self._unsent[os.write(self._agent, self._unsent) :]
            except BlockingIOError:
                pass
            except OSError:
                self._unsent = b""

    def tick(self) -> float | None:
        """End a hold that has lasted too long. Returns the seconds that it may still last."""
        if self._held_until is None:
            return None
        if self._link.alive and (left := self._held_until - time.monotonic()) > 0:
            return left
        self._held_until = None
        return None

    def obey(self, frame: Frame) -> None:
        match frame.kind:
            case Kind.RELEASE:
                self._unanswered -= 1
                self._held_until = None
            case Kind.KEEP_HOLDING if self._held_until is not None:
                self._held_until = time.monotonic() + HOLD_SECONDS
            case Kind.NEVER_HOLD:
                self._may_hold = False
            case Kind.TYPE if frame.time == self._link.latest and not self._drafting:
                self._unsent += frame.data
                self._link.tell(Kind.TYPED)
            case _:
                pass
        self.send()
