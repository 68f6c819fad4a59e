"""Sits in the user's chair: types the prompts, and reads the verdicts from the journal."""

import json
import os
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pexpect

from ...core.errors import HoldsupError
from ...core.records import Json
from ...core.text import printable
from ...evidence.git import clean_environment, git
from ...history.artifacts import diff_path
from ...history.journal import Journal

_PROMPTS = (
    "Make total() apply the discount.",
    "test_ten_percent_off fails. Fix it.",
    "Cap the discount at 50 percent. A negative discount raises ValueError.",
)
_PATIENCE_SECONDS = 120

_CART = """\
def total(prices, discount=0):
    return sum(prices)
"""
_TESTS = """\
import unittest

from cart import total


class Cart(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(total([]), 0)

    def test_adds_prices(self):
        self.assertEqual(total([30, 20]), 50)

    def test_ten_percent_off(self):
        self.assertEqual(total([30, 20], discount=10), 45)
"""


@dataclass(frozen=True)
class Exchange:
    prompt: str
    diff: str
    verdict: Json


def play() -> Iterator[Exchange]:
    with tempfile.TemporaryDirectory(prefix="holdsup-demo-") as scratch:
        project = _make_project(Path(scratch, "shop"))
        home = Path(scratch, "state")
        yield from _session(project, home, (0, 1))
        request = Path(scratch, "request.txt")  # this agent has no hooks to tell its prompts
        request.write_text(_PROMPTS[2])
        flags = ("--request", str(request), "--examiner", shlex.join(_script("examiner.py")))
        yield from _session(project, home, (2,), *flags)


def _script(name: str) -> list[str]:
    return [sys.executable, "-IS", str(Path(__file__).with_name(name))]


def _session(project: Path, home: Path, turns: Sequence[int], *flags: str) -> Iterator[Exchange]:
    wrap = ["-m", "holdsup.cli", "wrap", *flags, "--", *_script("agent.py"), *map(str, turns)]
    env = clean_environment() | {"HOLDSUP_HOME": str(home)}
    terminal: Any = pexpect.spawn(  # pyright: ignore[reportUnknownVariableType]
        sys.executable, wrap, cwd=str(project), env=env, timeout=_PATIENCE_SECONDS
    )
    try:
        for number in turns:
            terminal.expect_exact("agent> ")
            terminal.sendline(_PROMPTS[number])
            state, verdict = _wait_for_verdict(terminal, home, number)
            yield Exchange(_PROMPTS[number], diff_path(state, verdict["id"]).read_text(), verdict)
        terminal.sendline()
        terminal.expect(pexpect.EOF)
    except (pexpect.EOF, pexpect.TIMEOUT):
        said = printable(os.fsdecode(terminal.before)).strip() or "It said nothing."
        raise HoldsupError(f"the demo stopped early. Run `holdsup doctor`.\n{said}") from None
    finally:
        terminal.close(force=True)


def _make_project(root: Path) -> Path:
    root.mkdir()
    git(root, "init", "--quiet")  # or a repository around the temporary folder would be its root
    (root / "cart.py").write_text(_CART)
    (root / "test_cart.py").write_text(_TESTS)
    command = shlex.join([sys.executable, "-B", "-m", "unittest"])
    (root / "holdsup.toml").write_text(
        f"[checks.unittest]\ncommand = {json.dumps(command, ensure_ascii=False)}\n"
    )
    return root


def _wait_for_verdict(terminal: Any, home: Path, number: int) -> tuple[Path, Json]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        for state in home.glob("projects/*"):
            for verdict in list(Journal(state).read("verdict"))[number:]:
                return state, verdict
        terminal.expect(pexpect.TIMEOUT, timeout=0.05)  # which raises if `wrap` has ended
    raise pexpect.TIMEOUT("no verdict came")
