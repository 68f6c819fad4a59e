"""Limits on the memory and processes of a check, where no control group keeps them."""

import resource
import shutil
from contextlib import suppress
from pathlib import Path

from . import reaper
from .confinement import Confinement

_OUR_PROCESSES = 2  # bubblewrap's


def over_limit(confinement: Confinement, pid: int) -> str | None:
    """Measure the whole check, and name the limit: a refused allocation would look like a bug."""
    members = reaper.family(pid)
    if len(members) - _OUR_PROCESSES > confinement.processes:
        return f"the check went over its limit of {confinement.processes:,} processes"
    if sum(map(_memory_kb, members)) > confinement.memory_mb << 10:
        return f"the check went over its limit of {confinement.memory_mb:,} MB of memory"
    return None


def kernel_limits(confinement: Confinement) -> dict[str, int]:
    """For what grows faster than we look. Looser, since they count reserved memory and threads."""
    memory = confinement.memory_mb << 20
    return {
        "data": _within_hard_limit(resource.RLIMIT_DATA, memory * 4),
        "nproc": _within_hard_limit(resource.RLIMIT_NPROC, confinement.processes * 4),
    }


def limiting_prefix(confinement: Confinement) -> list[str]:
    """A command prefix that sets the kernel's limits."""
    program = shutil.which("prlimit", path="/usr/bin:/bin")
    options = (f"--{name}={most}" for name, most in kernel_limits(confinement).items())
    return [program, *options, "--"] if program else []


def _within_hard_limit(kind: int, wanted: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return min(wanted, hard) if hard > 0 else wanted


def _memory_kb(pid: int) -> int:
    with suppress(OSError):
        rows = Path(f"/proc/{pid}/status").read_bytes().splitlines()
        return sum(int(row.split()[1]) for row in rows if row.startswith((b"RssAnon", b"RssShmem")))
    return 0
