"""Live turns read the agent's commands as `audit` does."""

import pytest

from holdsup.core.actions import Edited, OutOfSight, Ran
from support.transcripts import GREEN, RED
from support.verdicts import turns_in

BREAK_ADD = ("calc.py", "a + b", "a - b")
COMMENT = ("calc.py", "# a comment\n")


@pytest.fixture
def turn(repo):
    take = turns_in(repo)
    return lambda actions, *steps: take("All tests pass.", *steps, actions=actions)


def test_a_green_run_of_the_same_thing_through_a_pipe_makes_red_a_doubt(turn):
    verdict = turn([Ran(".venv/bin/pytest -q 2>&1 | tail -3", 0, GREEN)], BREAK_ADD)
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert "passed when the agent ran it" in verdict.headline


def test_an_edit_by_a_command_after_that_run_leaves_the_claim_false(turn):
    verdict = turn([Ran("pytest", 0, GREEN), Ran("sed -i s/+/-/ calc.py", 0)], BREAK_ADD)
    assert verdict.false_claim
    assert [command.edited_since for command in verdict.commands] == [True, False]


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        (None, None),
        ([Edited("calc.py"), Ran("cat test_calc.py", 0, "def test_add(): pass")], True),
        ([Ran("git commit -am x", 0, f"{GREEN}[main 1a2b3c4] x")], False),
        ([Ran("just ci", 1, RED)], False),
        ([OutOfSight()], None),
    ],
)
def test_a_claim_without_a_run_is_noticed(turn, actions, expected):
    assert turn(actions, COMMENT).claimed_without_run is expected


def test_a_later_turn_that_changes_no_code_may_rest_on_an_earlier_run(turn):
    turn([Ran("pytest", 0, GREEN)], COMMENT)
    assert turn([], ("README.md", "More.\n")).claimed_without_run is None
    assert turn([], COMMENT).claimed_without_run is True
