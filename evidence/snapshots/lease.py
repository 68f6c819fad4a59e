"""Who is using a project's snapshots. A verdict in the making needs some that no record names."""

import contextlib
import fcntl
import os
import time
import weakref
from collections.abc import Generator
from pathlib import Path

from ...core.project import Project


class Lease:
    """A shared lock, held for as long as anything in this process refers to it."""

    def __init__(self, project: Project) -> None:
        path = project.folder("snapshots") / "lease"
        self._descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
        weakref.finalize(self, os.close, self._descriptor)
        fcntl.flock(self._descriptor, fcntl.LOCK_SH)

    @contextlib.contextmanager
    def alone(self, patience: float = 0) -> Generator[bool]:
        """Whether no other process has a lease. If so, none gets one until this is over."""
        deadline = time.monotonic() + patience
        try:
            while not (alone := self._try_alone()) and time.monotonic() < deadline:
                time.sleep(0.2)
            yield alone
        finally:
            fcntl.flock(self._descriptor, fcntl.LOCK_SH)

    def _try_alone(self) -> bool:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


_held = weakref.WeakValueDictionary[Path, Lease]()


def lease(project: Project) -> Lease:
    """This process's lease on the project."""
    return _held.get(project.state) or _held.setdefault(project.state, Lease(project))
