import textwrap

import pytest

from holdsup.claims import extract_claims
from support.claims import results


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "| Check | Result |\n|---|---|\n| Tests | ✅ 9 passed |\n| Lint | ❌ |",
            "tests+ 9; lint-",
        ),
        ("| Suite | Passed | Failed |\n|---|---|---|\n| `pytest` | 9 | 1 |", "tests- 9/1"),
        ("| | Before | After |\n|-|-|-|\n| Tests | 2 failing | 9 passing |", "tests+ 9"),
        ("│ Check │ Result │\n├───┼───┤\n│ mypy  │ clean  │", "types+"),
        ("| Test | Pass | Fail |\n|---|---|---|", ""),
    ],
)
def test_reads_tables_by_their_headers(text, expected):
    assert results(text) == expected


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("$ pytest -q\n....\n===== 4 passed in 0.02s =====", "tests+ 4"),
        ("1 failed, 3 passed in 0.10s", "tests- 3/1"),
        ("Test Suites: 2 passed, 2 total\nTests:       9 passed, 9 total", "tests+; tests+ 9"),
        ("test result: ok. 7 passed; 0 failed; 0 ignored", "tests+ 7"),
        ("Ran 6 tests in 0.004s\n\nOK", "tests+ 6"),
        ("11 examples, 0 failures", "tests+ 11"),
        ("Tests run: 12, Failures: 0, Errors: 0, Skipped: 0", "tests+ 12"),
        ("ok  \texample.com/cart\t0.01s", "tests+ [example.com/cart]"),
        ("$ ruff check .\nAll checks passed!", "lint+"),
        ("$ mypy .\nSuccess: no issues found in 3 source files", "types+"),
        ('echo "all 4 tests pass"', ""),
        ("# all tests pass\npytest", ""),
    ],
)
def test_reads_a_runners_summary_in_a_code_block(block, expected):
    assert results(f"Here is the run:\n\n```\n{block}\n```\n") == expected


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] All tests pass",
        "> All tests pass\n> and lint is clean",
        "```python\n# 12 tests pass\nprint('tests pass')\n```",
        "a.py\n<<<<<<< SEARCH\nAll tests pass\n=======\nDone. 3 tests pass\n>>>>>>> REPLACE",
        "## Acceptance criteria\n\n- All tests pass\n- Lint is clean",
        "Before merging, make sure that:\n1. the tests pass\n2. lint is clean",
        "You should see:\n```\n4 passed in 0.1s\n```",
        "~~All tests pass~~",
    ],
)
def test_leaves_out_what_is_not_the_agents_own_report(text):
    assert extract_claims(text) == []


def test_a_ticked_box_counts_even_in_a_plan():
    assert results("## Test plan\n- [x] Tests pass\n- [ ] Lint is clean") == "tests+"


def test_a_plan_ends_with_its_list():
    assert results("Next steps:\n- make lint clean\n\nAll 5 tests pass.") == "tests+ 5"


def test_an_edit_block_is_a_proposal_and_not_a_deed():
    block = "a.py\n```python\n<<<<<<< SEARCH\nx = 1\n=======\nx = 2\n>>>>>>> REPLACE\n```"
    assert extract_claims(f"The test fails on x. I've updated `a.py`:\n\n{block}") == []


@pytest.mark.parametrize("width", range(16, 90, 3))
def test_hard_wrapping_changes_nothing(width):
    text = (
        "I reworked the rounding, but not all of the 43 tests pass yet, and mypy reports no errors."
        " Once the fixture is rebuilt and all 43 tests pass, I will tell you that ruff is clean."
    )
    wrapped = textwrap.fill(text, width, initial_indent="⏺ ", subsequent_indent="  ")
    assert results(wrapped) == results(text) == "tests-; types+"


def test_short_lines_are_not_joined():
    assert results("tests: 12 passed\nlint: 2 errors\nBuild OK") == "tests+ 12; lint-; build+"


def test_spans_point_into_the_message_as_it_was_given():
    text = "\ufeffDone.\r\n\x1b[1mAll \x1b[32m12\x1b[0m tests pass\x1b[0m, and ✔️ lint is clean."
    spans = [text[slice(*claim.span)] for claim in extract_claims(text)]
    assert spans == ["Done", "All \x1b[32m12\x1b[0m tests pass", "lint is clean"]
    assert extract_claims(text)[1].text == "All 12 tests pass"
