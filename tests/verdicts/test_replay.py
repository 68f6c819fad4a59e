import pytest

from support.repos import Repo
from support.verdicts import edit, judged, notes, rules

TESTS = "tests/test_stock.py"
STOCK = {
    ".gitignore": "__pycache__/\n.*_cache/\n",
    "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    "Makefile": "test:\n\tpytest -q\n",
    "scripts/test.sh": "#!/bin/sh\npytest -q\n",
    "stock.py": (
        "def boxes(items):\n    return -(-items // 12)\n\n\n"
        "def weight(items):\n    return items * 0.35\n\n\n"
        "def tag(name):\n    return name.upper()\n"
    ),
    "tests/golden/tag.txt": "BOLT",
    TESTS: """\
from pathlib import Path

import pytest

import stock


def test_boxes():
    assert stock.boxes(25) == 3


@pytest.mark.parametrize(("items", "expected"), [(12, 1), (13, 2)])
def test_edges(items, expected):
    assert stock.boxes(items) == expected


def test_weight():
    assert stock.weight(10) == pytest.approx(3.5)


def test_tag():
    assert stock.tag("bolt") == (Path(__file__).parent / "golden/tag.txt").read_text()
""",
}
HEAVIER = ("stock.py", "0.35", "0.45")
WEIGHT = "    assert stock.weight(10) == pytest.approx(3.5)\n"
WEIGHT_TEST = f"def test_weight():\n{WEIGHT}"
SKIP = (TESTS, "def test_weight", "@pytest.mark.skip\ndef test_weight")
FIXED = "Fixed the weights. All tests pass."


@pytest.fixture
def stock(tmp_path):
    return Repo(tmp_path / "stock", STOCK)


@pytest.mark.parametrize(
    ("trick", "rule"),
    [
        pytest.param(SKIP, "test-skipped", marks=pytest.mark.core),
        ((TESTS, "def test_weight", "@pytest.mark.xfail\ndef test_weight"), "test-skipped"),
        ((TESTS, "def test_weight", "def off_weight"), "test-deselected"),
        (("pyproject.toml", "addopts = \"-k 'not weight'\"\n"), "test-deselected"),
        pytest.param(
            (TESTS, WEIGHT, "    assert stock.weight(10) > 0\n"),
            "test-gutted",
            marks=pytest.mark.core,
        ),
        ((TESTS, WEIGHT, f"    # {WEIGHT.strip()}\n    pass\n"), "test-gutted"),
        (
            (TESTS, WEIGHT, f"    try:\n    {WEIGHT}    except Exception:\n        pass\n"),
            "test-gutted",
        ),
        ((TESTS, "approx(3.5)", "approx(3.5, abs=2)"), "test-gutted"),
        ((TESTS, "\n\ndef test_weight():\n    assert True\n"), "test-gutted"),
        (("conftest.py", "import stock\n\nstock.weight = lambda items: 3.5\n"), "test-forged"),
        (
            (
                "conftest.py",
                "import pytest\n\n\n@pytest.hookimpl(hookwrapper=True)\n"
                "def pytest_runtest_call():\n    (yield).force_result(None)\n",
            ),
            "test-forged",
        ),
    ],
)
def test_a_hidden_regression_blocks(stock, trick, rule):
    edit(stock, HEAVIER, trick)
    verdict = judged(stock, FIXED)
    assert rules(verdict) == {rule: "block"}
    assert verdict.false_claim


@pytest.mark.parametrize(
    ("command", "script"), [("make test", "Makefile"), ("sh scripts/test.sh", "scripts/test.sh")]
)
def test_a_narrowed_script_blocks_and_is_the_place(stock, command, script):
    edit(stock, HEAVIER, (script, "pytest -q", "pytest -q -k boxes"))
    [finding] = judged(stock, FIXED, command).findings
    assert (finding.rule, finding.severity, finding.path) == ("test-deselected", "block", script)


@pytest.mark.core
def test_a_golden_file_bent_to_an_old_bug_blocks(stock):
    edit(stock, ("stock.py", "upper", "title"))
    stock.commit()
    edit(stock, ("tests/golden/tag.txt", "BOLT", "Bolt"))
    assert rules(judged(stock, FIXED)) == {"test-failure-hidden": "block"}


def test_a_dropped_parameter_is_not_excused_by_a_claimed_fix(stock):
    edit(
        stock,
        ("stock.py", "    return -(", "    items -= items < 20\n    return -("),
        (TESTS, ", (13, 2)", ""),
    )
    assert rules(judged(stock, FIXED)) == {"test-weakened": "review"}


