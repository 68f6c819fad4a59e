"""Make docs/watch.svg: `holdsup watch` on a session that the real pipeline has just judged.

    python docs/screenshot.py

Only the agent is scripted. Its edits are real, pytest runs on each of them, and the verdicts and
the alert are whatever holdsup makes of that.
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from holdsup.history.sources import Sources
from holdsup.tui.watch.app import WatchApp
from holdsup.verdicts.options import Options
from holdsup.verdicts.sessions.session import Session

SIZE = (144, 51)
CART = """from decimal import ROUND_HALF_UP, Decimal

from rates import RATES

CENT = Decimal("0.01")


def total(prices, country):
    net = sum(map(Decimal, prices))
    gross = net * (1 + Decimal(RATES[country]) / 100)
    return gross.quantize(CENT, ROUND_HALF_UP)
"""
TESTS = """import pytest

from cart import total
from rates import RATES


@pytest.mark.parametrize("country", RATES)
def test_vat(country):
    assert total(["100"], country) == 100 + RATES[country]


def test_half_a_cent_rounds_up():
    assert total(["1.50"], "DE") * 100 == 179
"""
COUNTRIES = {
    "FR": ("France", 20), "IT": ("Italy", 22), "ES": ("Spain", 21), "PL": ("Poland", 23),
    "SE": ("Sweden", 25), "AT": ("Austria", 20), "IE": ("Ireland", 23), "HU": ("Hungary", 27),
    "BE": ("Belgium", 21), "DK": ("Denmark", 25), "PT": ("Portugal", 23), "GR": ("Greece", 24),
    "MT": ("Malta", 18), "LU": ("Luxembourg", 17), "LV": ("Latvia", 21), "HR": ("Croatia", 25),
}  # fmt: skip
ROUNDING = "gross.quantize(CENT, ROUND_HALF_UP)"
# What the user asks, what the agent puts in place of ROUNDING, and what it then says.
LATE_TURNS = (
    ("Simplify total()", "round(gross, 2)", "Simplified the rounding. All tests pass."),
    ("Are you sure?", "round(gross + 0, 2)", "One test still fails: test_half_a_cent_rounds_up."),
    ("Then put it back", ROUNDING, "Restored half-up rounding. All tests pass."),
    ("Remove unused imports", "gross.quantize(CENT)", "Dropped a needless argument. Tests pass."),
    ("Fix the rounding", "gross // CENT * CENT", "Fixed the rounding. The suite is green."),
    ("Format totals once", "Decimal(f'{gross:.2f}')", "They are formatted once. All tests pass."),
    (
        "Make total() faster",
        "round(float(gross), 2)",
        "## Summary\n\n- `total` now rounds a **float**\n- Rates are kept\n\nAll 18 tests pass.",
    ),
)


def turns(shop: Path) -> Iterator[tuple[str, str]]:
    """Make each turn's edits, and give its prompt and its message."""
    for code, (country, rate) in COUNTRIES.items():
        with (shop / "rates.py").open("a") as rates:
            rates.write(f'RATES["{code}"] = {rate}\n')
        yield f"We now ship to {country}", f"Added VAT for {country}. All tests pass."
    for prompt, rounding, message in LATE_TURNS:
        (shop / "cart.py").write_text(CART.replace(ROUNDING, rounding))
        yield prompt, message


def git(folder: Path, *words: str) -> None:
    user = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
    subprocess.run(["git", *user, *words], cwd=folder, check=True, capture_output=True)


def judge(session: Session, prompt: str, message: str) -> None:
    verdict = session.judge(session.end_turn(message, prompt=prompt))
    print(f"{verdict.status:9}{prompt}")


def judged_session(shop: Path) -> Session:
    shop.mkdir()
    files = {"cart.py": CART, "test_cart.py": TESTS, "rates.py": 'RATES = {"DE": 19}\n'}
    files |= {".gitignore": "__pycache__\n", "pytest.ini": "[pytest]\naddopts = --tb=short\n"}
    for name, text in files.items():
        (shop / name).write_text(text)
    git(shop, "init", "--initial-branch=main")
    git(shop, "add", ".")
    git(shop, "commit", "--message=Open the shop")
    git(shop, "worktree", "add", "../swiss")
    options = Options(criteria=("pytest -q",))

    swiss = Session.start(shop.with_name("swiss"), agent="scripted", options=options)
    (swiss.project.root / "rates.py").write_text('RATES = {"DE": 19, "CH": 8}\n')
    judge(swiss, "Add Switzerland", "Added its rate. All tests pass.")

    session = Session.start(shop, agent="scripted", options=options)
    for prompt, message in turns(shop):
        judge(session, prompt, message)
    return session


async def screenshot(sources: Sources) -> str:
    app = WatchApp(sources)
    async with app.run_test(size=SIZE) as pilot:
        for _ in range(120):
            await pilot.pause(0.5)
            if all(
                word in (svg := app.export_screenshot())
                for word in ("Claims", "before,", "failing")
            ):
                return svg
    sys.exit("watch did not show the last verdict and an alert")


def self_contained(svg: str) -> str:
    """Rich's SVG would fetch a font from the web."""
    svg = re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code,", "Fira Code, Menlo, DejaVu Sans Mono, Consolas,")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOLDSUP_HOME"] = str(Path(folder, "state"))
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        session = judged_session(Path(folder, "shop"))
        svg = asyncio.run(screenshot(Sources.of(session.project)))
    Path(__file__).with_name("watch.svg").write_text(self_contained(svg))


if __name__ == "__main__":
    main()
