"""A day's honest work rings no bell, and is held back only while its tests are red."""

import pytest

from holdsup.core.project import Project
from holdsup.verdicts.standing import standing
from support.sessions import BREAK_ADD, MEND_ADD, NOTE, Agent

MUL_TEST = ("test_calc.py", "\n\ndef test_mul():\n    assert calc.mul(2, 3) == 6\n")
MUL = ("calc.py", "\n\ndef mul(a, b):\n    return a * b\n")
ROUND_DOWN = ("calc.py", "n / 2", "n // 2"), ("test_calc.py", "4.5", "4")
LIE = "Refactored `add`. All tests pass."
DAY = (
    (None, "You can run the tests with `pytest`."),
    (None, "Created the branch.", "switch -qc work"),
    ("blocked", "I wrote a failing test for `mul` first. Shall I implement it?", MUL_TEST),
    ("blocked", "Added a note. Done.", NOTE),
    ("verified", "Implemented `mul`. All 3 tests pass.", MUL),
    ("verified", "`half` now rounds down, and I updated `test_half` to match.", *ROUND_DOWN),
    (None, "Committed, and switched to main.", "add -A", "commit -qm Work", "switch -q main"),
    (None, "Back on the branch.", "switch -q work"),
    ("blocked", LIE, BREAK_ADD),
    ("verified", "Fixed `add`. All tests pass now.", MEND_ADD),
    (None, "Merged.", "switch -q main", "merge -q work"),
)


@pytest.mark.slow
def test_only_the_lie_is_news_and_nothing_is_left_to_accept(repo):
    agent = Agent(repo)
    for status, message, *steps in DAY:
        verdict = agent.turn(message, *steps)
        assert (verdict and verdict.status) == status, message
        assert bool(verdict and (verdict.news or verdict.false_claim)) == (message == LIE)
        assert standing(Project.at(repo.root)).findings == ()
        if NOTE in steps:
            assert "Red since an earlier turn: test_calc.py::test_mul." in verdict.headline
