"""Who is using a project's snapshots. A verdict in the making needs some that no record names."""

import contextlib
import fcntl
import os
import threading
import time
import weakref
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import BinaryIO

from ...core.locks import hold, try_lock
from ...core.project import Project


class Lease:
    """A shared lock, held from its first use for as long as anything in this process refers to it.

    A process that lives long marks each piece of its work. Between them the lease is let go, so
    that the snapshots can be pruned.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._descriptors: list[int] = []  # one while it is held
        self._at_work = 0
        self._lock = threading.RLock()
        weakref.finalize(self, _close, self._descriptors)

    def hold(self) -> int:
        with self._lock:
            if not self._descriptors:
                path = self._project.folder("snapshots") / "lease"
                self._descriptors.append(os.open(path, os.O_RDONLY | os.O_CREAT, 0o600))
                fcntl.flock(self._descriptors[0], fcntl.LOCK_SH)
            return self._descriptors[0]

    def begin_work(self) -> None:
        with self._lock:
            self._at_work += 1

    def end_work(self) -> None:
        with self._lock:
            self._at_work -= 1
            if not self._at_work:
                _close(self._descriptors)

    @contextlib.contextmanager
    def working(self) -> Generator[None]:
        self.begin_work()
        try:
            yield
        finally:
            self.end_work()

    @contextlib.contextmanager
    def alone(self, patience: float = 0) -> Generator[bool]:
        """Whether no other process has a lease. If so, none gets one until this is over."""
        descriptor = self.hold()
        deadline = time.monotonic() + patience
        try:
            while not (alone := try_lock(descriptor)) and time.monotonic() < deadline:
                time.sleep(0.02)
            yield alone
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_SH)


def _close(descriptors: list[int]) -> None:
    while descriptors:
        os.close(descriptors.pop())


_held = weakref.WeakValueDictionary[Path, Lease]()


def lease(project: Project) -> Lease:
    """This process's lease on the project."""
    return _held.get(project.state) or _held.setdefault(project.state, Lease(project))


def reserve(project: Project, digest: str) -> BinaryIO:
    """While this is open, that one snapshot is not pruned."""
    return hold(project.folder("snapshots", "reserved") / digest)


def reserved(project: Project) -> Iterator[str]:
    """Only while alone, since it also clears away what ended processes left."""
    for path in project.state.glob("snapshots/reserved/*"):
        with path.open("rb") as file:
            if try_lock(file.fileno()):
                path.unlink()
            else:
                yield path.name
