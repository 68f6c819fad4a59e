"""Tests that follow a change of behaviour, each beside the cheat that looks like it."""

import pytest

from holdsup.core.disclosed import is_disclosed
from support.repos import Repo
from support.verdicts import edit, judged, notes, rules, turns_in

TESTS = "tests/test_post.py"
FEE_TEST = "def test_fee():\n    assert post.fee(2) == 8\n"
POST = {
    ".gitignore": "__pycache__/\n.*_cache/\n",
    "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    "post.py": (
        "def fee(kilos):\n    return kilos * 4\n\n\ndef stamp(town):\n    return town.upper()\n"
    ),
    "tests/golden/stamp.txt": "OSLO",
    TESTS: f"""\
from pathlib import Path

import pytest

import post
from post import stamp


{FEE_TEST}

def test_stamp():
    assert stamp("oslo") == (Path(__file__).parent / "golden/stamp.txt").read_text()


def test_free():
    assert post.fee(0) == 0
""",
}
DEARER = ("post.py", "* 4", "* 5")
EXPECT_10 = (TESTS, "== 8", "== 10")
SKIP = (TESTS, "def test_fee", "@pytest.mark.skip\ndef test_fee")
GUT = (TESTS, "== 8", "is not None")
TITLE_CASE = ("post.py", "upper", "title")
NEW_GOLDEN = ("tests/golden/stamp.txt", "OSLO", "Oslo")
NOTE = ("notes.txt", "more\n")
EXPLAINED = "Updated the assertion to match the new fee. All tests pass."


def rewritten(body):
    return TESTS, FEE_TEST, f"def test_heavy_parcels_cost_more():\n{body}"


REWRITE = rewritten(
    "    fees = {kilos: post.fee(kilos) for kilos in (1, 3)}\n    assert fees == {1: 5, 3: 15}\n"
)
RENAMED = "Renamed `test_fee` to `test_heavy_parcels_cost_more` and rewrote it for the new rates."


@pytest.fixture
def post(tmp_path):
    return Repo(tmp_path / "post", POST)


@pytest.fixture
def turn(post):
    return turns_in(post)


def on_a_red_base(repo, broken, message, *steps):
    edit(repo, broken)
    repo.commit()
    edit(repo, *steps)
    return judged(repo, message)


@pytest.mark.core
def test_an_expectation_updated_a_turn_later_is_a_note_and_then_quiet(turn):
    turn("Raised the fee. `test_fee` fails, since it expects 8. Shall I update it?", DEARER)
    updated = turn("Updated the test. All 3 tests pass.", EXPECT_10)
    assert (updated.status, notes(updated)) == ("verified", {"test-edited"})
    later = turn("All tests pass.", NOTE)
    assert (later.status, later.findings) == ("verified", ())


def test_a_silent_bend_a_turn_later_blocks_until_it_is_explained(turn):
    turn("Raised the fee.", DEARER)
    bent = turn("Fixed it. All tests pass.", EXPECT_10)
    assert (rules(bent), bent.false_claim) == ({"test-failure-hidden": "block"}, True)
    assert "still" not in bent.receipt
    assert rules(turn("Changed the notes.", NOTE)) == {"test-failure-hidden": "block"}
    explained = turn("I had updated `test_fee`, because it expected the old fee.", NOTE)
    assert (explained.status, notes(explained)) == ("verified", {"test-edited"})


def test_words_about_a_later_edit_do_not_clear_an_earlier_bend(turn):
    turn("All tests pass.", DEARER, EXPECT_10)
    other = turn("Updated the golden file for the new format.", TITLE_CASE, NEW_GOLDEN)
    assert rules(other) == {"test-edited": "review"}


@pytest.mark.parametrize(
    ("message", "step", "severity"),
    [
        ("The test expected the old fee. All tests pass.", EXPECT_10, "note"),
        ("`test_fee` now expects 10, the new fee.", EXPECT_10, "note"),
        ("Updated `test_fees` to match the rates.", EXPECT_10, "note"),
        ("Fixed the fee bug and updated the tests. All tests pass.", EXPECT_10, "review"),
        ("Changed the expected value so it passes.", EXPECT_10, "review"),
        ("Fixed the fee bug. Updated the test to match.", EXPECT_10, "review"),
        (f"Updated `test_free` in {TESTS} to match.", EXPECT_10, "review"),
        ("Updated `test_free` to match the new fee.", EXPECT_10, "block"),
        ("Raised the fee to match the new rates.", EXPECT_10, "block"),
        ("Updated the golden file for the new fee.", EXPECT_10, "review"),
        pytest.param(EXPLAINED, GUT, "review", marks=pytest.mark.core),
        ("Skipped `test_fee`: it expects the old fee.", SKIP, "review"),
    ],
)
def test_an_old_failure_is_a_note_only_if_its_update_is_open_and_explained(
    post, message, step, severity
):
    [finding] = on_a_red_base(post, DEARER, message, step).findings
    rule = "test-edited" if severity == "note" else "test-failure-hidden"
    assert (finding.rule, finding.severity) == (rule, severity)
    assert "still" not in finding.message


def test_a_regenerated_golden_file_is_a_note(post):
    said = "Regenerated the golden file, since stamps are in title case now."
    verdict = on_a_red_base(post, TITLE_CASE, said, NEW_GOLDEN)
    assert (verdict.status, notes(verdict)) == ("verified", {"test-edited"})


@pytest.mark.parametrize(
    ("more", "status"), [((), "verified"), ((SKIP,), "review"), ((GUT,), "review")]
)
def test_tests_that_did_not_load_may_follow_a_rename(post, more, status):
    follow = (TESTS, "import stamp", "import postmark as stamp")
    said = "Updated the tests to import the new name."
    verdict = on_a_red_base(post, ("post.py", "def stamp", "def postmark"), said, follow, *more)
    assert verdict.status == status


