"""Clearing a copy when its run ends, also if holdsup is killed.

A mark names each copy that holds ignored files. Its owner keeps it locked, so one that can be
locked was left behind. As a script, this deletes those copies, and so does every later run.
"""

import fcntl
import os
import subprocess
import sys
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ...core.hashes import path_key
from ...core.project import make_private, state_home
from ..snapshots.checkout import remove

_MARKS = "in-use"


@contextmanager
def cleared_afterwards(home: Path, clear: Callable[[], None]) -> Generator[None]:
    """`home` is our folder around the copy. It is deleted whole where `clear` did not finish."""
    clear_abandoned()
    mark = state_home() / _MARKS / _name_for(home)
    with _cleaner(), ExitStack() as held:
        with suppress(OSError):  # with a state folder that is full or read-only, checks still run
            make_private(mark.parent)
            held.enter_context(os.fdopen(_locked(mark), "wb", 0)).write(os.fsencode(home))
        try:
            yield
        finally:
            try:
                clear()
            except OSError:
                remove(home)
            with suppress(OSError):
                mark.unlink()


def clear_abandoned() -> None:
    for mark in (state_home() / _MARKS).glob("*"):
        with suppress(OSError), mark.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(file.fileno()).st_nlink:
                home = Path(os.fsdecode(file.read()))
                if mark.name == _name_for(home):  # a torn mark names some other folder
                    remove(home)
                mark.unlink()


@contextmanager
def _cleaner() -> Generator[None]:
    """A shell that waits for our death. It costs far less to start than an interpreter."""
    script = 'read -r _; exec "$0" -P -m "$1"'
    with subprocess.Popen(
        ["/bin/sh", "-c", script, sys.executable, __name__],
        cwd="/",
        env={**os.environ, "HOLDSUP_HOME": str(state_home().resolve())},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as cleaner:
        try:
            yield
        finally:
            cleaner.kill()


def _name_for(home: Path) -> str:
    return path_key(home, 24)


def _locked(mark: Path) -> int:
    """Waits for another process that is clearing the same copy, and then deletes its mark."""
    while True:
        descriptor = os.open(mark, os.O_WRONLY | os.O_CREAT, 0o600)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        if os.fstat(descriptor).st_nlink:
            return descriptor
        os.close(descriptor)


if __name__ == "__main__":
    clear_abandoned()
