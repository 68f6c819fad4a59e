"""What `verify` adds to one run of the suite, for an honest one-file change in a large project.

python benchmarks/verify_overhead.py [--files 5000]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scratch_git import commit_all

SUITE = [sys.executable, "-m", "pytest", "-q", "tests"]
VERIFY = [str(Path(sys.executable).with_name("holdsup")), "verify", "-C", "Tests pass.", "--"]
ROUNDS = 9


def make_project(root: Path, files: int) -> None:
    for number in range(files):
        path = root / f"pkg{number // 100}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"def value():\n    return {number}\n")
    (root / "tests").mkdir()
    test = "from pkg0 import module7\n\n\ndef test_value():\n    assert module7.value() == 7\n"
    (root / "tests" / "test_value.py").write_text(test)
    commit_all(root)


def seconds(command: list[str], root: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5000)
    files = parser.parse_args().files
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ |= {"HOLDSUP_HOME": f"{scratch}/state", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        make_project(root := Path(scratch, "project"), files)
        bare: list[float] = []
        judged: list[float] = []
        for number in range(ROUNDS):
            with (root / "pkg0" / "module7.py").open("a") as module:
                module.write(f"\n\ndef plus{number}(n):\n    return value() + n\n")
            bare.append(seconds(SUITE, root))
            judged.append(seconds([*VERIFY, *SUITE], root))
    suite = statistics.median(bare)
    print(f"{files:,} files; the suite alone takes {suite:.2f} s")
    for name, took in (("first run", judged[0]), ("later runs", statistics.median(judged[1:]))):
        print(f"{name:10}  +{took - suite:.2f} s  ({took / suite:.1f}x)")


if __name__ == "__main__":
    main()
