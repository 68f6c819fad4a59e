"""The bell, the desktop notification and the window's title, as bytes for the user's terminal."""

import os

from ..core.text import one_line

CHECKING_STOPPED = "checking has stopped through an internal error, and the agent goes on unchecked"

SAVE_TITLE = b"\x1b[22;2t"
RESTORE_TITLE = b"\x1b[23;2t"


def notification(text: str) -> bytes:
    """Neither part draws anything or moves the cursor."""
    if is_plain_terminal():
        return b"\a"
    sequence = notification_sequence(text)
    if "TMUX" in os.environ:
        sequence = f"\x1bPtmux;\x1b{sequence}\x1b\\"
    return f"\a{sequence}".encode()


def notification_sequence(text: str) -> str:
    text = one_line(text, 180)
    if "VTE_VERSION" in os.environ or os.environ.get("TERM", "").startswith(("foot", "rxvt")):
        return f"\x1b]777;notify;holdsup;{text.replace(';', ',')}\a"
    return f"\x1b]9;holdsup: {text}\a"


def title(text: str) -> bytes:
    """It ends without the bell's character, which some terminals would sound."""
    return f"\x1b]2;{one_line(text, 180)}\x1b\\".encode(errors="replace")


def is_plain_terminal() -> bool:
    """Whether it would print a notification or a title as text."""
    return os.environ.get("TERM") in ("dumb", "linux")
