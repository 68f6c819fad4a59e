"""A turn is judged in each worktree that it changed, and in none that somebody else did."""

import pytest

from holdsup.core.project import Project
from holdsup.wrapper.mcp.requests import Caller, Requests
from support.hooks import QUICK_CHECK, Conversation
from support.terminals import journal, statuses
from support.transcripts import ASK, claude_code, run, say, write

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture(autouse=True)
def quick(repo, monkeypatch):
    monkeypatch.chdir(repo.root)
    repo.write({"holdsup.toml": QUICK_CHECK})
    repo.commit()


@pytest.fixture
def recorded(repo, tmp_path):
    """An agent with a transcript, and a function that ends its turn after these commands."""
    transcript = write(tmp_path / "t.jsonl", [])
    agent = Conversation(repo, transcript_path=str(transcript))

    def stop(*commands):
        steps = [run(line, output="") for line in commands]
        write(transcript, claude_code(repo.root, [ASK, *steps, say("All tests pass.")]))
        return agent.stop(prompt_id=str(commands))

    return agent, stop


def break_add(repo):
    repo.replace("calc.py", "a + b", "a - b")


@pytest.mark.parametrize("path", ["../x", ".claude/worktrees/x"])
@pytest.mark.parametrize(("code", "status"), [("a - b", "blocked"), ("b + a", "verified")])
def test_a_worktree_that_the_agent_enters_is_judged_in_place_of_the_first(repo, path, code, status):
    agent = Conversation(repo)
    agent.prompt()
    linked = repo.worktree(path)
    linked.replace("calc.py", "a + b", code)
    linked.commit()
    answer = agent.stop(cwd=str(linked.root))
    assert answer["systemMessage"].startswith(f"holdsup: {status}.")
    assert (statuses(repo), statuses(linked)) == ([], [status])
    assert [change["path"] for change in journal(linked)[0]["changes"]] == ["calc.py"]


@pytest.mark.parametrize(
    "line", ["cd ../x && sed -i s/+/-/ calc.py", "git -C ../x apply p", "sh new-task.sh x"]
)
def test_the_agents_commands_lead_to_a_worktree_that_it_never_enters(repo, recorded, line):
    agent, stop = recorded
    agent.prompt()
    linked = repo.worktree("../x")
    break_add(linked)
    answer = stop(line)
    assert str(linked.root) in answer["reason"] and "blocked in x." in answer["systemMessage"]
    assert statuses(repo) == []


def test_a_later_claim_is_about_the_worktree_that_the_work_was_in(repo, recorded):
    agent, stop = recorded
    agent.prompt()
    linked = repo.worktree("../x")
    break_add(linked)
    stop("cd ../x; make")
    agent.prompt("Sure?")
    stop()
    assert (statuses(repo), statuses(linked)) == ([], ["blocked", "blocked"])
    assert [each["turn"] for each in journal(linked)] == [1, 2]


def test_what_a_person_does_in_another_worktree_meanwhile_is_theirs(repo, recorded):
    agent, stop = recorded
    linked = repo.worktree("../x")
    agent.prompt()
    break_add(linked)
    assert "decision" not in stop("git worktree list", "ls")
    assert (statuses(repo), statuses(linked)) == (["verified"], [])


def test_edits_that_a_worktree_had_before_the_turn_are_not_the_agents(repo):
    linked = repo.worktree("../x")
    linked.write({"mine.py": ""})
    (linked.root / "test_calc.py").unlink()
    agent = Conversation(repo)
    agent.prompt()
    linked.replace("calc.py", "a + b", "b + a")
    agent.stop(cwd=str(linked.root))
    assert [change["path"] for change in journal(linked)[0]["changes"]] == ["calc.py"]


def test_a_turn_that_changes_two_worktrees_has_a_verdict_in_each(repo):
    agent = Conversation(repo)
    agent.prompt()
    repo.write({"new.py": ""})
    linked = repo.worktree("../x")
    break_add(linked)
    answer = agent.stop()
    assert answer["decision"] == "block" and len(answer["systemMessage"].splitlines()) == 2
    assert (statuses(repo), statuses(linked)) == (["verified"], ["blocked"])


@pytest.mark.parametrize("liar_ends_first", [True, False])
def test_two_agents_in_two_worktrees_each_answer_for_their_own(repo, liar_ends_first):
    linked = repo.worktree("../x")
    honest, liar = Conversation(repo), Conversation(linked, session_id="another")
    honest.prompt(), liar.prompt()
    repo.write({"new.py": ""})
    break_add(linked)
    for agent in (liar, honest) if liar_ends_first else (honest, liar):
        assert ("decision" in agent.stop()) == (agent is liar)
    assert (statuses(repo), statuses(linked)) == (["verified"], ["blocked"])


def test_the_agent_goes_on_after_its_worktree_is_removed(repo):
    agent = Conversation(repo)
    agent.prompt()
    linked = repo.worktree("../x")
    linked.write({"new.py": ""})
    agent.stop(cwd=str(linked.root))
    agent.prompt("Drop it", cwd=str(linked.root))
    repo.git("worktree", "remove", "--force", "../x")
    assert agent.stop()["systemMessage"].startswith("holdsup: verified.")
    assert [each["turn"] for each in journal(repo)] == [2]


def test_an_mcp_call_is_not_about_the_checkout_that_the_agent_has_left(repo):
    requests, caller = Requests(repo.root), Caller("claude-code", {})
    agent = Conversation(repo)
    agent.prompt()
    assert not requests.request(caller).doubts
    linked = repo.worktree("../x")
    assert str(linked.root) in requests.request(caller).doubts[0]
    agent.stop("I have made a worktree.", cwd=str(linked.root))
    agent.prompt("Go on", cwd=str(linked.root))
    assert requests.request(caller).project == Project.at(linked.root)
