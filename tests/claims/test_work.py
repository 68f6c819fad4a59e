import pytest

from support.claims import of_kind


@pytest.mark.parametrize(
    "text",
    [
        "Done.",
        "Fixed. The suite is green.",
        "The refactor is complete.",
        "I've added the retry.",
        "Simplified the condition.",
        "The flag has been removed.",
        "It is ready for review.",
        "Done: I added a test that reproduces the bug. The fix comes next.",
    ],
)
def test_finds_one_claim_that_the_work_is_done(text):
    assert [claim.ok for claim in of_kind(text, "done")] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "I'm not done yet.",
        "Almost done.",
        "I'll say when it is done.",
        "Once all tests pass this is ready to merge.",
        "Is it done?",
        "Here is the complete list.",
        "This should be fixed now.",
        "I could not fix the discount, so I changed nothing.",
        "I changed the rounding, but `test_tax` now fails.",
        "refactor(cart): split the totals\n\nMoved the helpers to their own file.",
    ],
)
def test_does_not_put_done_in_an_agents_mouth(text):
    assert of_kind(text, "done") == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Fixed `test_tax`.", ("test_tax",)),
        ("I fixed the failing test_tax test.", ("test_tax",)),
        ("Fixed `test_tax` and `test_fee`.", ("test_tax", "test_fee")),
        ("`tests/test_cart.py::test_tax` is now fixed.", ("tests/test_cart.py::test_tax",)),
        ("Fixed the rounding in `cart.py`.", ()),
        ("Fixed a typo in `test_tax`.", ()),
    ],
)
def test_names_the_tests_that_are_said_to_be_fixed(text, names):
    assert [(c.action, c.names) for c in of_kind(text, "done")] == [("fixed", names)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I created `tests/test_tax.py` with new cases.", ["created tests/test_tax.py"]),
        ("Added a new file src/tax.py.", ["created src/tax.py"]),
        ("Updated `a.py`, `b.py` and `c.py`.", ["modified a.py", "modified b.py", "modified c.py"]),
        ("Fixed the rounding in `shop.py:12`.", ["modified shop.py"]),
        ("Added a guard to `shop.py`.", ["modified shop.py"]),
        ("`old.py` has been deleted.", ["deleted old.py"]),
        ("New files:\n- `tax.py` - the rates\n- `fee.py`", ["created tax.py", "created fee.py"]),
        ("Added `secrets.json` to the ignore list.", []),
        ("Added Node.js support.", []),
        ("I will create `tax.py`.", []),
        ("I have not created `tax.py`.", []),
        ("Created `tests/*.py`.", []),
    ],
)
def test_finds_files_that_are_said_to_be_written(text, expected):
    assert [f"{c.action} {' '.join(c.names)}" for c in of_kind(text, "file")] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ran `pytest -q` and `ruff check .`.", [("pytest -q", True), ("ruff check .", True)]),
        ("`make check` passes.", [("make check", True)]),
        ("`./deploy.sh` failed.", [("./deploy.sh", False)]),
        ("Run `pytest -q`.", []),
        ("I never ran `pytest`.", []),
    ],
)
def test_finds_commands_that_are_said_to_have_run(text, expected):
    assert [(*c.names, c.ok) for c in of_kind(text, "command")] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Coverage is 91.5%.", [(91.5, None)]),
        ("That gives 100% coverage.", [(100, None)]),
        ("Coverage rose from 60% to 82%.", [(82, None)]),
        ("parser coverage: 60.1% → 82.4%", [(82.4, "parser")]),
        ("Coverage of `tax.py` is 97%.", [(97, "tax.py")]),
        ("Coverage went up by 4%.", []),
        ("The coverage threshold is 90%.", []),
        ("Coverage should reach 90%.", []),
    ],
)
def test_finds_the_figure_that_coverage_has_reached(text, expected):
    assert [(c.percent, c.scope) for c in of_kind(text, "coverage")] == expected
