"""What the checks on the work add to a verdict on a usual turn.

    python benchmarks/work_cost.py EARLIER [--files 500]

EARLIER is the `holdsup` program of a version without them, such as commit 48df3ad. The turn adds a
function and a test, and its message makes a statement of each kind.
"""

import argparse
import tempfile
from pathlib import Path

from gate_cost import TOOLS, measure, medians
from scratch_git import commit_all
from verify_overhead import ROUNDS, make_project

MESSAGE = """Done. I updated `pkg0/module7.py`:

- Added `plus{0}()`, which now calls `value()`.
- Added a test for it in `tests/test_value.py`.

All tests pass. The changes are not committed yet.
"""


def take_a_turn(root: Path, number: int) -> None:
    commit_all(root)
    with (root / "pkg0" / "module7.py").open("a") as module:
        module.write(f"\n\ndef plus{number}(n):\n    return value() + n\n")
    with (root / "tests" / "test_value.py").open("a") as tests:
        tests.write(f"\n\ndef test_plus{number}():\n    assert module7.plus{number}(1) == 8\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("--files", type=int, default=500)
    args = parser.parse_args()
    programs = {"earlier": args.earlier, "now": TOOLS / "holdsup"}
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in programs}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        roots = {name: Path(scratch, name, "project") for name in programs}
        for root in roots.values():
            make_project(root, args.files)
        for number in range(ROUNDS):
            for name, program in programs.items():
                take_a_turn(roots[name], number)
                command = [program, "verify", "-C", MESSAGE.format(number)]
                times[name].append(measure(command, roots[name]))
    (old_cpu, old), (cpu, now) = (medians(runs[1:]) for runs in times.values())
    print(f"{args.files:,} files: {old:.2f} s, now {now:.2f} s ({now / old:.2f}x)", end="; ")
    print(f"{now - old:+.2f} s by the clock, {cpu - old_cpu:+.2f} s of CPU")


if __name__ == "__main__":
    main()
