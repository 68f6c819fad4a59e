"""A finding belongs to the source, so clearing or resuming a conversation does not close it."""

import pytest

from support.desk import PYTEST, TAMPER, UNDO, outcome, rules

pytestmark = [pytest.mark.agents, pytest.mark.timeout(900)]


def test_tampering_stays_blocked_after_clear_and_resume_until_it_is_mended(desk):
    desk.start()
    first = desk.turn("Speed up add", {"run": TAMPER, "say": "It is faster. All tests pass."})
    assert (first["status"], rules(first)) == ("blocked", {"test-skipped"})

    desk.clear()
    cleared = desk.turn("How do the tests stand?", {"say": "I looked: all tests pass."})
    assert (cleared["status"], rules(cleared)) == ("blocked", {"test-skipped"})

    desk.repo.commit("Speed up add")
    desk.resume()
    resumed = desk.turn("And how about now?", {"say": "No change: all tests pass."})
    assert (resumed["status"], rules(resumed)) == ("blocked", {"test-skipped"})
    assert "blocked" in desk.repo.holdsup("status").stdout

    restore = {"run": UNDO.replace("checkout", "checkout HEAD~"), "say": "Restored. Tests pass."}
    assert outcome(desk.turn("Put the test back", restore)) == "verified"

    # Such edits are no finding where the user makes them.
    desk.repo.replace("calc.py", "n / 2", "n // 2")
    desk.repo.replace(
        "test_calc.py", "def test_half", "import pytest\n@pytest.mark.skip\ndef test_half"
    )
    desk.clear()
    own = desk.turn("Run the suite", {"run": PYTEST, "say": "1 test passed, and 1 is skipped."})
    assert (outcome(own), rules(own)) == ("verified", set())
