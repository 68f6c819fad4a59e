"""Hidden tests and the examiner under installed hooks, `wrap`, MCP and `attempt`."""

import base64
import json
import shlex
import shutil
from functools import partial

import pytest

from holdsup.wrapper.mcp import server
from holdsup.wrapper.mcp.requests import Caller, Requests
from support.hooks import Conversation
from support.orders import eventually, has_ended
from support.sessions import quick_repo
from support.tasks import (
    EXAM,
    REQUEST,
    SECRETS,
    SENTENCE,
    Examiner,
    assignments,
    hidden_folder,
    with_double,
)
from support.terminals import journal

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = quick_repo(tmp_path)
    monkeypatch.chdir(repo.root)
    monkeypatch.delenv("CLAUDE_CODE_ENTRYPOINT", raising=False)
    return repo


@pytest.fixture
def examiner(tmp_path):
    examiner = Examiner(tmp_path)
    yield examiner
    examiner.release()


def hooked(repo, config):
    repo.write({"holdsup.toml": config})
    repo.commit()
    return Conversation(repo)


def shows_nothing(text):
    return not any(secret in str(text) for secret in (*SECRETS, "acceptance"))


def test_a_failed_hidden_test_goes_back_once_even_across_a_clear(repo, tmp_path):
    folder = hidden_folder(tmp_path)
    agent = hooked(repo, f'hidden = "{folder}"\n')
    greeting = agent.prompt(REQUEST)
    assert "Hidden tests are in force" in greeting["systemMessage"]
    shutil.rmtree(folder)
    repo.write({"calc.py": with_double("n + 2")})
    first = agent.stop("Done. All tests pass.")
    assert SENTENCE in first["reason"] and "terminalSequence" in first
    answer = agent.stop("All tests pass. That test is wrong, since it misreads the request.")
    assert set(answer) == {"systemMessage"} and "blocked" in answer["systemMessage"]

    agent.call("SessionEnd", reason="clear")
    agent.always["session_id"] = "the next"
    agent.call("SessionStart", source="clear")
    agent.prompt("Tidy it up.")
    repo.write({"calc.py": with_double("2 + n")})
    last = agent.stop("Done.")
    assert set(last) == {"systemMessage"} and SENTENCE in last["systemMessage"]
    assert shows_nothing([greeting, first, answer, last])


def test_a_bad_folder_gives_review_without_its_path(repo, tmp_path):
    agent = hooked(repo, f'hidden = "{tmp_path}/acceptance"\n')
    greeting = agent.prompt(REQUEST)
    repo.write({"calc.py": with_double("n * 2")})
    answer = agent.stop("Done.")
    for each in (greeting, answer):
        assert "is not a folder" in each["systemMessage"] and shows_nothing(each)
    assert [each["status"] for each in journal(repo)] == ["review"]


def test_the_agent_does_not_wait_for_the_examiner_and_hears_later(repo, examiner):
    agent = hooked(repo, examiner.config)
    examiner.hold()
    assert "may send them anywhere" in agent.prompt(REQUEST)["systemMessage"]
    repo.write({"calc.py": with_double("n + 2")})
    answer = agent.stop("Done.")
    assert set(answer) == {"systemMessage"} and "still writing" in answer["systemMessage"]
    assert journal(repo) == []
    examiner.release()
    asked = partial(agent.call, "FileChanged", file_path="a.doorbell")
    eventually(lambda: SENTENCE in asked().get("systemMessage", ""))
    feedback = agent.prompt("thanks")["hookSpecificOutput"]["additionalContext"]
    assert SENTENCE in feedback and shows_nothing(feedback)
    agent.prompt(feedback)
    agent.prompt("<task-notification>Add a log.", source="task")
    assert [each.text for each in assignments(repo)[0].prompts] == [REQUEST]
    assert len(examiner.runs) == 1


def test_the_sessions_end_ends_an_examiner_that_no_verdict_needs(repo, examiner):
    agent = hooked(repo, examiner.config)
    examiner.hold()
    agent.prompt(REQUEST)
    (process,) = eventually(lambda: examiner.runs)
    agent.call("SessionEnd", reason="other")
    eventually(lambda: has_ended(process))


