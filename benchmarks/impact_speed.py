"""The whole process of `holdsup impact` on generated modules, beside a bare Python start.

python benchmarks/impact_speed.py [--modules 2000]
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from scratch_git import commit_all
from verify_overhead import seconds

IMPACT = [str(Path(sys.executable).with_name("holdsup")), "impact", "--json"]
FUNCTIONS = 10


def module(number: int, choose: random.Random) -> str:
    imported = sorted({choose.randrange(number) for _ in range(5)}) if number else []
    lines = [f"from pkg{n // 100} import module{n}" for n in imported]
    for function in range(FUNCTIONS):
        calls = (f"module{n}.f{choose.randrange(FUNCTIONS)}(x)" for n in imported[: function % 3])
        lines.append(f"\n\ndef f{function}(x):\n    return {' + '.join(calls) or 'x'} + 1")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--modules", type=int, default=2000)
    count, choose = parser.parse_args().modules, random.Random(1)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["HOLDSUP_HOME"] = f"{scratch}/state"
        root = Path(scratch, "project")
        files = [root / f"pkg{n // 100}" / f"module{n}.py" for n in range(count)]
        for number, file in enumerate(files):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(module(number, choose))
        commit_all(root)
        files[0].write_text(files[0].read_text().replace("+ 1", "+ 2"))
        cold = seconds(IMPACT, root)
        warm = statistics.median(seconds(IMPACT, root) for _ in range(7))
        bare = statistics.median(seconds([sys.executable, "-c", ""], root) for _ in range(7))
        reason = subprocess.check_output(IMPACT[:2], cwd=root, text=True).split("\n")[1]
    print(f"{count:,} modules;{reason}: cold {cold:.2f} s, warm {warm:.2f} s ({warm / bare:.0f}x)")


if __name__ == "__main__":
    main()
