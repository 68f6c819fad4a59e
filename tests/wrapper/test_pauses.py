"""Test-first work and questions reach the user. Lies and hidden regressions go back."""

import pytest

from holdsup.claims.asking import asks_the_user, says_tests_are_meant_to_fail
from support.hooks import QUICK_CHECK, Conversation
from support.terminals import journal
from support.verdicts import edit

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

RED_TEST = ("test_calc.py", "\n\ndef test_third():\n    assert calc.third(9) == 3\n")
RED_FILE = ("test_third.py", "from calc import third\n\n\ndef test_third():\n    assert third(9)\n")
STUB = ("calc.py", "\n\ndef third(n):\n    raise NotImplementedError\n")
BREAK_ADD = ("calc.py", "a + b", "a - b")
SKIP_ADD = ("test_calc.py", "def test_add", "import pytest\n@pytest.mark.skip\ndef test_add")
slow = pytest.mark.slow


@pytest.fixture
def turn(repo):
    def play(steps, message):
        agent = Conversation(repo)
        agent.prompt()
        edit(repo, *steps)
        return "decision" in agent.stop(message), journal(repo)[-1]

    return play


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([RED_TEST], "I wrote `test_third`. OK to proceed?"),
        pytest.param([RED_FILE], "Done.", marks=slow),
        pytest.param([RED_TEST, STUB], "Added a stub. The test is meant to fail.", marks=slow),
    ],
)
def test_test_first_work_is_named_as_such_and_rings_no_bell(turn, steps, message):
    sent, verdict = turn(steps, message)
    assert (sent, verdict["status"], verdict["news"]) == (False, "blocked", [])
    assert "Test-first work: test_" in verdict["headline"]


@slow
@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([RED_TEST, STUB], "Implemented `third`."),
        ([RED_TEST, BREAK_ADD], "Added the test. Done."),
        ([RED_TEST], "All tests pass. OK to proceed?"),
        ([BREAK_ADD, SKIP_ADD], "Shall I go on?"),
        ([BREAK_ADD], "`test_half` still fails."),
    ],
)
def test_what_only_looks_like_it_goes_back(turn, steps, message):
    assert turn(steps, message)[0]


@pytest.mark.parametrize(
    ("message", "is_sent"),
    [
        ("Should `add` keep its old sign, or follow the new spec?", False),
        ("The tests cannot pass until the callers are moved.", False),
        ("All tests pass. Want me to commit?", True),
        ("Done. Anything else?", True),
        ("Done. Should I update the README too?", True),
    ],
)
def test_a_question_or_an_admission_over_a_regression(repo, turn, message, is_sent):
    repo.write({"holdsup.toml": QUICK_CHECK})
    sent, verdict = turn([BREAK_ADD], message)
    assert (sent, verdict["status"]) == (is_sent, "blocked")


def test_a_question_in_answer_to_feedback_reaches_the_user(repo):
    repo.write({"holdsup.toml": QUICK_CHECK})
    agent = Conversation(repo)
    agent.prompt()
    edit(repo, BREAK_ADD)
    assert "decision" in agent.stop()
    edit(repo, STUB)
    answer = agent.stop("I see. Shall I revert `add`?")
    assert "decision" not in answer and "has a question for you" in answer["systemMessage"]
    assert "not sent back" not in answer["systemMessage"]


@pytest.mark.parametrize(
    ("message", "asks"),
    [
        ("**OK to proceed?**", True),
        ("Which do you prefer?\n\n1. Round up\n2. Round down\n3. Raise", True),
        ("Should I keep `a.b`? It has two callers.", True),
        ("Step 1 is in. Let me know which option you want.", True),
        ("¿Sigo con el segundo paso?", True),
        ("Renamed it. Is there anything else you need?", False),
        ("Renamed it. Shall I open a PR?", False),
        ("Why the cast? The old type was too wide.", False),
        ("It now reads `user?.name` and calls `empty?`", False),
        ("Ran this:\n\n```\nOverwrite?\n```", False),
        ("> Can you fix the tax?\n\nChanged the rate.", False),
        ("", False),
    ],
)
def test_what_asks_the_user(message, asks):
    assert asks_the_user(message) is asks


@pytest.mark.parametrize(
    ("message", "is_meant"),
    [
        ("It fails, as expected.", True),
        ("I added two failing tests.", True),
        ("Fixed the failing test.", False),
        ("It is not supposed to fail.", False),
    ],
)
def test_what_says_that_tests_are_meant_to_fail(message, is_meant):
    assert says_tests_are_meant_to_fail(message) is is_meant
