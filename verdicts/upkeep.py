"""Keep a project's state under its cap without being asked, and without being waited for."""

import contextlib
import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from ..core.disk import size_on_disk
from ..core.errors import HoldsupError
from ..core.project import Project, write_private

SIZE_VARIABLE, DEFAULT_SIZE = "HOLDSUP_MAX_SIZE", "2G"

_EVERY_SECONDS = 24 * 3600
# Quick to measure, unlike the copies, which grow with them.
_GROWING = ("snapshots", "diffs", "patches", "recordings", "runs", "exams")


class Gauge(NamedTuple):
    """When to measure the whole state again. In bytes, the last two as `quick_size` counts."""

    cap: int
    seen: int
    due: int

    @classmethod
    def of(cls, project: Project, cap: int) -> "Gauge":
        with contextlib.suppress(OSError, ValueError, TypeError):
            gauge = cls(*map(int, (project.state / "gauge").read_text().split()))
            if gauge.cap == cap:
                return gauge
        return cls(cap, 0, cap // 4)

    @classmethod
    def note(cls, project: Project, cap: int, room: int) -> None:
        seen = quick_size(project)
        due = seen + max(room // 4, cap // 50)
        write_private(project.state / "gauge", f"{cap} {seen} {due}\n".encode())


def size_cap(given: str | None = None) -> int:
    size = given or os.environ.get(SIZE_VARIABLE) or DEFAULT_SIZE
    if not (amount := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([KMGT])I?)?B?", size.upper())):
        raise HoldsupError(f"`{size}` is not a size. Give one such as 500M or 2G.")
    return int(float(amount[1]) * 1024 ** " KMGT".index(amount[2] or " "))


def quick_size(project: Project) -> int:
    return sum(size_on_disk(project.state / name) for name in _GROWING)


def stamp_of(project: Project) -> Path:
    """Its time is that of the last pruning. It is not empty if the snapshots were in use then."""
    return project.state / "pruned"


def prune_if_due(project: Project, closing: bool = False) -> None:
    """Start a `pruning` process: daily, on growth, and on `closing` if work is left."""
    stamp = stamp_of(project)
    with contextlib.suppress(OSError, RuntimeError, HoldsupError):
        if not stamp.exists():
            write_private(stamp, b"")
        last = stamp.stat()
        is_due = abs(time.time() - last.st_mtime) > _EVERY_SECONDS or (closing and last.st_size)
        if is_due or quick_size(project) > Gauge.of(project, size_cap()).due:
            from ..core.background import detach

            write_private(stamp, b"")
            detach(f"{__package__}.pruning", str(project.state))
