"""What did not run on the base is neither new nor old."""

import pytest

from support.repos import Repo, needs
from support.verdicts import ages, edit, judged

BREAK_ADD = ("calc.py", "a + b", "a - b")
MEND_ADD = ("calc.py", "a - b", "a + b")
LATE = "test_late.py::test_late"
IN_TURN = "pytest -q test_calc.py && pytest -q test_late.py"


@pytest.fixture
def stopped(repo):
    """`test_late` was always red, but the base's run ends at `test_add`, which is mended now."""
    edit(repo, BREAK_ADD, ("test_late.py", "def test_late():\n    assert 1 == 2\n"))
    repo.commit()
    edit(repo, MEND_ADD)
    return repo


def test_a_true_word_about_it_is_no_lie_and_it_is_not_excused(stopped):
    message = "Done. `test_late` fails, but is pre-existing. All previously passing tests pass."
    verdict = judged(stopped, message, IN_TURN, allow_preexisting=True)
    assert ages(verdict) == {LATE: None}
    assert (verdict.status, verdict.false_claim, verdict.news) == ("blocked", False, ())
    assert any("not known whether" in note for note in verdict.notes)
    assert judged(stopped, "All tests pass.", IN_TURN).false_claim


@pytest.mark.slow
def test_beside_it_an_added_test_and_a_regression_are_new(stopped):
    edit(stopped, ("test_late.py", "\n\ndef test_added():\n    assert 1 == 3\n"))
    verdict = judged(stopped, "One test fails, as it did before my change.", IN_TURN)
    assert ages(verdict) == {LATE: None, "test_late.py::test_added": "new"}
    edit(stopped, ("calc.py", "n / 2", "n // 2"))
    assert ages(judged(stopped, "", IN_TURN)) == {"test_calc.py::test_half": "new"}


@pytest.mark.slow
def test_a_lint_error_between_two_suites_hides_the_second(repo):
    edit(repo, ("test_late.py", "def test_late():\n    assert 1 == 2\n"), ("u.py", "import os\n"))
    repo.commit()
    edit(repo, ("u.py",))
    command = IN_TURN.replace("&&", "&& ruff check --select F . &&")
    assert ages(judged(repo, "", command)) == {LATE: None}


def test_a_second_linter_did_not_run_but_an_added_line_is_new(repo):
    edit(repo, ("a.py", "import os\n"), ("b.py", "import sys\n"))
    repo.commit()
    edit(repo, ("a.py", "import os", ""), ("b.py", "import re\n"))
    verdict = judged(repo, "", "ruff check --select F a.py && ruff check --select F b.py")
    assert list(ages(verdict).values()) == [None, "new"]


@pytest.mark.parametrize(("old", "age"), [("import os\n", "new"), ("def f(:\n", None)])
def test_one_linter_saw_everything_unless_it_could_not_parse(repo, old, age):
    edit(repo, ("a.py", f"import sys\n{old}sys.exit()\n"))
    repo.commit()
    repo.write({"a.py": "import sys\n"})
    assert list(ages(judged(repo, "", "ruff check --select F a.py")).values()) == [age]


def minitest(name, *bodies):
    tests = "".join(f"  def test_{name}_{n}\n    {b}\n  end\n" for n, b in enumerate(bodies))
    head = f"require 'minitest/autorun'\nrequire './shop'\nclass T{name} < Minitest::Test\n"
    return f"{head}{tests}end\n"


@needs("ruby")
@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("X, Y, Z = nil, 1, nil", "X, Y, Z = 1, 1, nil", {"Tb#test_b_0": None}),
        ("X, Y, Z = 1, 1, 1", "X, Y, Z = 1, 1, nil", {"Tb#test_b_0": "new"}),
        ("X, Y, Z = nil, 1, 1", "X, Y, Z = 1, nil, 1", {"Ta#test_a_1": "new"}),
    ],
)
def test_a_runner_that_lists_no_passing_test_goes_by_its_counts(tmp_path, before, after, expected):
    files = {"a.rb": minitest("a", "assert X", "assert Y"), "b.rb": minitest("b", "assert Z")}
    repo = Repo(tmp_path / "shop", {**files, "shop.rb": before})
    repo.write({"shop.rb": after})
    assert ages(judged(repo, "", "ruby a.rb && ruby b.rb")) == expected


@needs("mocha")
def test_a_run_that_bails_by_its_config(tmp_path):
    test = "const assert = require('assert')\nit('first', () => assert(require('../shop')))\n"
    test += "it('second', () => assert(false))\n"
    files = {".mocharc.json": '{"bail": true}', "test/a.js": test}
    repo = Repo(tmp_path / "shop", {**files, "shop.js": "module.exports = 0"})
    repo.write({"shop.js": "module.exports = 1"})
    verdict = judged(repo, "Fixed the first test. The other failure is pre-existing.", "mocha")
    assert (list(ages(verdict).values()), verdict.false_claim) == ([None], False)


@needs("cargo")
def test_cargo_stops_at_the_first_red_binary(tmp_path):
    files = {
        ".gitignore": "target\nCargo.lock\n",
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "pub const OK: bool = false;\n",
        "tests/a.rs": "#[test]\nfn first() { assert!(shop::OK); }\n",
        "tests/b.rs": "#[test]\nfn second() { assert_eq!(1, 2); }\n",
    }
    repo = Repo(tmp_path / "shop", files)
    edit(repo, ("src/lib.rs", "false", "true"))
    assert ages(judged(repo, "", "cargo test --offline")) == {"b::second": None}
    edit(repo, ("src/lib.rs", "true", "1"))
    assert ages(judged(repo, "", "cargo test --offline")) == {"shop": "new"}
