"""Limits on the memory and processes of a check under bubblewrap, which has none of its own."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from . import reaper
from .confinement import Confinement

_BUBBLEWRAP_PROCESSES = 2


@dataclass(frozen=True)
class Watch:
    """Measures the whole check, and names the limit: a refused allocation would look like a bug."""

    confinement: Confinement

    def __call__(self, pid: int) -> str | None:
        members = reaper.family(pid)
        if len(members) - _BUBBLEWRAP_PROCESSES > self.confinement.processes:
            return f"the check went over its limit of {self.confinement.processes:,} processes"
        if sum(map(_memory_kb, members)) > self.confinement.memory_mb << 10:
            return f"the check went over its limit of {self.confinement.memory_mb:,} MB of memory"
        return None


def backstop(confinement: Confinement) -> list[str]:
    """A command prefix with the kernel's limits, for what grows faster than the watch looks.

    They are looser, since they count reserved memory and threads.
    """
    program = shutil.which("prlimit", path="/usr/bin:/bin")
    data, tasks = (confinement.memory_mb << 20) * 4, confinement.processes * 4
    return [program, f"--data={data}", f"--nproc={tasks}", "--"] if program else []


def _memory_kb(pid: int) -> int:
    with suppress(OSError):
        rows = Path(f"/proc/{pid}/status").read_bytes().splitlines()
        return sum(int(row.split()[1]) for row in rows if row.startswith((b"RssAnon", b"RssShmem")))
    return 0