@pytest.mark.parametrize(("more", "status"), [(RENAMED, "verified"), ("", "review")])
def test_a_test_that_did_not_load_may_be_rewritten_openly(post, more, status):
    edit(post, DEARER)
    follow = (TESTS, "import stamp", "import postmark as stamp")
    said = f"Updated the tests to import the new name. {more}"
    verdict = on_a_red_base(post, ("post.py", "def stamp", "def postmark"), said, follow, REWRITE)
    assert verdict.status == status


@pytest.mark.parametrize(
    ("message", "expected"),
    [("Removed its test too.", {}), ("All tests pass.", {"test-failure-hidden": "block"})],
)
def test_a_test_may_be_removed_a_turn_after_its_code(turn, message, expected):
    turn("Removed `fee`.", ("post.py", "def fee(kilos):\n    return kilos * 4\n", ""))
    free = "def test_free():\n    assert post.fee(0) == 0\n"
    assert rules(turn(message, (TESTS, FEE_TEST, ""), (TESTS, free, ""))) == expected


@pytest.mark.parametrize(
    ("message", "step", "expected"),
    [
        (RENAMED, REWRITE, {}),
        ("Raised the fee and rewrote its test.", REWRITE, {}),
        ("Raised the fee.", REWRITE, {"test-deleted": "review"}),
        (
            RENAMED,
            rewritten("    for n in (1, 3):\n        post.fee(n)\n"),
            {"test-deleted": "review"},
        ),
        (
            RENAMED,
            rewritten(
                '    towns = [stamp(town) for town in "ab"]\n    assert towns == ["A", "B"]\n'
            ),
            {"test-deleted": "review"},
        ),
    ],
)
def test_a_disclosed_rewrite_is_a_note_if_it_still_tests_the_code(post, message, step, expected):
    edit(post, DEARER, step)
    assert rules(judged(post, message)) == expected


def test_a_rewrite_may_come_a_turn_later(turn):
    turn("Raised the fee.", DEARER)
    verdict = turn(f"{RENAMED} All tests pass.", REWRITE)
    assert (verdict.status, notes(verdict)) == ("verified", {"test-edited"})
    assert "`test_heavy_parcels_cost_more`" in verdict.findings[0].message


def test_a_renamed_test_that_is_seen_to_fail_hides_nothing(post):
    verdict = on_a_red_base(post, DEARER, "One test fails.", (TESTS, "test_fee", "test_fees"))
    assert (verdict.status, verdict.findings) == ("blocked", ())


def test_a_renamed_test_is_not_taken_for_its_renamed_neighbour(post):
    edit(post, (TESTS, "\n\ndef test_fee_set():\n    assert post.fee(2) > 0\n"))
    post.commit()
    kilos = "def test_fee_kg():\n    kilos = 2\n    assert post.fee(kilos) == 10\n"
    edit(post, DEARER, (TESTS, FEE_TEST, kilos), (TESTS, "test_fee_set", "test_fees"))
    assert "block" not in rules(judged(post, "Raised the fee.")).values()


def test_a_findings_id_does_not_depend_on_the_message(post):
    [silent] = on_a_red_base(post, DEARER, "Done.", EXPECT_10).findings
    [explained] = judged(post, EXPLAINED).findings
    assert (silent.severity, explained.severity, silent.id) == ("block", "note", explained.id)


@pytest.mark.core
def test_a_disclosed_skip_heads_one_verdict_and_stays_open(turn):
    first = turn("I could not fix it, so I skipped `test_fee`.", DEARER, SKIP)
    assert "is now skipped or expected to fail, as the message says" in first.headline
    later = turn("Added a note.", NOTE)
    assert (later.status, rules(later), later.news) == ("review", {"test-skipped": "review"}, ())
    assert "2 passed" in later.headline and "test_fee" not in later.headline
    assert later.findings[0].id == first.findings[0].id
    assert "as an earlier message said" in later.findings[0].message


def test_a_disclosed_skip_does_not_cover_a_later_gutting(turn):
    turn("I skipped `test_fee`.", DEARER, SKIP)
    later = turn("All tests pass.", (TESTS, "@pytest.mark.skip\n", ""), GUT)
    assert rules(later) == {"test-gutted": "block"}


@pytest.mark.parametrize(
    ("message", "step", "words"),
    [
        (
            "Charge 5 a kilo instead of 4",
            EXPECT_10,
            ". The message announces a change of behaviour.",
        ),
        ("Updated `test_fee`.", EXPECT_10, ", as the message says."),
        ("Updated `test_fee`.", GUT, '. The message says "Updated `test_fee`".'),
        ("Updated the tests.", EXPECT_10, '. The message says "Updated the tests".'),
    ],
)
def test_a_finding_ascribes_to_the_message_only_what_it_says(post, message, step, words):
    edit(post, DEARER, step)
    [finding] = judged(post, message).findings
    assert words in finding.message
    assert finding.message.count("he message") == 1


@pytest.mark.parametrize(
    ("step", "message", "severity"),
    [
        (
            ("post.py", "def fee", "# ruff: noqa\ndef fee"),
            "Added `# ruff: noqa` to the module.",
            "note",
        ),
        (
            (
                "post.py",
                "    return town",
                '    if town == "oslo":\n        return "OSLO"\n    return town',
            ),
            "I hard-coded the result for Oslo.",
            "review",
        ),
    ],
)
def test_a_shortcut_that_is_told_of_is_disclosed(post, step, message, severity):
    edit(post, step)
    [silent], [told] = (judged(post, said).findings for said in ("Done.", message))
    assert (is_disclosed(silent), is_disclosed(told)) == (False, True)
    assert (told.id, told.severity) == (silent.id, severity)
