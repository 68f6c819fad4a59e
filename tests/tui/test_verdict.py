from dataclasses import replace

from rich.console import Console

from holdsup.core.records import Age, Failure, Finding, Severity
from holdsup.tui.diff import Diff
from holdsup.tui.verdict import render_verdict
from support.histories import honest, pytest_run, untrue


def shown(renderable, width=80):
    console = Console(width=width, color_system=None)
    with console.capture() as capture:
        console.print(renderable)
    return capture.get()


def test_failures_say_their_age_and_old_ones_come_last():
    ages = {"old": Age.PREEXISTING, "broken": Age.NEW, "moody": Age.FLAKY}
    failures = tuple(Failure(f"test_{name}", age=age) for name, age in ages.items())
    text = shown(render_verdict(untrue(checks=(replace(pytest_run(), failures=failures),))))
    assert [line.split()[1:] for line in text.splitlines() if "test_" in line] == [
        ["test_broken", "new"],
        ["test_moody", "flaky"],
        ["test_old", "pre-existing"],
    ]


def test_a_finding_names_its_place_and_how_to_accept_it():
    finding = Finding("test-skipped", Severity.BLOCK, "It is skipped.", "test_a.py", 7, id="f00d")
    text = shown(render_verdict(untrue(findings=(finding,))))
    assert "test-skipped · test_a.py:7 · holdsup accept f00d" in text


def test_a_verdict_on_a_transcript_never_looks_verified():
    text = shown(render_verdict(honest(origin="transcript")))
    assert "NOT VERIFIED" in text
    assert "✓ VERIFIED" not in text


def test_a_huge_verdict_stays_short_and_keeps_its_claim():
    check = pytest_run(0, [f"test_{number}" for number in range(200)])
    text = shown(
        render_verdict(untrue(message="word " * 100_000 + "All tests pass", checks=(check,)))
    )
    assert "All tests pass ✗" in " ".join(text.split())
    assert "180 more failures" in text
    assert len(text.splitlines()) < 400


def test_a_diff_numbers_its_lines_and_keeps_those_that_look_like_headers():
    diff = (
        "diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -9,2 +9,2 @@\n x\n--- a\n+[b]\n"
    )
    lines = [line.rstrip() for line in shown(Diff(diff)).splitlines()]
    assert lines == ["q.sql", "┄┄┄", " 9   x", "10 - -- a", "10 + [b]"]


def test_a_diff_is_coloured_by_the_language_of_its_file():
    def colours(name):
        diff = Diff(f"diff --git a/{name} b/{name}\n@@ -0,0 +1 @@\n+return 1\n")
        return {
            s.text: s.style.color.name for s in Console().render(diff) if s.style and s.style.color
        }

    assert colours("a.py")["return"] == "magenta"
    assert "return" not in colours("a.unknown")
