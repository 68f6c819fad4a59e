"""Time `holdsup verify -e` beside `cngx verify -e`, as whole processes, on small and huge logs.

    python benchmarks/log_speed.py [--cngx PATH] [--mib 100] [--shape NAME]...

Without --cngx, the peer is installed into a scratch environment.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

PEER = "cngx==0.2.0"
SMALL = Path(__file__).parents[1] / "fixtures" / "logs" / "pytest" / "pass.log"
SMALL_RUNS = 15
STAMP = "2026-03-04T09:15:02.0412371Z "
LETTERS = str.maketrans("0123456789", "abcdefghij")
HEADER = "=" * 29 + " test session starts " + "=" * 30 + "\n"


def pytest_line(n: int) -> str:
    return f"tests/test_module_{n // 500}.py::test_case_{n} PASSED".ljust(73) + "[ 50%]\n"


def pytest_summary(tests: int) -> str:
    return f"\n{'=' * 25} {tests} passed in 99.00s {'=' * 25}\n"


class Shape(NamedTuple):
    first: str
    line: Callable[[int], str]
    last: Callable[[int], str]


SHAPES = {
    "pytest -v": Shape(HEADER, pytest_line, pytest_summary),
    "pytest -s": Shape(
        HEADER,
        lambda n: (
            f"2026-03-04 09:15:02,041 INFO shop.cart request {n} served in 12 ms, status=200\n"
        ),
        lambda _: pytest_summary(12),
    ),
    # The worst case: no two lines are alike even without their digits.
    "pytest -v, unlike names": Shape(
        HEADER,
        lambda n: pytest_line(n).replace(f"_{n} ", f"_{n} ".translate(LETTERS)),
        pytest_summary,
    ),
    "GitHub Actions": Shape(
        STAMP + HEADER,
        lambda n: STAMP + pytest_line(n).replace("PASSED", "\x1b[32mPASSED\x1b[0m"),
        lambda n: STAMP + pytest_summary(n).lstrip(),
    ),
    "go test -v": Shape(
        "",
        lambda n: f"=== RUN   TestCart/case_{n}\n--- PASS: TestCart/case_{n} (0.00s)\n",
        lambda _: "PASS\nok  \texample.com/cart\t99.000s\n",
    ),
}


class Cost(NamedTuple):
    seconds: float  # of CPU, which other work on the machine disturbs least
    mib: float
    exit_code: int


def measure(tool: Path, log: Path) -> Cost:
    # Both tools run from bytecode, as installed packages do. The first run of each writes it.
    variables = {
        "HOLDSUP_HOME": str(log.parent.with_name("state")),
        "PYTHONPYCACHEPREFIX": str(log.parent.with_name("bytecode")),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    process = subprocess.Popen(
        [tool, "verify", "--claim", "All tests pass.", "-e", log],
        cwd=log.parent,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    mib = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(usage.ru_utime + usage.ru_stime, mib, process.returncode)


def write_log(path: Path, shape: Shape, mib: int) -> None:
    with path.open("w") as file:
        size = file.write(shape.first)
        for n in itertools.count(1):
            size += file.write(shape.line(n))
            if size >= mib << 20:
                file.write(shape.last(n))
                return


def install_peer(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", PEER], check=True)
    return folder / "bin" / "cngx"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cngx", type=Path)
    parser.add_argument("--mib", type=int, default=100)
    parser.add_argument("--shape", action="append", choices=SHAPES)
    args = parser.parse_args()
    ours = Path(sys.executable).with_name("holdsup")
    with tempfile.TemporaryDirectory() as scratch:
        peer = args.cngx.absolute() if args.cngx else install_peer(Path(scratch, "peer"))
        log = Path(scratch, "project", "test.log")
        log.parent.mkdir()
        log.write_bytes(SMALL.read_bytes())
        pairs = [(measure(ours, log), measure(peer, log)) for _ in range(1 + SMALL_RUNS)][1:]
        we, they = (statistics.median(p[side].seconds for p in pairs) for side in (0, 1))
        print(f"small log: holdsup {we * 1e3:.0f} ms, cngx {they * 1e3:.0f} ms, {we / they:.2f}x")
        codes = {our.exit_code for our, _ in pairs}
        for name in args.shape or SHAPES:
            write_log(log, SHAPES[name], args.mib)
            our, their = measure(ours, log), measure(peer, log)
            codes.add(our.exit_code)
            print(
                f"{args.mib} MiB, {name}: holdsup {our.seconds:.2f} s in {our.mib:.0f} MiB, "
                f"cngx {their.seconds:.1f} s in {their.mib:.0f} MiB, "
                f"{their.seconds / our.seconds:.1f}x faster"
            )
    if codes != {0}:
        print("holdsup did not verify every log, so these figures mean nothing", file=sys.stderr)
    return int(codes != {0})


if __name__ == "__main__":
    sys.exit(main())
