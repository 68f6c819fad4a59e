"""What `verify` adds to one run of the suite, for an honest one-file change in a large project.

python benchmarks/verify_overhead.py [--files 5000]
"""

import argparse
import tempfile
from pathlib import Path

from gate_cost import TOOLS, measure, medians
from scratch_git import commit_all

SUITE = [TOOLS / "python", "-m", "pytest"]
VERIFY = [TOOLS / "holdsup", "verify", "-C", "Tests pass."]
WAYS = {"a given command, in place": [*VERIFY, "--", *SUITE], "detected, in a copy": VERIFY}
ROUNDS = 9


def make_project(root: Path, files: int) -> None:
    for number in range(files):
        path = root / f"pkg{number // 100}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"def value():\n    return {number}\n")
    (root / "tests").mkdir()
    test = "from pkg0 import module7\n\n\ndef test_value():\n    assert module7.value() == 7\n"
    (root / "tests" / "test_value.py").write_text(test)
    (root / "pytest.ini").write_text("[pytest]\ntestpaths = tests\n")
    commit_all(root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5000)
    files = parser.parse_args().files
    bare: list[tuple[float, float]] = []
    judged: dict[str, list[tuple[float, float]]] = {way: [] for way in WAYS}
    for way, command in WAYS.items():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            make_project(root := Path(scratch, "project"), files)
            for number in range(ROUNDS):
                with (root / "pkg0" / "module7.py").open("a") as module:
                    module.write(f"\n\ndef plus{number}(n):\n    return value() + n\n")
                bare.append(measure(SUITE, root))
                judged[way].append(measure(command, root))
    suite_cpu, suite_clock = medians(bare)
    print(f"{files:,} files; the suite alone takes {suite_clock:.2f} s")
    for way, runs in judged.items():
        for name, (cpu, clock) in (("first run", runs[0]), ("later runs", medians(runs[1:]))):
            print(f"{way:26} {name:10}  +{clock - suite_clock:.2f} s  CPU +{cpu - suite_cpu:.2f} s")


if __name__ == "__main__":
    main()
