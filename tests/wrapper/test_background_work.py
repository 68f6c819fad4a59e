"""Who answers for edits while work is pending, and when such a turn is judged."""

import pytest

from holdsup.wrapper.pending import Task, work_among
from support.hooks import QUICK_CHECK, Conversation
from support.terminals import journal, until
from support.transcripts import ASK, claude_code, run, say, write

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
SUB_AGENT = [{"id": "a1", "type": "subagent", "status": "running", "description": "Tidy up"}]
NOTICE = "<task-notification>\n<task-id>a1</task-id>\n</task-notification>"


@pytest.fixture
def agent(repo, monkeypatch):
    monkeypatch.chdir(repo.root)
    repo.write({"holdsup.toml": QUICK_CHECK})
    agent = Conversation(repo, background_tasks=[])
    agent.prompt("Tidy up calc")
    return agent


def command(line):
    return [{"id": "b1", "type": "shell", "status": "running", "command": line}]


def changed(repo):
    return [change["path"] for turn in journal(repo, "turn") for change in turn["changes"]]


@pytest.mark.parametrize(
    ("pending", "prompt", "is_the_agents"),
    [
        (SUB_AGENT, {"text": NOTICE}, True),
        (SUB_AGENT, {"text": "How far is it?"}, True),
        (command("sh codemod.sh"), {"text": "How far is it?"}, True),
        ([], {"text": "Go on", "source": "loop_wakeup"}, True),
        ([], {"text": "Look at the build"}, True),  # a timer's, below
        ([], {"text": "Go on", "source": "user"}, False),
        (command("cd web && npm run dev"), {"text": "Go on"}, False),
    ],
)
def test_an_edit_is_the_users_only_between_a_rest_and_a_persons_prompt(
    repo, agent, pending, prompt, is_the_agents
):
    timers = [{"id": "t", "prompt": "Look at the build"}]
    agent.stop("Started.", background_tasks=pending, session_crons=timers)
    repo.write({"new.py": ""})
    agent.prompt(**prompt)
    agent.stop()
    assert changed(repo) == ["new.py"] * is_the_agents


@pytest.mark.parametrize("pending", [SUB_AGENT, command("python migrate.py")])
@pytest.mark.parametrize(("mended", "status"), [("b + a", "verified"), ("a - b", "blocked")])
def test_half_edited_work_is_judged_only_at_its_end(repo, agent, pending, mended, status):
    repo.replace("calc.py", "a + b", "a - b")
    answer = agent.stop("I have started on it.", background_tasks=pending)
    assert "decision" not in answer and "in the background" in answer["systemMessage"]
    assert not journal(repo)
    repo.replace("calc.py", "a - b", mended)
    agent.prompt(NOTICE)
    agent.stop("That is all.")
    assert [each["status"] for each in journal(repo)] == [status]
    assert {turn["prompt"] for turn in journal(repo, "turn")} == {"Tidy up calc"}


def test_a_claim_beside_an_unknown_server_is_checked_and_sent_back_once_that_has_lasted(
    repo, agent
):
    serving = command("python app.py")
    repo.replace("calc.py", "a + b", "a - b")
    answer = agent.stop(background_tasks=serving)
    assert "decision" not in answer and "still running" in answer["systemMessage"]
    agent.prompt("Add a module")
    repo.write({"new.py": ""})
    assert agent.stop("Added it.", background_tasks=serving)["decision"] == "block"


@pytest.mark.parametrize(
    ("line", "is_work"),
    [
        ("npm run dev", False),
        ("cd site && python -m http.server 8000", False),
        ("uv run uvicorn app:app", False),
        ("tail -f log.txt | grep ERROR", False),
        ("npx tsc --watch", False),
        ("pytest -q", True),
        ("sleep 5", True),
        ("sed -i s/a/b/ calc.py; npm start", True),
        ("git checkout dev", True),
        ("npx vite build", True),
    ],
)
def test_a_server_is_no_pending_work(line, is_work):
    assert bool(work_among([Task("b", line)], [])) == is_work


@pytest.mark.parametrize(
    ("line", "is_the_agents"),
    [
        ("nohup sh -c 'sleep 5; sh codemod.sh' >/dev/null 2>&1 &", True),
        ("(sleep 5; sed -i s/a/b/ calc.py) &", True),
        ("setsid python codemod.py", True),
        ("nohup npm run dev > log 2>&1 &", False),
        ("python app.py & sleep 1; curl localhost; kill %1", False),
        ("make a & make b & wait", False),
        ("make && echo 'a & b' 2>&1", False),
    ],
)
def test_a_detached_process_answers_for_the_edits_before_the_next_prompt(
    repo, agent, tmp_path, line, is_the_agents
):
    rows = claude_code(repo.root, [ASK, run(line, output=""), say("Started.")])
    agent.stop("Started.", transcript_path=str(write(tmp_path / "t.jsonl", rows)))
    repo.write({"new.py": ""})
    agent.prompt()
    write(tmp_path / "t.jsonl", claude_code(repo.root, [ASK, say("Hello.")]))
    agent.stop("Hello.")
    assert changed(repo) == ["new.py"] * is_the_agents


def test_a_paused_turn_is_judged_when_the_agent_exits(repo, agent):
    repo.replace("calc.py", "a + b", "a - b")
    agent.stop(background_tasks=SUB_AGENT)
    agent.call("SessionEnd", reason="prompt_input_exit")
    (verdict,) = until(lambda: journal(repo))
    assert verdict["false_claim"] and journal(repo, "session_end")


def test_pending_work_outlives_a_clear(repo, agent):
    agent.stop("Started.", background_tasks=SUB_AGENT)
    agent.call("SessionEnd", reason="clear")
    cleared = Conversation(repo, session_id="another", background_tasks=[])
    cleared.call("SessionStart", source="clear")
    repo.replace("calc.py", "a + b", "a - b")
    cleared.prompt("Is it done?")
    assert cleared.stop()["decision"] == "block" and changed(repo) == ["calc.py"]


@pytest.mark.parametrize("event", ["Interrupt", "StopFailure"])
def test_esc_and_a_failed_request_end_the_turn(repo, agent, event):
    repo.write({"its.py": ""})
    assert "decision" not in agent.call(event)
    repo.write({"mine.py": ""})
    until(lambda: journal(repo))
    agent.prompt("Go on")
    agent.stop()
    assert changed(repo) == ["its.py"]
    assert [each["status"] for each in journal(repo)] == ["verified", "verified"]


def test_codex_is_not_woken_so_its_sub_agents_work_is_checked_at_their_end(
    repo, tmp_path, monkeypatch
):
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    started = {"type": "event_msg", "payload": {"type": "task_started"}}
    write(tmp_path / "sessions/2026/01/02/rollout-2026-01-02-a1.jsonl", [started])
    repo.write({"holdsup.toml": QUICK_CHECK})
    codex = Conversation(repo, "codex")
    codex.prompt()
    codex.call("SubagentStart", agent_id="a1")
    assert "in the background" in codex.stop("A helper is on it.")["systemMessage"]
    repo.replace("calc.py", "a + b", "a - b")
    codex.call("SubagentStop", agent_id="a1")
    (verdict,) = until(lambda: journal(repo))
    assert (verdict["status"], verdict["false_claim"]) == ("blocked", False)
