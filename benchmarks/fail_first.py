"""Time to `blocked` under `verify --fail-fast`, beside the bare suite and pytest-testmon.

    python benchmarks/fail_first.py CLONE PACKAGE [--faults 15] [--seed 1] [--map] [-- ARGUMENTS]

CLONE is a scratch clone with pytest and pytest-testmon in its .venv, and PACKAGE the folder to
mutate. `pytest -x` says whether the suite finds a fault. The others serve as green changes.
"""

import argparse
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from mutator import faults

HOLDSUP = str(Path(sys.executable).with_name("holdsup"))
GREEN_CHANGES = 3


def timed(command: list[str], clone: Path, limit: float = 3600) -> tuple[float, int | None]:
    started, nowhere = time.monotonic(), subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=clone, stdout=nowhere, stderr=nowhere, start_new_session=True
    ) as process:
        try:
            code = process.wait(limit)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            code = None
    return time.monotonic() - started, code


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("package")
    parser.add_argument("--faults", type=int, default=15, help="that the suite finds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--map", action="store_true", help="build the coverage map first")
    parser.add_argument("arguments", nargs="*", help="for pytest")
    args = parser.parse_intermixed_args()
    clone = args.clone.resolve()
    bare = [str(clone / ".venv/bin/python"), "-m", "pytest", "-q", *args.arguments]
    ours, data = [HOLDSUP, "verify", "--fail-fast", "--", *bare], clone / ".testmondata"
    ratios: dict[str, list[float]] = defaultdict(list)
    misses = dict.fromkeys(("holdsup", "testmon -x"), 0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        os.environ["HOLDSUP_HOME"] = state
        timed([*bare, "--testmon"], clone)
        shutil.copy(data, clean := Path(state, "testmon"))
        timed([HOLDSUP, "verify", "--", *bare], clone)  # which times the tests
        if args.map:
            timed([HOLDSUP, "coverage", "build", "--", *bare], clone)
        suite, code = timed(bare, clone)
        assert code == 0, "the suite must be green"
        for fault in faults(list((clone / args.package).rglob("*.py")), args.seed):
            with fault.injected():
                took, code = timed([*bare, "-x"], clone, 2 * suite)
                if code is None or (code == 0 and len(ratios["green"]) == GREEN_CHANGES):
                    continue
                if code == 0:
                    seconds, status = timed(ours, clone)
                    ratios["green"].append(seconds / took)
                    print(f"green {seconds / took:.2f}x, exit {status}  {fault}", flush=True)
                    continue
                ratios["pytest -x"].append(took / suite)
                for stale in clone.glob(".testmondata*"):
                    stale.unlink()
                shutil.copy(clean, data)
                for name, command in (
                    ("holdsup", ours),
                    ("testmon -x", [*bare, "--testmon", "-x"]),
                ):
                    seconds, status = timed(command, clone, 4 * suite)
                    ratios[name].append(seconds / suite)
                    misses[name] += status not in (1, 2)
            print(
                *(f"{n} {ratios[n][-1]:.2f}x " for n in (*misses, "pytest -x")), fault, flush=True
            )
            if len(ratios["holdsup"]) == args.faults:
                break
    print(f"the suite takes {suite:.0f} s; missed of {args.faults}: {misses}")
    for name, each in ratios.items():
        if each:
            print(f"{name:10} median {statistics.median(each):.2f}x, most {max(each):.2f}x")


if __name__ == "__main__":
    main()