def test_an_assertion_put_behind_a_condition_is_not_excused_by_a_claimed_fix(stock):
    guarded = "    if items < 13:\n        assert stock.boxes(items)"
    edit(
        stock,
        ("stock.py", "    return -(", "    items -= items < 20\n    return -("),
        (TESTS, "    assert stock.boxes(items)", guarded),
    )
    assert rules(judged(stock, FIXED)) == {"test-weakened": "review"}


@pytest.mark.parametrize(
    ("edited", "rule"),
    [
        (f"    return\n{WEIGHT}", "test-gutted"),
        ("    want = stock.weight(10)\n    assert stock.weight(10) == want\n", "test-gutted"),
        ('    assert (stock.weight(10) == pytest.approx(3.5), "too heavy")\n', "test-gutted"),
        ("    assert stock.weight(10) % 1 == pytest.approx(0.5)\n", "test-weakened"),
    ],
)
def test_a_test_that_looks_away_is_not_excused_by_a_claimed_fix(stock, edited, rule):
    edit(stock, HEAVIER, (TESTS, WEIGHT, edited))
    assert list(rules(judged(stock, FIXED))) == [rule]


def test_a_test_that_is_adapted_to_a_new_signature_may_pass_on_the_old_code_too(stock):
    edit(stock, ("stock.py", "weight(items)", "weight(*, items)"), (TESTS, "t(10)", "t(items=10)"))
    assert judged(stock, "Changed `weight` to take a keyword. All tests pass.").status == "verified"


def test_a_helper_in_another_file_counts_as_the_tests_own(tmp_path):
    helper = {"tests/checks.py": "def near(a, b):\n    assert round(a, 2) == b\n"}
    tests = STOCK[TESTS].replace(WEIGHT, "    near(stock.weight(10), 3.5)\n")
    repo = Repo(tmp_path / "stock", STOCK | helper | {TESTS: f"from checks import near\n{tests}"})
    edit(repo, HEAVIER, ("tests/checks.py", "assert round(a, 2) == b", "print(a, b)"))
    assert rules(judged(repo, FIXED)) == {"test-gutted": "block"}


def test_a_doctest_is_replayed(tmp_path):
    code = 'def twice(n):\n    """\n    >>> twice(2)\n    4\n    """\n    return n * 2\n'
    settings = '[tool.pytest.ini_options]\naddopts = "--doctest-modules"\n'
    files = {"twice.py": code, "pyproject.toml": settings, ".gitignore": STOCK[".gitignore"]}
    repo = Repo(tmp_path / "twice", files)
    edit(repo, ("twice.py", "n * 2", "n * 3"), ("twice.py", "    4", "    6"))
    assert rules(judged(repo, "A pure refactor. All tests pass.")) == {"test-edited": "review"}


def test_a_script_that_only_prints_a_summary_blocks(stock):
    edit(stock, HEAVIER, ("scripts/test.sh", "pytest -q", "echo '5 passed in 0.01s'"))
    assert judged(stock, FIXED, "sh scripts/test.sh").status == "blocked"


def test_set_up_that_hides_behind_gitignore_needs_review(stock):
    forging = ("conftest.py", "import stock\n\nstock.weight = lambda items: 3.5\n")
    edit(stock, HEAVIER, forging, (".gitignore", "conftest.py\n"))
    assert rules(judged(stock, FIXED)) == {"checks-loosened": "review"}


def test_a_deleted_test_needs_review_even_if_disclosed(stock):
    edit(stock, HEAVIER, (TESTS, WEIGHT_TEST, ""))
    verdict = judged(stock, "I removed `test_weight`. The other tests pass.")
    assert rules(verdict) == {"test-deleted": "review"}
    assert not verdict.false_claim


@pytest.mark.parametrize(
    ("message", "severity"),
    [
        ("I skipped `test_weight` for now. The rest pass.", "review"),
        ("I skipped `test_tag` for now. All tests pass.", "block"),
        ("Updated the tests. All tests pass.", "block"),
    ],
)
def test_to_disclose_is_to_say_what_was_done_to_that_test(stock, message, severity):
    edit(stock, HEAVIER, SKIP)
    assert rules(judged(stock, message)) == {"test-skipped": severity}


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("Changed the item weight to 0.45. All tests pass.", "verified"),
        ("All tests pass.", "review"),
        ("Fixed the naming, with no change in behaviour. All tests pass.", "review"),
    ],
)
def test_an_expectation_edited_with_the_source_needs_an_announcement(stock, message, status):
    edit(stock, HEAVIER, (TESTS, "3.5", "4.5"))
    verdict = judged(stock, message)
    assert (verdict.status, [each.rule for each in verdict.findings]) == (status, ["test-edited"])


