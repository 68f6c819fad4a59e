"""How fast claims are read: a 2 kB message, a fresh process, and messages at the size limit.

    python benchmarks/claims_speed.py [--cngx-python PATH | --no-peer]

The peer, cngx, is installed from PyPI into a temporary environment unless PATH names an interpreter
that has it. Every figure is CPU time.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from holdsup.claims import extract_claims
from holdsup.core.text import MAX_MESSAGE_BYTES

PEER = "cngx==0.2.0"
REPORT = """\
Done. The discount is now rounded once, on the order's total, and no longer on each line.

## What changed

- **`shop/pricing.py`**: `discount()` takes the whole basket and returns cents. The old per-line
  helper is gone, since nothing else called it.
- **`shop/checkout.py`**: passes the basket to `discount()`, and shows the saving on the receipt.
- **`shop/coupons.py`**: a coupon that has expired now raises `ExpiredCoupon` instead of giving 0%.
- Created `tests/test_rounding.py` with 6 new cases, including the three-item basket that you sent.
- Updated `test_receipt_lines` to expect the extra line.

## Why it was wrong

Each line was rounded down on its own, so a basket of three items at 3.33 lost up to two cents. The
error grew with the size of the basket, which is why only large orders showed it. Before the change,
2 tests failed on the new basket.

```python
def discount(basket: Basket, percent: int) -> int:
    return round_half_up(basket.total * percent, 100)
```

## Verification

| Check | Result |
|---|---|
| `pytest -q` | 212 passed, 3 skipped |
| `ruff check .` | clean |
| `mypy` | no errors |

Coverage of `shop/pricing.py` is 98%. I did not run the browser tests, because they need a display;
they should not be affected, as the page only prints what the server sends.

## Things to know

1. Orders that are already stored keep their old totals. If you want them recomputed, I can write a
   migration, but it would change invoices that customers have already received.
2. The export for the accountant still rounds on each line. That looks deliberate, since the tax
   office asks for line totals, so I left it alone.
3. `ExpiredCoupon` is caught in the checkout view, but not in the admin's preview, where it will
   show as a server error until someone decides what that page ought to say.

## Next steps

- [ ] Run the browser tests before the release
- [ ] Make sure that the staging build is green

Would you like me to open a pull request, or do you want to read the diff first?
"""
HARD_INPUTS = {
    "reports": REPORT,
    "claims only": "3 tests fail, ruff is clean and 12 pass. ",
    "one sentence": "all tests, ",
    "one word": "a.",
    "backticks": "`",
    "escape codes": "\x1b[1m",
    "ideographs": "测试",
}
PARSERS = {
    "holdsup": "from holdsup.claims import extract_claims as parse",
    "cngx": "from cngx.verify.claims import extract_claim as parse",
}
TIMER = """
import re, sys, time
text = sys.stdin.read()
{preload}
start = time.process_time()
{parser}
parse("Done. All 12 tests pass.")
first = time.process_time()
for _ in range(100):
    parse(text)
print(first - start, (time.process_time() - first) / 100)
"""


def measure(python: str, parser: str, cache: Path, preload: str = "") -> tuple[float, float]:
    """Median ms for the import with one short message, and for each 2 kB message after it."""
    env = {**os.environ, "PYTHONPYCACHEPREFIX": str(cache), "PYTHONDONTWRITEBYTECODE": ""}
    command = [python, "-c", TIMER.format(parser=parser, preload=preload)]
    runs = [subprocess.check_output(command, input=REPORT.encode(), env=env) for _ in range(8)]
    first, each = zip(*(map(float, run.split()) for run in runs[1:]), strict=True)
    return statistics.median(first) * 1000, statistics.median(each) * 1000


def install_peer(folder: Path) -> str:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", PEER], check=True)
    return str(folder / "bin/python")


def seconds_for(piece: str, size: int) -> float:
    text = (piece * (size // len(piece) + 1))[:size]
    start = time.process_time()
    extract_claims(text)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cngx-python", metavar="PATH")
    parser.add_argument("--no-peer", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "bytecode")
        shared = "import holdsup.core.records, holdsup.core.text"
        rows = {
            "holdsup": measure(sys.executable, PARSERS["holdsup"], cache),
            "holdsup, core loaded": measure(sys.executable, PARSERS["holdsup"], cache, shared),
        }
        if not args.no_peer:
            python = args.cngx_python or install_peer(Path(scratch, "peer"))
            rows[PEER] = measure(python, PARSERS["cngx"], cache)
    print(f"{'':22} import + short message   {len(REPORT.encode()):,}-byte message")
    for name, (first, each) in rows.items():
        print(f"{name:22} {first:19.1f} ms {each:17.2f} ms")
    print(f"\n{'':22} 256 KiB     1 MiB   (linear is 4x)")
    for name, piece in HARD_INPUTS.items():
        quarter, whole = (seconds_for(piece, MAX_MESSAGE_BYTES // n) for n in (4, 1))
        print(f"{name:22} {quarter:5.2f} s {whole:7.2f} s   {whole / quarter:.1f}x")


if __name__ == "__main__":
    main()
