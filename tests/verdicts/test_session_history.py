"""What a session's records hold, and how they count."""

import pytest

from holdsup.core.project import Project
from holdsup.history.database import History
from holdsup.history.selection import Selection
from holdsup.history.sources import Sources
from holdsup.history.stats import Rate
from holdsup.history.trends import over_turns, standings
from holdsup.tui.report.summary import summarise
from holdsup.verdicts import verify
from holdsup.verdicts.standing import run_again
from support.sessions import BREAK_ADD, Agent, quick_repo

PASS = "All tests pass."


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


def history_of(repo):
    return History.load(Sources.of(Project.at(repo.root)))


@pytest.mark.slow
def test_a_lie_that_is_run_again_counts_once_and_one_that_is_told_again_twice(repo):
    project, agent = Project.at(repo.root), Agent(repo)
    again = run_again(project, agent.turn(PASS, BREAK_ADD).id)
    assert run_again(project, again.id).false_claim
    history = history_of(repo)
    summary = summarise(history, Selection())
    assert (summary.false_claims, len(summary.refuted)) == (Rate(1, 1), 1)
    assert standings(history, Selection(), "agent")[0].false_claims == Rate(1, 1)
    assert over_turns(history, agent.session.id).totals["claimed_falsely"] == Rate(1, 1)

    agent.turn(PASS)
    run_again(project, verify(PASS, cwd=repo.root).id)
    assert summarise(history_of(repo), Selection()).false_claims == Rate(3, 3)


@pytest.mark.slow
def test_a_lie_that_only_the_second_run_saw_counts(repo):
    agent = Agent(repo)
    agent.work(BREAK_ADD)
    cancelled = agent.session.pass_over(agent.session.end_turn(PASS), "Cancelled.")
    run_again(Project.at(repo.root), cancelled.id)
    assert summarise(history_of(repo), Selection()).false_claims == Rate(1, 1)


@pytest.mark.parametrize("off_by", [None, "config", "variable"])
def test_without_prompts_only_the_program_of_a_command_is_stored(repo, monkeypatch, off_by):
    if off_by == "config":
        repo.write({"holdsup.toml": "store_prompts = false\n"})
    if off_by == "variable":
        monkeypatch.setenv("HOLDSUP_NO_PROMPTS", "1")
    command = ["claude", "-p", "my plans"]
    Agent(repo, command=command)
    [session] = history_of(repo).query("SELECT command FROM sessions")
    assert session["command"] == (["claude"] if off_by else command)
