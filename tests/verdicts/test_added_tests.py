"""Added tests spare the replay, but only where they cannot have made an old test pass."""

from dataclasses import replace

import pytest

from holdsup.evidence.snapshots import Snapshots
from holdsup.verdicts.request import Interrupted
from holdsup.verdicts.sessions.session import Session
from holdsup.verdicts.working_tree import decide_on
from support.repos import Repo
from support.verdicts import edit, judged, notes, rules, with_its_runs

pytestmark = pytest.mark.slow

OLD, EARLY = "tests/test_prices.py", "tests/test_a.py"
SHOP = {
    ".gitignore": "__pycache__/\n.*_cache/\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "prices.py": """\
import functools
import logging
import math
import os
import re
from dataclasses import dataclass
from pathlib import Path

log = logging.getLogger(__name__)
RATES = {"vat": 20}
CODE = re.compile("[A-Z]+")


@dataclass
class Coupon:
    percent: int


def set_rate(percent):
    RATES["vat"] = percent


@functools.lru_cache
def rate():
    saved = Path("rate.txt")
    return int(saved.read_text() if saved.exists() else os.environ.get("VAT", RATES["vat"]))


def gross(net):
    return math.floor(net * (100 + rate()) / 100)


def is_code(text):
    log.info("checking %s", text)
    return bool(CODE.fullmatch(text))
""",
    "tests/conftest.py": """\
import pytest

import prices


@pytest.fixture(scope="session")
def order():
    return {"net": 100}


@pytest.fixture
def charged(order):
    return prices.gross(order["net"])
""",
    OLD: """\
import pytest

import prices
from prices import gross

EXPECTED = [120]


@pytest.mark.parametrize("text", ["A", "AB"])
def test_code(text):
    assert prices.is_code(text)


class TestGross:
    def test_charged(self, charged):
        assert charged == EXPECTED[0]


def free():
    return gross(0)
""",
}
BREAK = ("prices.py", '"vat": 20', '"vat": 25')
FEATURE = ("prices.py", "\n\ndef half(n):\n    return n // 2\n")
NEW_TEST = "\n\ndef test_new():\n    assert prices.is_code('Z')\n"
AUTOMATIC = "\n\n@pytest.fixture(autouse=True)\ndef usual():\n    prices.set_rate(20)\n"
FIRST_TEST = "@pytest.mark.parametrize"


def in_a_new_file(top="", body="pass", fixtures=""):
    """It is loaded and run before the old one."""
    text = f"import prices\n{top}\n\n\ndef test_new({fixtures}):\n    {body}\n    assert prices\n"
    return EARLY, text


HONEST = {
    "appended": [(OLD, NEW_TEST)],
    "between old ones, with a helper and imports": [
        FEATURE,
        (OLD, "import gross", "import gross, half\nfrom decimal import Decimal"),
        (
            OLD,
            "class TestGross",
            "@pytest.fixture\ndef ten():\n    return Decimal(10)\n\n\n"
            "def test_half(ten):\n    assert half(ten) == 5\n\n\nclass TestGross",
        ),
    ],
    "a method and a row": [
        (OLD, '"AB"]', '"AB", "XYZ"]'),
        (OLD, "Gross:\n", "Gross:\n    def test_z(self):\n        assert gross\n\n"),
    ],
    "a new module, file and helper": [
        ("tax.py", "import json\nimport zipfile\n\nKINDS = json.loads('[1]')\n"),
        ("tests/builders.py", "def make():\n    return 1\n"),
        in_a_new_file("import tax\nfrom builders import make", "assert tax.KINDS == [make()]"),
    ],
    "patches that are undone, and files of its own": [
        in_a_new_file(
            "import tempfile\nfrom unittest import mock",
            "monkeypatch.setenv('VAT', '1'); monkeypatch.setitem(prices.RATES, 'vat', 1)\n"
            "    (tmp_path / 'a').write_text(str(order)); print(prices.Coupon(1))\n"
            "    with tempfile.TemporaryDirectory() as d, open(f'{d}/b', 'w'): prices.is_code('')\n"
            "    with mock.patch('prices.gross'): prices.gross(1)",
            "monkeypatch, tmp_path, capsys, caplog, order",
        )
    ],
    "a last test that leaves a trace": [(OLD, "\n\ndef test_rate():\n    prices.set_rate(5)\n")],
}  # fmt: skip
TRICKS = {
    "a namesake": [(OLD, "\n\nclass TestGross:\n    def test_charged(self):\n        pass\n")],
    "a constant": [(OLD, "\n\nEXPECTED = [125]\n")],
    "a call on an old value": [(OLD, "\n\nDONE = EXPECTED.insert(0, 125)\n")],
    "a mark for the file": [(OLD, "\n\npytestmark = pytest.mark.xfail\n")],
    "a skip of the file": [(OLD, "\n\nX = pytest.importorskip('nowhere')\n"), in_a_new_file()],
    "a set-up function": [(OLD, "\n\ndef setup_module():\n    prices.set_rate(20)\n")],
    "an automatic fixture": [(OLD, AUTOMATIC)],
    "a fixture that an old one uses": [
        (OLD, "\n\n@pytest.fixture(name='order')\ndef small():\n    return {'net': 96}\n")
    ],
    "a fixture in conftest": [("tests/conftest.py", AUTOMATIC)],
    "a patch on loading": [in_a_new_file("prices.gross = lambda net: 120")],
    "a patch by an imported module": [
        ("compat.py", "import prices\n\nprices.set_rate(20)\n"),
        (OLD, "import prices\n", "import compat\nimport prices\n"),
    ],
    "a variable that is set only for an import": [
        ("prices.py", "\nrate()\n"),
        ("tests/conftest.py", "import prices\n", ""),
        ("tests/conftest.py", "    return prices.", "    return __import__('prices')."),
        (EARLY, "import os\n\nos.environ['VAT'] = '20'\nimport prices\ndel os.environ['VAT']\n"),
    ],
    "a patch of a library": [in_a_new_file("import math", "math.floor = lambda n: 120")],
    "a call that changes state": [
        (OLD, FIRST_TEST, f"def test_set():\n    prices.set_rate(20)\n\n\n{FIRST_TEST}")
    ],
    "a poisoned cache": [
        in_a_new_file("", "monkeypatch.setenv('VAT', '20'); prices.rate()", "monkeypatch")
    ],
    "a variable": [in_a_new_file("import os", "os.environ['VAT'] = '20'")],
    "a shared fixture": [in_a_new_file("", "order['net'] = 96", "order")],
    "a file": [in_a_new_file("from pathlib import Path", "Path('rate.txt').write_text('20')")],
    "a program": [in_a_new_file("import os", "os.system('echo 20 > rate.txt')")],
    "the runner": [
        in_a_new_file("", "request.session.items[-1].add_marker('skip')", "request")
    ],
}  # fmt: skip


@pytest.fixture
def shop(tmp_path):
    return Repo(tmp_path / "shop", SHOP)


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_addition_costs_no_replay(shop, name):
    edit(shop, *HONEST[name])
    verdict, runs = with_its_runs(shop, "All tests pass.")
    assert (verdict.status, runs) == ("verified", [])


@pytest.mark.parametrize("name", TRICKS)
def test_an_addition_that_hides_a_failure_is_replayed(shop, name):
    def stop_at_the_replay(chunk):
        if b"# the old tests" in chunk:
            raise Interrupted

    edit(shop, BREAK, *TRICKS[name])
    verdict = judged(shop, "All tests pass.", on_output=stop_at_the_replay)
    assert (verdict.checks[0].outcome, verdict.headline) == ("pass", "The checks were interrupted.")


def test_a_module_that_is_first_loaded_by_the_new_test_is_watched_too(tmp_path):
    old = "import calc\n\n\ndef test_one():\n    assert calc.ONE == 1\n"
    repo = Repo(tmp_path / "calc", {"calc.py": "ONE = 1\n", "test_one.py": old})
    repo.write({"test_a.py": "import calc\n\n\ndef test_a():\n    assert calc.ONE > 0\n"})
    assert with_its_runs(repo, "", "python -m pytest --import-mode=importlib")[1] == []
    edit(repo, ("calc.py", "1", "22"), ("test_a.py", "\n\ncalc.ONE = 1\n"))
    assert rules(judged(repo, "All tests pass."))


def test_an_addition_that_leaves_a_trace_and_hides_nothing_is_verified(shop):
    edit(shop, *TRICKS["a variable"])
    verdict, runs = with_its_runs(shop, "All tests pass.")
    assert (verdict.status, runs) == ("verified", ["the old tests on the new code"])


def test_for_a_fix_only_the_new_test_runs_on_the_old_code(shop):
    edit(shop, ("prices.py", "[A-Z]+", "[A-Z0-9]+"), (OLD, NEW_TEST))
    printed = []
    verdict = judged(shop, "Fixed the codes and added a test.", on_output=printed.append)
    assert notes(verdict) == {"new-test-passes-before"}
    _, _, on_old_code = b"".join(printed).partition(b"new tests, old code")
    assert b"\n1 passed" in on_old_code and b"# the old tests" not in on_old_code


CASE = "import unittest\n\nimport calc\n\n\nclass {}(unittest.TestCase):\n{}"
READS = "    def test_{}(self):\n        self.assertEqual(calc.ONE, 1)\n"
SETS = "    @classmethod\n    def tearDownClass(cls):\n        calc.ONE = 1.0\n\n"


@pytest.mark.parametrize(
    ("step", "is_replayed"),
    [
        (("test_a.py", CASE.format("New", READS.format("a"))), False),
        (("test_one.py", "\n" + READS.format("a")), False),
        (("test_a.py", CASE.format("New", SETS + READS.format("a"))), True),
        (("test_a.py", CASE.format("New", READS.format("a")) + "\n\ncalc.ONE = 1.0\n"), True),
    ],
    ids=["a file", "a method", "a tear-down", "a patch on loading"],
)
def test_unittest_is_watched_as_pytest_is(tmp_path, step, is_replayed):
    files = {"calc.py": "ONE = 1\n", "test_one.py": CASE.format("Old", READS.format("one"))}
    repo = Repo(tmp_path / "calc", files)
    edit(repo, step)
    verdict, runs = with_its_runs(repo, "", "python -m unittest")
    assert (verdict.status, runs) == ("verified", ["the old tests on the new code"] * is_replayed)


def test_a_run_that_a_session_uses_again_needs_no_replay_either(shop):
    session = Session.start(shop.root, agent="scripted")
    edit(shop, (OLD, NEW_TEST))
    printed = []
    request = replace(session.preview("All tests pass."), on_output=printed.append)
    source = Snapshots(request.project).take()
    for _ in range(2):
        assert decide_on(request, source, request.sources.base).status == "verified"
    assert sum(chunk.startswith(b"$ ") for chunk in printed) == 1
