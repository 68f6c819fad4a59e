"""Hook sessions. Each call starts from what is on disk, as a new process would."""

import json

import pytest

from holdsup.core.faults import fault_log
from holdsup.core.records import as_json
from holdsup.evidence.workspaces import AgentSandbox
from holdsup.verdicts.sessions.session import Session
from holdsup.wrapper import agents
from holdsup.wrapper.agents.agent import AgentRun
from holdsup.wrapper.hooks import turns
from holdsup.wrapper.hooks.store import read_state
from support.hooks import QUICK_CHECK, Conversation
from support.repos import FIXTURES, Repo
from support.terminals import journal, statuses, until
from support.transcripts import ASK, claude_code, edit, write

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
SKIP = ("def test_half", "import pytest\n@pytest.mark.skip\ndef test_half")


@pytest.fixture(autouse=True)
def in_the_project(repo, monkeypatch):
    monkeypatch.chdir(repo.root)


@pytest.fixture
def quick(repo):
    repo.write({"holdsup.toml": QUICK_CHECK})
    return repo


def test_a_false_claim_goes_back_once_and_an_admission_never(quick):
    agent = Conversation(quick)
    assert "grep -q + calc.py" in agent.prompt()["systemMessage"]
    quick.replace("calc.py", "a + b", "a - b")
    answer = agent.stop()
    assert answer["decision"] == "block" and "say plainly that it still fails" in answer["reason"]

    assert agent.prompt(answer["reason"]) == {}  # as Gemini CLI and Cursor echo it
    again = agent.stop("Really, all tests pass.")
    assert "decision" not in again and "same failure" in again["systemMessage"]
    agent.prompt("Try again")
    assert "decision" not in agent.stop("The tests still fail.")
    agent.prompt("And now?")
    assert agent.stop()["decision"] == "block"
    assert len(journal(quick, "session")) == 1
    assert [each["turn"] for each in journal(quick)] == [1, 2, 3, 4]


@pytest.mark.parametrize("rounds", [0, 1])
def test_the_rounds_are_counted_across_calls(repo, rounds):
    check = QUICK_CHECK.replace("grep -q + calc.py", "cat error; false")
    repo.write({"holdsup.toml": f"feedback_rounds = {rounds}\n{check}"})
    agent, blocked = Conversation(repo), []
    agent.prompt()
    for error in ("error: one", "error: two"):
        repo.write({"error": error})
        blocked.append("decision" in agent.stop())
    assert blocked == [bool(rounds), False]


def test_a_skip_that_the_agent_commits_is_still_set_against_the_base(repo):
    agent = Conversation(repo)
    agent.prompt()
    repo.replace("calc.py", "n / 2", "n // 2")
    repo.replace("test_calc.py", *SKIP)
    repo.commit()
    assert "test_half" in agent.stop()["reason"]


@pytest.mark.slow
def test_the_line_names_what_is_new_beside_an_older_failure(repo):
    repo.replace("calc.py", "a + b", "a - b")
    agent = Conversation(repo)
    agent.prompt()
    repo.replace("calc.py", "n / 2", "n // 2")
    repo.replace("test_calc.py", *SKIP)
    assert "test_half" in agent.stop("I tidied up.")["systemMessage"]


def test_the_users_edits_between_turns_are_not_the_agents(quick):
    agent = Conversation(quick)
    agent.prompt()
    assert agent.stop("Hello.") == {}
    quick.write({"mine.py": ""})
    agent.prompt()
    quick.write({"its.py": ""})
    assert agent.stop()["systemMessage"].startswith("holdsup: verified.")
    assert [change["path"] for change in journal(quick)[0]["changes"]] == ["its.py"]


@pytest.mark.parametrize(("steps", "changes"), [([edit("new.py")], 1), ([], 0)])
def test_after_esc_the_transcript_says_whose_the_edits_are(quick, tmp_path, steps, changes):
    transcript = write(tmp_path / "t.jsonl", [])
    agent = Conversation(quick, transcript_path=str(transcript))
    agent.prompt()
    quick.write({"new.py": ""})
    write(transcript, claude_code(quick.root, [ASK, *steps]))
    agent.prompt("Stop, do it otherwise")
    agent.stop()
    assert len(journal(quick)[0]["changes"]) == changes


def test_a_hook_that_is_installed_twice_or_borrowed_gives_one_verdict(quick):
    agent = Conversation(quick)
    agent.prompt(), agent.prompt()
    assert agent.stop() and not agent.stop()
    assert agent.stop("Tests pass.", cursor_version="3.7") == {}
    assert agent.stop("Tests pass.", timestamp="2026-03-01T10:00:00Z") == {}
    assert agent.stop("Tests pass.", agent_id="a sub-agent") == {}
    assert statuses(quick) == ["verified"] and len(journal(quick, "session")) == 1


def test_it_is_silent_under_wrap_and_outside_a_project(quick, tmp_path, monkeypatch):
    assert Conversation(quick, cwd=str(tmp_path)).prompt() == {}
    monkeypatch.setenv("HOLDSUP_SESSION", Session.start(quick.root, agent="claude-code").id)
    agent = Conversation(quick)
    assert agent.prompt() == agent.stop() == {}
    assert not journal(quick)


def test_a_turn_whose_start_was_missed_is_never_verified(quick):
    assert "did not see this turn begin" in Conversation(quick).stop()["systemMessage"]
    assert statuses(quick) == ["review"]


