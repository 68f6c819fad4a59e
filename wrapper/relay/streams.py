"""Small questions about our own file descriptors."""

import fcntl
import os
import struct
import termios
from contextlib import suppress
from pathlib import Path

STDIN, STDOUT, STDERR = 0, 1, 2


def fill_closed_streams() -> None:
    """After `<&-`, the next file that we opened would be taken for stdin."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= STDERR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def in_foreground(terminal: int) -> bool | None:
    """None where this is not our controlling terminal."""
    try:
        return os.tcgetpgrp(terminal) == os.getpgrp()
    except OSError:
        return None


def has_terminal() -> bool:
    """A person is at both ends, and we are not a background job."""
    return os.isatty(STDIN) and os.isatty(STDOUT) and in_foreground(STDIN) is not False


def window(terminal: int) -> bytes:
    return fcntl.ioctl(terminal, termios.TIOCGWINSZ, bytes(8))


def copy_window(source: int, target: int) -> bytes:
    """Give a terminal the size of another, pixels included. Returns "COLUMNS ROWS"."""
    size = bytes(8)
    with suppress(OSError):
        size = window(source)
        fcntl.ioctl(target, termios.TIOCSWINSZ, size)
    rows, columns = struct.unpack_from("HH", size)
    return b"%d %d" % (columns, rows)


def inherited() -> list[int]:
    """What the shell opened for the agent beyond the usual three, as for `<(...)`."""
    found: list[int] = []
    with suppress(OSError):
        for descriptor in [int(path.name) for path in Path("/dev/fd").iterdir()]:
            with suppress(OSError):
                if descriptor > STDERR and os.get_inheritable(descriptor):
                    found.append(descriptor)
    return found
