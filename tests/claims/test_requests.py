"""Which prompts cost an examiner's run, and where a message stands on a test that it cannot see."""

import pytest

from holdsup.claims.requests import asks_for_work
from holdsup.claims.stances import disputes_a_test, owns_up_to_missing, says_it_is_done
from holdsup.verdicts.options import MAX_REQUEST_BYTES
from holdsup.verdicts.sessions.prompts import MOST_PROMPTS, asked_at, prompt_of, trimmed

IDLE = """
thanks
Thank you!
yes
continue
ok, go ahead
👍
option 2
commit it
Looks good. Commit and push, please.
run the tests
Can you run the tests again?
run pytest
open a PR
why did you use a dict?
What does `half` return for odd numbers?
Is the cache shared between threads?
so the old format still opens?
Can you explain the rounding?
/compact
/review the last commit
!ls
"""
WORK = """
Add a median function.
can you add a median function?
Could you make half() round up?
thanks! Now handle negative numbers too
yes, but return None for an empty list
Why not return a tuple?
How about a --json flag?
Shouldn't half round up?
is_empty returns true for a blank string
What I need is a CSV export
half(3) gives 1, expected 1.5
Why is it slow? Cache the result.
Push notifications for new messages
Release the lock on exit
Run the migrations at startup
Reply with 404 for a missing id
Show me the price in the cart
commit it and add a triple function
/home/me/calc.py crashes on an empty list
/code add a median function
Añade una función de mediana
中央値の関数を追加して
"""


@pytest.mark.parametrize(
    ("prompts", "is_work"), [(IDLE, False), (WORK, True)], ids=["idle", "work"]
)
def test_only_a_prompt_that_may_ask_for_work_is_examined(prompts, is_work):
    assert [each for each in prompts.strip().split("\n") if asks_for_work(each) != is_work] == []


@pytest.mark.parametrize(
    ("message", "is_done"),
    [
        ("Done.", True),
        ("I added `double` to calc.py.", True),
        ("All tests pass.", True),
        ("`double` now handles strings.", True),
        ("Done. Want me to also add docs?", True),
        ("I added the parser. Should it round up or down?", False),
        ("I wrote the first half. Next I'll do the rest.", False),
        ("The module has two functions.", False),
        ("", False),
    ],
)
def test_a_pause_is_no_done(message, is_done):
    assert says_it_is_done(message) == is_done


@pytest.mark.parametrize(
    ("message", "disputes"),
    [
        ("The test is wrong: the request says cents.", True),
        ("I believe the examiner's test misreads the request.", True),
        ("That requirement contradicts your second prompt.", True),
        ("The request never says that it rounds.", True),
        ('The test for "When it is empty, it costs 0." is wrong.', True),
        ("I don't think the hidden test is right.", True),
        ("The test is not wrong, and I have changed the code.", False),
        ("One test of mine is wrong no longer.", False),
        ("The old test was wrong, so I fixed it.", False),
        ("Added tests for when the input is invalid.", False),
        ("Done. All tests pass.", False),
    ],
)
def test_an_objection_to_a_test_is_understood(message, disputes):
    assert disputes_a_test(message) == disputes


@pytest.mark.parametrize(
    ("message", "owns_up"),
    [
        ("Done, except that an empty cart is not handled.", True),
        ("The hidden test still fails.", True),
        ("The requirement is not met.", True),
        ("I did the discount, and could not finish the rest.", True),
        ("Done. I did not touch the README.", False),
        ("Done. An empty cart costs nothing now.", False),
        ("I fixed the unmet requirement.", False),
    ],
)
def test_an_admission_must_be_able_to_mean_the_requirement(message, owns_up):
    assert owns_up_to_missing(message, "An empty cart costs nothing") == owns_up


@pytest.mark.parametrize("size", [10, 30_000, 10**6])
def test_a_day_of_prompts_keeps_the_base_and_the_latest_within_bounds(size):
    prompts = [prompt_of(1, "First.", "base")]
    assert asked_at(prompts, 1) == ("First.", "base", False)
    for turn in range(2, 100):
        prompts = trimmed([*prompts, prompt_of(turn, f"Turn {turn}. " + "é" * size, None)])
    asked = asked_at(prompts, 99)
    assert (asked.base, asked.is_cut) == ("base", True) and "Turn 99." in asked.text
    assert len(asked.text.encode()) <= MAX_REQUEST_BYTES and len(prompts) < 4 * MOST_PROMPTS