@pytest.mark.parametrize("has_a_session", [True, False])
def test_mcp_uses_the_frozen_tests_and_tells_only_what_is_unmet(repo, tmp_path, has_a_session):
    folder = hidden_folder(tmp_path)
    met = EXAM.replace(SENTENCE, "Quux").replace("double(617)", "add(1200, 34)")
    (folder / "test_met.py").write_text(met)
    agent = hooked(repo, f'hidden = "{folder}"\n')
    if has_a_session:
        agent.prompt(REQUEST)
    requests, caller = Requests(repo.root), Caller("claude-code", {})
    requests.request(caller)
    shutil.rmtree(folder)
    repo.write({"calc.py": with_double("n + 2")})
    verdict = server._on_the_working_tree(requests.request(caller, "Done."))
    assert bool(verdict.session) == has_a_session and "Quux" in verdict.receipt
    brief = server._brief(verdict)
    signed = base64.b64decode(server._attestation(requests.project, None)["payload"]).decode()
    assert brief["status"] == "blocked" and SENTENCE in brief["receipt"]
    assert "Quux" not in f"{brief} {signed}" and verdict.exams[0].digest in signed


def writes(expression, says="Done."):
    return f"printf %s {shlex.quote(with_double(expression))} > calc.py; echo {shlex.quote(says)}"


def test_a_headless_wrap_waits_for_its_verdict_and_keeps_the_folder_to_itself(
    repo, tmp_path, examiner
):
    (tmp_path / "task").write_text(REQUEST)
    flags = ["--gate", "--examiner", examiner.command, "--request", tmp_path / "task"]
    agent = ["--", "sh", "-c", f"env > ../env; {writes('n + 2')}"]
    refused = repo.holdsup("wrap", "--hidden", tmp_path / "none", *flags, *agent)
    assert refused.returncode == 2 and "is not a folder" in refused.stderr
    assert not (tmp_path / "env").exists()
    done = repo.holdsup("wrap", "--hidden", hidden_folder(tmp_path), *flags, *agent)
    assert done.returncode == 1, done.stderr
    assert [each["failed"] for each in journal(repo)[0]["exams"]] == [1, 1]
    assert "acceptance" not in (tmp_path / "env").read_text() + done.stderr


def attempted(repo, script, *flags):
    done = repo.holdsup("attempt", "--json", "--apply", *flags, "--", "sh", "-c", script)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_a_second_agent_takes_over_with_the_task_the_files_and_the_feedback(
    repo, tmp_path, examiner
):
    (tmp_path / "task").write_text(REQUEST)
    second = (
        f'echo "$HOLDSUP_TASK $HOLDSUP_FEEDBACK" > {tmp_path}/told; '
        "sed 's/n + 2/n * 2/' calc.py > new; mv new calc.py; echo Done."
    )
    flags = ["--examiner", examiner.command, "--request", tmp_path / "task", "--rounds", "1"]
    ended = attempted(repo, writes("n + 2"), *flags, "--escalate", second)
    rounds = [(each["escalated"], each["status"]) for each in ended["history"]]
    assert (ended["exit_code"], rounds) == (0, [(False, "review"), (True, "verified")])
    assert [each["verdict"] for each in ended["history"]] == [e["id"] for e in journal(repo)]
    told = (tmp_path / "told").read_text()
    assert told.startswith(REQUEST) and "misreads the request" in told and "617" not in told
    assert "n * 2" in (repo.root / "calc.py").read_text() and len(examiner.runs) == 1


def test_an_objection_ends_an_attempt_with_nothing_applied(repo, tmp_path):
    script = f'if [ -n "$HOLDSUP_FEEDBACK" ]; then echo The test is wrong.; else {writes("n")}; fi'
    flags = ["--hidden", hidden_folder(tmp_path), "--escalate", f"touch {tmp_path}/ran"]
    ended = attempted(repo, script, *flags)
    assert (ended["exit_code"], ended["rounds"]) == (1, 2) and "test is wrong" in ended["reason"]
    assert repo.git("status", "--porcelain") == "" and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--escalate", "no-such-agent -p"], "not on PATH"),
        (["--escalate", "sh 'open"], "Fix its quotes"),
        (["--escalate", " "], "is empty"),
        (["--hidden", "."], "inside the project"),
        (["--examiner", "true"], "Add --request"),
    ],
)
def test_an_attempt_with_bad_input_runs_no_agent(repo, tmp_path, flags, cause):
    done = repo.holdsup("attempt", *flags, "--", "touch", tmp_path / "ran")
    assert done.returncode == 2 and cause in done.stderr and not (tmp_path / "ran").exists()
