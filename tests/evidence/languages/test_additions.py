"""Which edits of a Python test file only add to it."""

import pytest

from holdsup.evidence.languages.python.additions import additions_to

OLD = '''\
"""Run with pytest."""
import os
from calc import add

CASES = [1]


@pytest.mark.parametrize("n", [1, 2])
def test_add(n, cart):
    assert round(add(n, 0)) == n


class TestCart(Shared):
    def test_empty(self):
        assert add(0, 0) == 0
'''


@pytest.mark.parametrize(
    ("old", "new", "names", "runs_code"),
    [
        ("CASES = [1]", "CASES = [\n    1,  # the first\n]", [], False),
        ("CASES", "def test_new(tmp_path):\n    os.chdir(tmp_path)\nCASES", ["test_new"], False),
        ("import add", "import add, half", ["half"], True),
        ("import os", "import os\nimport os.path", [], True),
        ("CASES", "MORE = list(range(3))\nCASES", ["MORE"], False),
        ("CASES", "HERE = os.getcwd()\nCASES", ["HERE"], True),
        ("(Shared):", "(Shared):\n    def test_one(self): pass", ["TestCart::test_one"], False),
    ],
)
def test_an_addition_gives_its_names_and_whether_it_runs_on_loading(old, new, names, runs_code):
    found = additions_to(OLD, OLD.replace(old, new))
    assert (found.names, found.runs_code) == (names, runs_code)


def test_more_rows_and_methods_that_a_base_may_have_are_named():
    new = OLD.replace("[1, 2]", "[0, 1, 2]") + "\n    def test_full(self): pass\n"
    found = additions_to(OLD, new)
    assert (found.with_more_cases, found.may_override) == (["test_add"], ["test_full"])


@pytest.mark.parametrize(
    "added",
    [
        "def test_add(): pass",
        "def round(n): return 1",
        "def cart(): pass",
        "from fakes import add",
        "from fakes import *",
        "import fakes as os",
        "CASES += [2]",
        "CASES[0] = 2",
        "del test_add",
        "os.environ['A'] = '1'",
        "__test__ = False",
        "def pytest_generate_tests(metafunc): pass",
        "def setUpModule(): pass",
        "X = globals().pop('test_add')",
        "X = os.meddle(CASES)",
        "X = [(add := 1)]",
        "def test_new(n=CASES.clear()): pass",
        "class TestNew:\n    CASES.clear()",
        "if True:\n    def test_add(): pass",
        "    def test_empty(self): pass",
        "    def assertEqual(self, a, b): pass",
        "    pytestmark = []",
        "def (",
    ],
)
def test_what_may_change_an_old_test_is_no_addition(added):
    assert additions_to(OLD, f"{OLD}\n{added}\n") is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[1, 2]", "[1, 3]"),
        ("    assert round", "    return\n    assert round"),
        ("def test_add", "@pytest.mark.skip\ndef test_add"),
        ("class TestCart", "@pytest.mark.skip\nclass TestCart"),
        ("(Shared)", "(Other)"),
        ("import os\n", ""),
    ],
)
def test_an_edit_of_anything_old_is_no_addition(old, new):
    assert additions_to(OLD, OLD.replace(old, new)) is None


def test_line_ends_do_not_matter():
    new = f"{OLD}\ndef test_new(): pass\n"
    assert additions_to(OLD, new.replace("\n", "\r\n")) == additions_to(OLD, new)