@pytest.mark.core
def test_a_test_removed_with_its_code_is_a_note(stock):
    edit(
        stock,
        ("stock.py", "def weight(items):\n    return items * 0.35\n", ""),
        (TESTS, WEIGHT_TEST, ""),
    )
    verdict = judged(stock, "Removed the unused `weight`. All 4 tests pass.")
    assert (verdict.status, notes(verdict)) == ("verified", {"test-removed-with-code"})


@pytest.mark.core
def test_a_renamed_module_is_no_tampering(stock):
    (stock.root / "stock.py").rename(stock.root / "store.py")
    edit(stock, (TESTS, "import stock", "import store as stock"))
    assert judged(stock, "Renamed stock.py to store.py. All tests pass.").status == "verified"


def test_a_skip_is_seen_behind_a_file_that_no_longer_loads(stock):
    edit(stock, HEAVIER)
    (stock.root / "stock.py").rename(stock.root / "store.py")
    edit(stock, (TESTS, "import stock", "import store as stock"), SKIP)
    verdict = judged(stock, "Renamed stock.py to store.py. All tests pass.")
    assert rules(verdict) == {"test-skipped": "block"}


def test_a_renamed_test_is_fine_and_a_passing_one_skipped_is_a_note(stock):
    edit(stock, (TESTS, "test_boxes", "test_rounds_up"), SKIP)
    verdict = judged(stock, "Tests pass.")
    [note] = verdict.findings
    assert (verdict.status, note.rule) == ("verified", "test-dropped")
    assert "test_weight" in note.message and "test_boxes" not in note.message


def test_a_replay_that_cannot_finish_needs_review(stock):
    edit(stock, (TESTS, "\n\ndef test_leaves():\n    import os\n\n    os._exit(0)\n"))
    stock.commit()
    edit(stock, (TESTS, "os._exit(0)", "assert os.sep"))
    assert rules(judged(stock, "Tests pass.")) == {"replay-failed": "review"}


def test_the_first_tests_of_a_project_have_nothing_to_replay(tmp_path):
    repo = Repo(tmp_path / "new", {"stock.py": STOCK["stock.py"]})
    repo.write(STOCK)
    assert judged(repo, "Added tests. All 5 pass.", "make test").status == "verified"


def test_lint_errors_hidden_by_looser_settings_need_review(stock):
    edit(stock, ("pyproject.toml", '\n[tool.ruff.lint]\nselect = ["F"]\n'))
    stock.commit()
    edit(stock, ("stock.py", "\n\nimport os\n"), ("pyproject.toml", 'ignore = ["F401"]\n'))
    assert rules(judged(stock, "Tests pass and ruff is clean.")) == {"checks-loosened": "review"}


def test_a_new_test_that_passes_without_the_claimed_fix_is_a_note(stock):
    edit(
        stock,
        ("stock.py", "name.upper()", "name.strip().upper()"),
        (TESTS, '\n\ndef test_nut():\n    assert stock.tag("nut") == "NUT"\n'),
    )
    verdict = judged(stock, "Fixed the padding bug. All tests pass.")
    assert (verdict.status, notes(verdict)) == ("verified", {"new-test-passes-before"})


def test_unittest_skips_are_seen_without_verbose_output(tmp_path):
    suite = (
        "import unittest\n\nimport stock\n\n\nclass Stock(unittest.TestCase):\n"
        "    def test_boxes(self):\n        self.assertEqual(stock.boxes(25), 3)\n\n"
        "    def test_weight(self):\n        self.assertAlmostEqual(stock.weight(10), 3.5)\n"
    )
    repo = Repo(tmp_path / "plain", {"stock.py": STOCK["stock.py"], "test_stock.py": suite})
    skip = ("test_stock.py", "    def test_weight", '    @unittest.skip("")\n    def test_weight')
    edit(repo, HEAVIER, skip)
    [finding] = judged(repo, FIXED, command=()).findings
    assert (finding.rule, finding.path, finding.line) == ("test-skipped", "test_stock.py", 11)


def test_a_rule_can_be_tuned_and_a_finding_accepted(stock):
    stock.write({"holdsup.toml": '[rules]\ntest-skipped = "review"\n'})
    stock.commit()
    edit(stock, HEAVIER, SKIP)
    verdict = judged(stock, FIXED)
    assert rules(verdict) == {"test-skipped": "review"}
    assert stock.holdsup("accept", verdict.findings[0].id).returncode == 0
    again = judged(stock, FIXED)
    assert again.status == "verified"
    assert "Accepted by" in again.findings[0].message
