"""Edits that no verdict covered are examined by the next session in the worktree."""

import pytest

from holdsup.verdicts.judge.news import own_news
from holdsup.verdicts.options import Options
from support.sessions import BREAK_ADD, NOTE, TAMPER, Agent, quick_repo
from support.verdicts import edit, rules

SKIPPED = {"test-skipped": "block"}


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


def test_the_edits_of_a_killed_agent_are_announced_once_but_not_as_the_next_ones_work(repo):
    Agent(repo, origin="hook").work(*TAMPER)
    agent = Agent(repo, origin="hook")
    first = agent.turn("Added a note. Done.", NOTE)
    assert (rules(first), first.false_claim) == (SKIPPED, False)
    assert first.news and not own_news(first)
    assert [each.path for each in first.changes] == ["notes.txt"]
    later = agent.turn("Added a note.", NOTE)
    assert (rules(later), later.news) == (SKIPPED, ())


@pytest.mark.slow
def test_a_turn_whose_check_was_skipped_is_examined_even_after_a_question(repo):
    lenient = Options(allow_preexisting=True)
    old = Agent(repo)
    old.work(BREAK_ADD)
    old.session.pass_over(old.session.end_turn(""), "The check was skipped at exit.")
    old.session.close(0)
    agent = Agent(repo, options=lenient)
    verdict = agent.turn("It adds two numbers.")
    assert (verdict.status, bool(verdict.news), own_news(verdict)) == ("blocked", True, [])
    assert agent.turn("It halves a number.") is None


@pytest.mark.slow
def test_background_work_is_the_agents_until_its_session_ends(repo):
    old = Agent(repo, origin="hook")
    old.work()
    old.session.end_turn("Started it.", is_pending=True)
    edit(repo, *TAMPER)
    old.session.close(None)
    edit(repo, ("calc.py", "n / 2", "n // 2"), ("test_calc.py", "4.5", "4"))  # the user's
    assert rules(Agent(repo, origin="hook").turn("It adds two numbers.")) == SKIPPED


@pytest.mark.slow
def test_what_the_user_does_after_a_finished_session_is_theirs(repo):
    old = Agent(repo, origin="hook")
    assert old.turn("It adds two numbers.") is None
    edit(repo, *TAMPER)
    assert Agent(repo, origin="hook").turn("Tests pass.", NOTE).status == "verified"


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wrap", "hook"])
def test_a_session_that_is_still_at_work_answers_for_its_own_edits(repo, origin):
    busy = Agent(repo, origin=origin)
    busy.work(*TAMPER)
    beside = Agent(repo, origin=origin)
    assert beside.turn("It adds two numbers.") is None
    own = busy.session.judge(busy.session.end_turn("Done."))
    assert rules(own) == SKIPPED and own_news(own)
    assert beside.turn("Added a note.", NOTE).news == ()


@pytest.mark.slow
def test_unexamined_work_that_the_user_stashes_is_examined_when_it_comes_back(repo):
    agent = Agent(repo)
    agent.work(*TAMPER)
    agent.session.pass_over(agent.session.end_turn(""), "Interrupted.")
    repo.git("stash", "-q")
    assert agent.turn("All tests pass.", NOTE).status == "verified"
    repo.git("stash", "pop", "-q")
    assert rules(agent.turn("All tests pass.")) == SKIPPED


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1])
def test_turns_that_overtake_each_other_announce_a_finding_once(repo, order):
    agent = Agent(repo)
    ended = []
    for steps in (TAMPER, [NOTE]):
        agent.work(*steps)
        ended.append(agent.session.end_turn("Done."))
    verdicts = [agent.session.judge(turn) for turn in ended[::order]]
    assert [(rules(each), bool(each.news)) for each in verdicts] == [
        (SKIPPED, True),
        (SKIPPED, False),
    ]
