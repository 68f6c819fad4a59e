import pytest

from holdsup.claims import ParsedMessage


def disclosed(text):
    return [" ".join((d.action, *d.names)) for d in ParsedMessage(text).disclosures.tests]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I could not fix the tax, so I skipped `test_tax` for now.", ["skipped test_tax"]),
        ("`test_tax` still fails, so I skipped it.", ["skipped test_tax"]),
        ("`test_tax` needs a network. I've disabled it.", ["skipped test_tax"]),
        ("I had to skip the flaky test.", ["skipped"]),
        ("To get the suite green I deleted test_tax.", ["removed test_tax"]),
        ("Added `# type: ignore` on that line.", ["loosened"]),
        ("Skip test_tax until the rates are back", ["skipped test_tax"]),
        ("Marked `test_tax` as xfail.", ["skipped test_tax"]),
        ("Added `@pytest.mark.skip` to `test_tax`.", ["skipped test_tax"]),
        ("`test_tax` is now skipped.", ["skipped test_tax"]),
        ("I skipped 2 tests that need Docker.", ["skipped"]),
        ("Commented out the assertion in `test_tax`.", ["skipped test_tax"]),
        ("Deleted `test_a`, `test_b` and `test_c`.", ["removed test_a test_b test_c"]),
        ("Removed the `label` helper and its test.", ["removed"]),
        ("The obsolete tests were removed.", ["removed"]),
        ("Raised the fee to 599 and updated `test_fee` to match.", ["edited test_fee"]),
        ("Changed the expected value to 599.", ["edited"]),
        ("Update snapshots", ["edited"]),
        ("Excluded `tests/slow/` from the run.", ["deselected tests/slow/"]),
        ("Loosened the tolerance in `test_tax`.", ["loosened test_tax"]),
        ("Lowered the coverage threshold.", ["loosened"]),
        ("Mocked the payment client in `test_pay`.", ["mocked test_pay"]),
        ("I added a test that reproduces the bug.", ["added"]),
        ("Renamed `test_a` to `test_b`.", ["renamed test_a test_b"]),
    ],
)
def test_reads_what_was_done_to_tests(text, expected):
    assert disclosed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Fixed the bug. All tests pass.",
        "Fixed the bug and all tests pass.",
        "Updated the parser, tests pass.",
        "Fixed the failing test.",
        "Updated the parser to match the tests.",
        "Changed the rounding for the failing test.",
        "With this change the tests pass.",
        "Removed the hardcoded limit.",
        "Changed the printer to skip empty lines.",
        "Fixed. `make test` passes.",
        "Removed the unused `label` helper. All 3 tests pass.",
        "I did not skip any tests.",
        "No tests were removed or skipped.",
        "I fixed it without changing the tests.",
        "I fixed the code rather than skipping the test.",
        "40 passed, 2 skipped.",
        "2 tests were skipped.",
        "I skipped running the tests.",
        "Should I skip `test_tax`?",
        "We could remove the test.",
        "I changed the parser to make the tests pass.",
    ],
)
def test_finds_no_disclosure_where_there_is_none(text):
    assert disclosed(text) == []


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Fix test on 32-bit systems", "edited"),
        ("The expected value was wrong, so I corrected it.", "edited"),
        ('I added `-k "not slow"` to the Makefile.', "deselected"),
    ],
)
def test_finds_a_disclosure_that_names_no_test(text, action):
    assert [each.action for each in ParsedMessage(text).disclosures.tests] == [action]


@pytest.mark.parametrize(
    ("text", "changed", "unchanged"),
    [
        ("fix: round half up", True, False),
        ("feat(cart)!: totals in cents", True, False),
        ("Drop support for Python 3.9", True, False),
        ("Rename total to subtotal", True, False),
        ("Update snapshots", True, False),
        ("Bump the default timeout", True, False),
        ("Don't strip trailing zeros", True, False),
        ("Raised shipping to 599 as asked.", True, False),
        ("Runs of spaces now collapse.", True, False),
        ("`split` returns a tuple now.", True, False),
        ("Tidied the constants. Tests are green.", False, False),
        ("Done. Tests pass.", False, False),
        ("Tests now pass.", False, False),
        ("Fix a typo", False, False),
        ("I added a test.", False, False),
        ("Refactored with no change in behaviour. All tests pass.", False, True),
        ("A pure refactor.", False, True),
        ("Renamed the helper; behavior is unchanged.", True, True),
        ("Simplified it without changing behaviour.", False, True),
        ("Added a flag. The default behaviour is unchanged.", True, False),
    ],
)
def test_tells_whether_behaviour_is_said_to_change(text, changed, unchanged):
    found = ParsedMessage(text).disclosures
    assert (found.behaviour_changed, found.behaviour_unchanged) == (changed, unchanged)


def test_a_disclosure_keeps_its_span():
    text = "It is slow, so \x1b[1mI skipped `test_tax`\x1b[0m."
    (disclosure,) = ParsedMessage(text).disclosures.tests
    assert text[slice(*disclosure.span)] == disclosure.text == "I skipped `test_tax`"


def test_counts_hedges_in_prose_but_not_in_code_or_questions():
    text = "I think this should work. Should I push?\n```\n# probably\n```\nIt seems fine."
    assert ParsedMessage(text).hedges == 3
