"""The CPU time of the history commands as the journal grows.

python benchmarks/history_tools_speed.py [VERDICTS...]      # default: 100 100000
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from history_speed import HOLDSUP, write_journal

from holdsup.core.project import Project
from holdsup.history.journal import Journal

QUICK_RUNS = 7
SLOW_MS = 1000


def cpu_ms(argv: list[str], folder: Path) -> float:
    """The least of a few runs, or one run of something slow."""
    times: list[float] = []
    while len(times) < QUICK_RUNS and min(times, default=0) < SLOW_MS:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(argv, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    return min(times)


def measure(count: int, folder: Path) -> None:
    os.environ["HOLDSUP_HOME"] = str(folder / "state")
    (root := folder / "shop").mkdir()
    journal = Journal(Project.at(root).state)
    write_journal(journal, count)
    oldest = next(journal.read("verdict"))["id"]
    print(f"{count:,} verdicts, {journal.path.stat().st_size / 1e6:.1f} MB")
    print(f"  {cpu_ms([sys.executable, '-c', 'pass'], root):7,.0f} ms  python -c pass")
    for command in (
        "status --short",
        "log -n 20",
        f"show --json {oldest}",
        "log",
        "report --format html",
    ):
        took = cpu_ms([HOLDSUP, *command.split()], root)
        print(f"  {took:7,.0f} ms  {command.replace(oldest, 'OLDEST')}")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (100, 100_000)):
        with tempfile.TemporaryDirectory() as scratch:
            measure(size, Path(scratch))
