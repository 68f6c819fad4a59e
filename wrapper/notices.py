"""The bell and the desktop notification, as bytes for the user's terminal."""

import os

from ..core.text import one_line

CHECKING_STOPPED = "checking has stopped through a fault of ours, and the agent runs on unchecked"


def notification(text: str) -> bytes:
    """Neither part draws anything or moves the cursor."""
    text = one_line(text, 180)
    terminal = os.environ.get("TERM", "")
    if terminal in ("dumb", "linux"):
        return b"\a"
    if "VTE_VERSION" in os.environ or terminal.startswith(("foot", "rxvt")):
        sequence = f"\x1b]777;notify;holdsup;{text.replace(';', ',')}\a"
    else:
        sequence = f"\x1b]9;holdsup: {text}\a"
    if "TMUX" in os.environ:
        sequence = f"\x1bPtmux;\x1b{sequence}\x1b\\"
    return f"\a{sequence}".encode()
