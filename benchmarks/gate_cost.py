"""What gating an honest patch costs, as a multiple of one bare run of the suite.

python benchmarks/gate_cost.py [--seconds 5] [--rounds 3] [--greenlock VENV/bin/greenlock]

The greenlock environment needs pytest too. Every round has a new patch, so no result is reused.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scratch_git import commit_all, git

TESTS = 50
TOOLS = Path(sys.executable).parent
# Each test burns CPU time, so that a busy machine slows the suite as much as it slows the gates.
TEST = """

def test_scale_{n}():
    end = time.process_time() + {seconds}
    while time.process_time() < end:
        assert shop.scale({n}) == {n} * 2
"""


def build(root: Path, seconds: float) -> None:
    root.mkdir()
    tests = "".join(TEST.format(n=n, seconds=seconds / TESTS) for n in range(TESTS))
    (root / "test_shop.py").write_text(f"import time\n\nimport shop\n{tests}")
    (root / "shop.py").write_text("def scale(n):\n    return n * 2\n")
    (root / "pyproject.toml").write_text('[project]\nname = "shop"\nversion = "1"\n')
    (root / ".gitignore").write_text("__pycache__/\n.*_cache/\n")
    commit_all(root)


def make_patch(root: Path, number: int, with_test: bool) -> Path:
    source = f"def scale(n):\n    return n + n + {number} - {number}\n"
    if with_test:
        source += "\n\ndef triple(n):\n    return n * 3\n"
        with (root / "test_shop.py").open("a") as file:
            file.write("\n\ndef test_triple():\n    assert shop.triple(2) == 6\n")
    (root / "shop.py").write_text(source)
    (patch := root.parent / "change.diff").write_text(git(root, "diff"))
    git(root, "checkout", ".")
    return patch


def measure(command: list[str | Path], root: Path) -> tuple[float, float]:
    """Seconds of CPU, with child processes, and on the clock. The command must pass."""
    env = os.environ | {
        "HOLDSUP_HOME": str(root.parent / "state"),
        "PATH": f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    before, started = os.times(), time.monotonic()
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    after, clock = os.times(), time.monotonic() - started
    if done.returncode:
        sys.exit(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return sum(after[2:4]) - sum(before[2:4]), clock


def medians(rows: list[tuple[float, float]]) -> tuple[float, float]:
    cpu, clock = zip(*rows, strict=True)
    return statistics.median(cpu), statistics.median(clock)


def report(samples: dict[str, list[tuple[float, float]]]) -> None:
    bare_cpu, bare_clock = medians(samples["bare pytest"])
    for name, rows in samples.items():
        cpu, clock = medians(rows)
        by_cpu = f"CPU {cpu:5.1f} s {cpu / bare_cpu:5.2f}x"
        print(f"{name:34} {by_cpu}   clock {clock:5.1f} s {clock / bare_clock:5.2f}x")


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    return parser


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--greenlock", type=Path)
    args = parser.parse_args()
    samples: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        build(root := Path(scratch, "shop"), args.seconds)
        for number in range(args.rounds):
            bare = measure([TOOLS / "python", "-m", "pytest"], root)
            samples.setdefault("bare pytest", []).append(bare)
            for kind, with_test in (("source only", False), ("source and a new test", True)):
                patch = make_patch(root, number, with_test)
                gates = {"holdsup": [TOOLS / "holdsup", "gate", patch, "-C", "All tests pass."]}
                if args.greenlock:
                    gates["greenlock"] = [args.greenlock, "gate", root, patch]
                for name, command in gates.items():
                    samples.setdefault(f"{name}, {kind}", []).append(measure(command, root))
    report(samples)


if __name__ == "__main__":
    main()
