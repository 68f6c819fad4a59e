import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from holdsup.core.records import Claim, ClaimKind, ClaimStatus
from holdsup.tui.message import opening_words, render_message


def claim(message, words, status=ClaimStatus.REFUTED):
    start = message.index(words)
    return Claim(ClaimKind.TESTS, True, words, (start, start + len(words)), status=status)


def segments(message, claims=(), width=60):
    return list(Console(width=width).render(render_message(message, claims)))


def lines(message, claims=(), width=60):
    text = "".join(segment.text for segment in segments(message, claims, width))
    return [line.rstrip() for line in text.splitlines()]


def test_markup_gives_way_to_styles_bullets_and_tables():
    message = (
        "## Summary\n\nI **fixed** `add` in __init__.py:\n\n- one\n  1. deep\n\n> said\n\n"
        "```py\nx = a * b * c\n```\n\n| file | lines |\n|---|---|\n| a.py | 3 |"
    )
    assert [" ".join(line.split()) for line in lines(message) if line.strip(" ─")] == [
        "Summary", "I fixed add in __init__.py:", "• one", "1. deep", "▎ said", "x = a * b * c",
        "file lines", "a.py 3",
    ]  # fmt: skip
    bold = {each.text for each in segments(message) if each.style and each.style.bold}
    assert {"Summary", "fixed"} <= bold


def test_each_claim_carries_its_status_as_a_sign_and_a_colour():
    message = "\x1b[1mTests pass\x1b[0m and lint is clean."
    claims = claim(message, "lint is clean", ClaimStatus.CONFIRMED), claim(message, "Tests pass")
    assert lines(message, claims) == ["Tests pass ✗ and lint is clean ✓."]
    styled = (each for each in segments(message, claims) if each.style and each.style.underline)
    underlined = {each.text: each.style.color.name for each in styled}
    assert underlined == {"Tests pass": "red", "lint is clean": "green"}


@pytest.mark.parametrize(
    ("message", "words", "shown"),
    [
        ("**All tests pass**", "**All tests pass**", "All tests pass ✗"),
        ("All **12** tests pass.", "All **12** tests pass", "All 12 tests pass ✗."),
        ("- `pytest` passes", "- `pytest` passes", "• pytest passes ✗"),
        ("1. Tests pass", "1. Tests pass", "1. Tests pass ✗"),
        ("## Tests pass", "## Tests pass", "Tests pass ✗"),
        ("```\n12 passed\n```", "12 passed", "12 passed ✗"),
        ("| a | b |\n|-|-|\n| Tests | pass |", "| Tests | pass |", "Tests pass ✗"),
    ],
)
def test_a_claim_is_marked_inside_any_markup(message, words, shown):
    assert " ".join(lines(message, [claim(message, words)])[-1].split()) == shown


def test_a_claim_is_found_again_where_redaction_moved_it():
    moved = Claim(ClaimKind.TESTS, True, "Tests pass", (40, 50))
    assert lines("[redacted] Tests pass.", [moved]) == ["[redacted] Tests pass ?."]


def test_links_html_markup_and_escapes_stay_text():
    message = (
        "[docs](https://example.com/a) <b>x</b> <!-- hidden --> [red]y[/] &#x202e; \ufdd3\n"
        "\x1b]8;;https://example.com\x07z\n\n[note]: kept"
    )
    file = io.StringIO()
    Console(file=file, force_terminal=True, width=200).print(render_message(message))
    assert "\x1b]" not in file.getvalue()
    assert lines(message, width=200) == [
        "docs (https://example.com/a) <b>x</b> <!-- hidden --> [red]y[/] &#x202e; \ufffd",
        "z", "", "[note]: kept",
    ]  # fmt: skip


@pytest.mark.parametrize("filler", ["- item\n", "[", "> ", "*a ", "|a" * 50 + "\n" + "|-" * 50])
def test_a_huge_message_is_cut_in_its_middle(filler):
    message = f"Began.\n\n{filler * (250_000 // len(filler))}\n\nAll tests pass"
    shown = lines(message, [claim(message, "All tests pass")], width=100)
    assert (shown[0], shown[-1]) == ("Began.", "All tests pass ✗")
    assert len(shown) < 500 and any("left out" in line for line in shown)


@pytest.mark.parametrize("message", ["*" * 900 + "deep" + "*" * 900, "> " * 50 + "deep"])
def test_endless_nesting_stays_as_it_was_written(message):
    assert "deep" in "".join(lines(message))
    assert opening_words(message).startswith(message[:20])


@given(st.lists(st.sampled_from([*"*_`[]()|->#\n\\!1. a", "```", "|-|\n"]), max_size=40), st.data())
def test_a_claim_anywhere_leaves_no_trace_but_its_sign(pieces, data):
    message = "".join(pieces) + "end"
    start = data.draw(st.integers(0, len(message) - 1))
    shown = "".join(lines(message, [claim(message, message[start:])], width=20))
    assert not any("\ufdd0" <= character <= "\ufdef" for character in shown)


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("## Summary\n\nI fixed **`add`** in calc.py.\n\nMore.", "I fixed add in calc.py."),
        ("**Summary**\nWhat changed:\n- Renamed the cart\n- More", "Renamed the cart"),
        ("```\ncode\n```\n\nDone. Tests pass.", "Done. Tests pass."),
        ("# Only a title", "Only a title"),
        ("Done", "Done"),
        ("", ""),
    ],
)
def test_the_opening_words_are_the_first_that_say_something(message, words):
    assert opening_words(message) == words


def test_a_claim_inside_another_gets_a_sign_only_if_that_differs():
    message = "Committed on main."
    whole = claim(message, "Committed on main", ClaimStatus.CONFIRMED)
    for status, signs in ((ClaimStatus.CONFIRMED, "✓"), (ClaimStatus.REFUTED, "✓ ✗")):
        inside = claim(message, "on main", status)
        assert lines(message, [whole, inside]) == [f"Committed on main {signs}."]
