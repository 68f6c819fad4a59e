"""Peak memory and CPU time of `holdsup audit --json` as a transcript grows.

python benchmarks/audit_memory.py [--megabytes 500]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.transcripts import ASK, claude_code, codex, edit, run, say

SOURCE = "".join(f"def function_{n}(value):\n    return value + {n}\n" for n in range(120))


def steps(one_turn: bool) -> Iterator[tuple[Any, ...]]:
    """About 50 kB for each turn. No two turns have the same commands or the same message."""
    for number in count():
        yield from () if one_turn else [ASK]
        yield from (run(f"cat module_{number}_{n}.py", output=SOURCE) for n in range(8))
        yield edit(f"module_{number}.py")
        yield run(f"pytest -q test_{number}.py", output=f"{number + 1} passed in 0.01s\n")
        yield say(f"I changed module_{number}.py. All {number + 1} tests pass.")


def measure(agent: Callable[..., Iterator[Any]], one_turn: bool, megabytes: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        path, result = Path(scratch, "transcript.jsonl"), Path(scratch, "result.json")
        with path.open("wb") as file:
            for row in agent(Path(scratch), steps(one_turn)):
                file.write(json.dumps(row).encode() + b"\n")
                if file.tell() > megabytes * 1e6 and "tests pass." in str(row):
                    break
        argv = [sys.executable, "-m", "holdsup.cli", "audit", "--json", str(path)]
        with result.open("w") as output:
            audit = subprocess.Popen(argv, cwd=scratch, stdout=output)
            _, audit.returncode, usage = os.wait4(audit.pid, 0)
        # Only the last line, since a child's peak starts from the size of this process.
        with result.open("rb") as output:
            *_, totals = (line for line in output if line.startswith(b"]"))
    (summary,) = json.loads(b"{" + totals[2:])["summary"]
    assert summary["backed"] == summary["turns"], summary
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    seconds = usage.ru_utime + usage.ru_stime
    return f"{megabytes:4} MB {summary['turns']:6,} turns: {peak:5.1f} MB peak, {seconds:.1f} s CPU"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    largest = parser.parse_args().megabytes
    for agent, one_turn in ((claude_code, False), (codex, True)):
        for megabytes in (max(1, largest // 100), largest):
            print(f"{agent.__name__:12}{measure(agent, one_turn, megabytes)}", flush=True)


if __name__ == "__main__":
    main()