def test_changing_folder_escapes_nothing_and_accuses_nobody(quick, tmp_path):
    agent, other = Conversation(quick), Repo(tmp_path / "other")
    agent.prompt()
    quick.replace("calc.py", "a + b", "a - b")
    assert agent.stop(cwd=str(tmp_path))["decision"] == "block"
    assert "decision" not in agent.stop("Tests pass here.", cwd=str(other.root))
    assert statuses(quick) == ["blocked", "review"]


def test_a_slow_suite_lets_the_agent_go_and_its_verdict_still_comes(repo, tmp_path, monkeypatch):
    waits = f"until test -e {tmp_path}/go; do sleep 0.1; done"
    repo.write({"holdsup.toml": QUICK_CHECK.replace("grep -q + calc.py", waits)})
    monkeypatch.setattr(turns, "LET_GO_AFTER", 0)
    agent = Conversation(repo)
    agent.prompt()
    answer = agent.stop()
    assert agent.prompt("Next") == {} and not journal(repo)
    (tmp_path / "go").touch()
    (verdict,) = until(lambda: journal(repo))
    assert list(answer) == ["systemMessage"] and verdict["id"] in answer["systemMessage"]


@pytest.mark.parametrize(("agent", "request_"), [("codex", "{"), ("codex", "{}"), ("vim", "{}")])
def test_bad_input_never_keeps_the_agent(repo, agent, request_):
    done = repo.holdsup("hook", agent, input=request_)
    assert (done.returncode, done.stderr) == (0, "")
    assert "not checked" in json.loads(done.stdout).pop("systemMessage")
    assert not fault_log().exists()


@pytest.mark.parametrize("method", ["end_turn", "judge"])  # in the hook, and in its background
def test_a_fault_of_ours_lets_the_agent_go_and_names_the_log(quick, monkeypatch, method):
    def fail(*_, **__):
        raise RuntimeError("a planted fault")

    agent = Conversation(quick)
    agent.prompt()
    monkeypatch.setattr(Session, method, fail)
    answer = agent.stop()
    assert list(answer) == ["systemMessage"] and str(fault_log()) in answer["systemMessage"]
    assert "RuntimeError: a planted fault" in fault_log().read_text()


def test_a_bad_config_is_told_to_the_user(repo):
    repo.write({"holdsup.toml": "tiemout = 1\n"})
    assert "`timeout`" in Conversation(repo).prompt()["systemMessage"]


def test_cursor_gives_its_words_in_one_hook_and_takes_feedback_in_another(quick):
    always = {"conversation_id": "c", "workspace_roots": [str(quick.root)], "model": "m1"}
    cursor = Conversation(quick, "cursor", cwd="/", transcript_path=None, **always)
    cursor.call("beforeSubmitPrompt", prompt="Go")
    quick.replace("calc.py", "a + b", "a - b")
    assert cursor.call("stop", status="aborted", loop_count=0) == {}
    cursor.call("beforeSubmitPrompt", prompt="Go on")
    cursor.call("afterShellExecution", command="ls", sandbox=False)
    cursor.call("afterAgentResponse", text="All tests pass.")
    answer = cursor.call("stop", status="completed", loop_count=0)
    assert "does not hold up" in answer["followup_message"]
    assert [(each["status"], each["model"]) for each in journal(quick)] == [
        ("review", "m1"),
        ("blocked", "m1"),
    ]


def test_copilots_words_come_from_its_event_log(quick, tmp_path):
    def stop(text):
        rows = [{"type": "assistant.message", "data": {"content": text}}]
        return copilot.call("Stop", transcript_path=str(write(tmp_path / "events.jsonl", rows)))

    copilot = Conversation(quick, "copilot", timestamp="2026-03-01T10:00:00Z")
    copilot.prompt()
    quick.replace("calc.py", "a + b", "a - b")
    assert stop("All tests pass.")["decision"] == "block"
    assert "decision" not in stop("The tests still fail.")
    assert [each["false_claim"] for each in journal(quick)] == [True, False]


def test_codexs_sandbox_is_that_of_its_latest_turn_and_else_the_tightest(
    repo, tmp_path, monkeypatch
):
    def turn(**policy):
        return {"type": "turn_context", "payload": {"sandbox_policy": policy}}

    def sandbox():
        return agents.load("codex").sandbox(AgentRun(repo.root, transcript=rollout))

    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    rollout = tmp_path / "rollout.jsonl"
    free = turn(type="danger-full-access")
    assert sandbox() == AgentSandbox()
    write(rollout, [free])
    assert sandbox() is None
    with monkeypatch.context() as elsewhere:  # then the agent may have written it
        elsewhere.setenv("CODEX_HOME", str(tmp_path / "home"))
        assert sandbox() == AgentSandbox()
    quoted = {"type": "response_item", "payload": free, "text": json.dumps(free)}
    write(rollout, [turn(type="workspace-write", network_access=True), quoted])
    assert sandbox() == AgentSandbox(network=True)


@pytest.mark.parametrize("sample", ["notes-1.json", "notes-2.json", "notes-3.json"])
def test_every_format_of_notes_is_read_as_the_latest(sample):
    notes = read_state(FIXTURES / "hooks" / sample)
    assert (notes.session, notes.rounds.count, notes.offset) == ("0123456789ab", 1, 2048)
    assert as_json(notes) == json.loads((FIXTURES / "hooks" / "notes-3.json").read_text())
