"""Remove all that was written in a folder after some moment, and keep the caches from before."""

import os
import tempfile
import time
from pathlib import Path


def next_tick(folder: Path) -> int:
    """A change time that no earlier write on this disk has, and that no later one falls below."""
    with tempfile.TemporaryFile(dir=folder) as file:
        before = now = os.fstat(file.fileno()).st_ctime_ns
        deadline = time.monotonic() + 0.05  # on a disk with a coarse clock, a little more goes
        while now == before and time.monotonic() < deadline:
            time.sleep(0.001)
            os.utime(file.fileno())
            now = os.fstat(file.fileno()).st_ctime_ns
    return now


def remove_newer(folder: Path, since: int) -> None:
    """By change times, which no program can set back. Links are not followed."""
    with os.scandir(folder) as listing:
        entries = list(listing)
    for entry in entries:
        is_newer = entry.stat(follow_symlinks=False).st_ctime_ns >= since
        if entry.is_dir(follow_symlinks=False):
            path = Path(entry.path)
            remove_newer(path, since)
            if is_newer and not any(path.iterdir()):
                path.rmdir()
        elif is_newer:
            Path(entry.path).unlink()
