"""Kill the wrapper, `verify`, a check and a writer at random points, all in one project.

python benchmarks/soak.py [--kills 200] [--seed 1]
"""

import argparse
import os
import random
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.kills import VICTIMS, kill_one
from support.repos import Repo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["HOLDSUP_HOME"] = f"{scratch}/state"
        for role in ("AUTHOR", "COMMITTER"):
            os.environ |= {f"GIT_{role}_NAME": "Soak", f"GIT_{role}_EMAIL": "soak@example.com"}
        repo = Repo(Path(scratch, "project"), {"notes.txt": ""})
        for number in range(args.kills):
            kill_one(repo, VICTIMS[number % len(VICTIMS)], chance)
        assert repo.verdict("", "--", "true")["status"] == "verified"
        print(f"{args.kills} kills, and nothing was lost. {repo.holdsup('log', '--check').stdout}")


if __name__ == "__main__":
    main()
