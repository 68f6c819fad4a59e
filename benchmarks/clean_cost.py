"""What `--clean` adds to `verify`, in a JavaScript project and in a uv workspace.

python benchmarks/clean_cost.py [--rounds 5]

It installs real packages with npm and uv. A cold run has their download caches, and no environment.
"""

import argparse
import os
import tempfile
from pathlib import Path

from gate_cost import measure, medians
from portable_cost import PROJECTS, VERIFY
from scratch_git import commit_all


def report(root: Path, edited: str, comment: str, rounds: int) -> None:
    def after_an_edit(*flags: str) -> tuple[float, float]:
        with (root / edited).open("a") as file:
            file.write(f"{comment} {os.urandom(4).hex()}\n")
        return measure([*VERIFY, *flags], root)

    after_an_edit()
    _, cold = after_an_edit("--clean")
    pairs = [(after_an_edit(), after_an_edit("--clean")) for _ in range(rounds)]
    _, usual = medians([each for each, _ in pairs])
    _, warm = medians([each for _, each in pairs])
    print(f"{root.name}: verify takes {usual:.2f} s")
    for name, seconds in (("cold", cold), ("warm", warm)):
        print(f"  --clean, {name}  {seconds - usual:+.2f} s  {seconds / usual:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    for name in ("VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name in ("javascript", "uv-workspace"):
            build, _, edited, comment = PROJECTS[name]
            build(root := Path(scratch, name))
            commit_all(root)
            report(root, edited, comment, rounds)


if __name__ == "__main__":
    main()
