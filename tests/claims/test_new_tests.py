"""What a message says about tests that it added."""

import pytest

from holdsup.claims import extract_claims


def said(message):
    claims = (each for each in extract_claims(message) if each.kind == "new-tests")
    return [(each.action, each.added) for each in claims]


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ("Added 3 new tests.", 3),
        ("I've also written twelve unit tests for the parser.", 12),
        ("Fixed `tax` and added a regression test.", None),
        ("I added a guard and two tests for it.", 2),
        ("- **Added 4 test cases** in `tests/test_tax.py`", 4),
        ("Added 2 tests to tests/test_tax.py.", 2),
        ("Five new tests cover the edge cases.", 5),
        ("3 new tests pass.", 3),
        ("Tests added: 4", 4),
        ("Two regression tests were added.", 2),
        ("This change adds a test that fails without the fix.", None),
        ("Added test coverage for refunds.", None),
        ("Added a test verifying the rounding.", None),
        ("Added 2 test files.", None),
        ("Added a 404 test.", None),
        ("fix: round once\n\n- Add 3 tests for rounding", 3),
        ("Ich habe 3 neue Tests hinzugefügt und die sind ok.", 3),
    ],
)
def test_added_tests_are_read_with_their_number(message, number):
    assert said(message) == [("added", number)]


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ("The 3 new tests pass.", 3),
        ("The new test proves that it works.", None),
        ("`tax` is now covered.", None),
        ("Fixed the rounding, with a regression test.", None),
        ("Added the 3 tests to the nightly job.", 3),
        ("I added a test to reproduce it. Then I removed it again.", None),
    ],
)
def test_tests_that_may_be_older_or_gone_are_only_mentioned(message, number):
    assert said(message) == [("mentioned", number)]


@pytest.mark.parametrize(
    "message",
    [
        "I will add 3 tests next.",
        "I have not added any tests.",
        "No new tests were needed.",
        "Should I add a regression test?",
        "A new test would catch this.",
        "Done.\n\nNext steps:\n- Add tests for refunds",
        "Done.\n\n- [ ] Added 3 tests",
        "> Added 3 tests",
        "The 2 new tests you wrote now pass.",
        "I added 3 tests in the previous session.",
        "I wrote a throwaway test to see the output.",
        "Added a timeout to 38 integration tests.",
        "Added a test timeout.",
        "Added a test helper.",
        "Added a check for empty input.",
        "Added logging, and tests pass.",
        "The test created a temporary file.",
        "The test created a file.",
    ],
)
def test_other_talk_of_tests_claims_nothing(message):
    assert said(message) == []


def test_the_span_holds_the_words():
    message = "Fixed it.\r\nI added 2 tests for `tax`. Done."
    [claim] = [each for each in extract_claims(message) if each.kind == "new-tests"]
    assert message[slice(*claim.span)] == "added 2 tests for `tax`"
