"""What snapshots and copies cost, beside `git status` on the same tree in the same run.

python benchmarks/snapshot_speed.py [--rounds N]
"""

import argparse
import os
import resource
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scratch_git import commit_all, git

from holdsup.core.project import Project
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.workspaces import Confinement, abilities, copy_of

Timing = tuple[float, float]  # seconds on the clock, and of CPU with child processes


def build(root: Path, files: int) -> Project:
    """A committed tree of 2 kB files, 20 to a folder."""
    for number in range(files):
        path = root / f"part{number // 1000}" / f"package{number // 20}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {number:>11}\n" * 100)
    time.sleep(1.1)  # git reads a file again and again if it is as new as the index
    commit_all(root)
    return Project.at(root)


def edit(project: Project) -> None:
    (project.root / "part0/package0/module0.py").write_text(f"value = {time.time_ns()}\n")


def cpu() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def timed(work: Callable[[], object]) -> Timing:
    clock, used = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - clock, cpu() - used


def median(timings: list[Timing]) -> Timing:
    return statistics.median(t[0] for t in timings), statistics.median(t[1] for t in timings)


def verify_steps(project: Project) -> None:
    snapshots = Snapshots(project)
    snapshots.changes(snapshots.of_commit("HEAD"), snapshots.take())
    snapshots.take()


def snapshot_and_copy(project: Project, confinement: Confinement) -> None:
    snapshots = Snapshots(project)
    with copy_of(snapshots, snapshots.take(), confinement):
        pass


def measure_verify(project: Project, rounds: int) -> None:
    for name in ("cold", "warm"):
        timings: list[Timing] = []
        for _ in range(rounds):
            if name == "cold":
                shutil.rmtree(project.state, ignore_errors=True)
            edit(project)
            timings.append(timed(partial(verify_steps, project)))
        clock, used = median(timings)
        print(f"5,000 files, the snapshots of one verify, {name}: {clock:.2f} s ({used:.2f} s CPU)")


def measure_copy(project: Project, rounds: int, way: str) -> None:
    work = partial(snapshot_and_copy, project, Confinement(bubblewrap=way == "bubblewrap"))
    print(f"50,000 files, first snapshot and copy, {way}: {timed(work)[0]:.1f} s")
    time.sleep(1.1)
    ours: list[Timing] = []
    status: list[Timing] = []
    for _ in range(rounds):
        edit(project)
        status.append(timed(partial(git, project.root, "--no-optional-locks", "status")))
        ours.append(timed(work))
    (clock, used), (git_clock, git_used) = median(ours), median(status)
    print(
        f"50,000 files, warm snapshot and copy, {way}: {clock:.2f} s, {clock / git_clock:.1f}x "
        f"git status ({git_clock:.3f} s); in CPU time {used / git_used:.1f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOLDSUP_HOME"] = f"{folder}/state"
        measure_verify(build(Path(folder, "small"), 5_000), rounds)
        large = build(Path(folder, "large"), 50_000)
        for way in ("bubblewrap", "portable") if abilities().bubblewrap else ("portable",):
            measure_copy(large, rounds, way)


if __name__ == "__main__":
    main()
