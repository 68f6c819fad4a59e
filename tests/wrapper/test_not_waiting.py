"""When the agent may stop at once, and how a verdict that comes later reaches it and the user."""

import json
from pathlib import Path

import pytest

from holdsup.core.project import Project, state_home
from holdsup.verdicts.sessions import inbox
from holdsup.wrapper.hooks import late
from holdsup.wrapper.hooks.hook import answer
from holdsup.wrapper.hooks.store import recent_files
from support.hooks import QUICK_CHECK, Conversation
from support.repos import CALC
from support.terminals import journal, until
from support.transcripts import ASK, RED, claude_code, edit, run, say, write

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
TESTS = CALC["test_calc.py"]
SKIPPED = TESTS.replace("def test_add", "@skip\ndef test_add")
PASS = "All tests pass."


class Claude(Conversation):
    """Claude Code with a transcript, and with its eye on the doorbell."""

    def __init__(self, repo, transcript):
        super().__init__(repo, transcript_path=str(write(transcript, [])))
        self.repo, self.transcript = repo, transcript
        watching = self.call("SessionStart", source="startup")["hookSpecificOutput"]
        self.doorbell = Path(*watching["watchPaths"])

    def turn(self, files, steps, message=PASS):
        self.prompt()
        self.repo.write(files)
        write(self.transcript, claude_code(self.repo.root, [ASK, *steps, say(message)]))
        self.rung = self.doorbell.read_text()
        return self.stop(message, prompt_id=str(self.transcript.stat().st_size))

    def hears(self):
        """What its two hooks for the doorbell answer, once that has rung."""
        until(lambda: self.doorbell.read_text() not in (self.rung, ""))
        payload = {**self.always, "hook_event_name": "FileChanged", "file_path": str(self.doorbell)}
        return [answer(self.agent, json.dumps(payload).encode(), wakes) for wakes in (False, True)]


@pytest.fixture
def claude(repo, tmp_path, monkeypatch):
    monkeypatch.chdir(repo.root)
    repo.write({"holdsup.toml": QUICK_CHECK})
    return Claude(repo, tmp_path / "t.jsonl")


def calc(code):
    return {"calc.py": CALC["calc.py"].replace("a + b", code)}


@pytest.mark.parametrize(
    ("files", "steps", "message", "waits"),
    [
        (calc("b + a"), [edit(), run()], PASS, False),
        (calc("b + a"), [edit(), run()], "Done.", False),
        ({"test_calc.py": f"{TESTS}\n\ndef test_new():\n    pass\n"}, [run()], PASS, False),
        ({"README.md": "Hello"}, [edit("README.md")], "I wrote the README.", False),
        ({"README.md": "Hello"}, [edit("README.md")], PASS, True),
        ({"requirements.txt": "x"}, [], "I added it.", True),
        (calc("b + a"), [edit()], PASS, True),
        (calc("b + a"), [run(), edit()], PASS, True),
        (calc("b + a"), [edit(), run(code=1, output=RED)], PASS, True),
        (calc("b + a"), [edit(), run()], f"{PASS} Lint is clean.", True),
        ({"test_calc.py": SKIPPED}, [run()], PASS, True),
        ({"conftest.py": ""}, [run()], PASS, True),
    ],
)
def test_only_a_backed_claim_or_prose_lets_it_stop_at_once(claude, files, steps, message, waits):
    line = claude.turn(files, steps, message)["systemMessage"]
    assert (line == "holdsup: running `grep -q + calc.py` for turn 1 in the background.") != waits
    until(lambda: journal(claude.repo))


def test_an_agent_that_exits_at_its_stop_waits(claude, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    assert claude.turn(calc("a - b"), [edit(), run()])["decision"] == "block"


def test_late_good_news_is_a_line_and_wakes_nobody(claude):
    claude.turn(calc("b + a"), [edit(), run()])
    line, wake = claude.hears()
    assert list(line) == ["systemMessage"] and line["systemMessage"].startswith("holdsup: verified")
    assert wake == {}
    assert claude.prompt("Next")["systemMessage"].startswith("holdsup: verified (turn 1).")


def test_late_bad_news_rings_and_sends_the_agent_back_once(claude):
    claude.turn(calc("a - b"), [edit(), run()])
    line, wake = claude.hears()
    assert line["systemMessage"].startswith("holdsup: blocked") and "\a" in line["terminalSequence"]
    assert "does not hold up" in wake["reason"] and claude.hears()[1] == {}
    claude.prompt(f"<task-notification>{wake['reason']}")
    write(claude.transcript, claude_code(claude.repo.root, [ASK, run(), say(PASS)]))
    assert "same failure" in claude.stop(PASS)["systemMessage"]


def test_feedback_that_woke_nobody_goes_with_the_next_prompt(claude):
    claude.turn(calc("a - b"), [edit(), run()])
    until(lambda: next(recent_files()).state.unsent)
    answered = claude.prompt("Next")
    assert "decision" not in answered  # which would refuse the user's prompt
    assert "does not hold up" in answered["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("files", [{}, {"notes.md": ""}])
def test_bad_news_that_comes_during_the_next_turn_goes_back_at_its_stop(claude, tmp_path, files):
    waits = f"until test -e {tmp_path}/go; do sleep 0.02; done; grep"
    claude.repo.write({"holdsup.toml": QUICK_CHECK.replace("grep", waits)})
    claude.turn(calc("a - b"), [edit(), run()])
    claude.prompt("Next")
    (tmp_path / "go").touch()
    assert claude.hears()[1] == {}
    claude.repo.write(files)
    write(claude.transcript, claude_code(claude.repo.root, [ASK, say("Here you are.")]))
    assert claude.stop("Here you are.")["decision"] == "block"


def test_a_verdict_that_a_person_sends_wakes_the_agent(claude):
    claude.turn(calc("a - b"), [edit()], "The tests fail now.")
    (verdict,) = journal(claude.repo)
    claude.rung = claude.doorbell.read_text()
    inbox.post(Project.at(claude.repo.root), verdict["session"], verdict["id"])
    late.wake(verdict["session"])
    assert "does not hold up" in claude.hears()[1]["reason"]


def test_the_wake_hook_exits_2_only_with_feedback(claude):
    def wake():
        payload = {**claude.always, "hook_event_name": "FileChanged"}
        request = json.dumps(payload | {"file_path": str(claude.doorbell)})
        return claude.repo.holdsup("hook", "claude-code", "--wake", input=request)

    claude.turn(calc("a - b"), [edit(), run()])
    until(lambda: next(recent_files()).state.unsent)
    first, second = wake(), wake()
    assert first.returncode == 2 and "does not hold up" in first.stderr
    assert (second.returncode, second.stderr) == (0, "")


@pytest.mark.parametrize("stored", [True, False])
def test_prompts_are_stored_redacted_or_not_at_all(claude, stored):
    claude.repo.write({"holdsup.toml": f"store_prompts = {str(stored).lower()}\n{QUICK_CHECK}"})
    secret = "ghp_" + "a1B2" * 9
    claude.prompt(f"Rotate {secret}")
    claude.stop("Hello.")
    kept = b"".join(path.read_bytes() for path in state_home().rglob("*.json*"))
    assert (b"Rotate" in kept) == stored and secret.encode() not in kept


def test_a_check_that_its_paths_leave_out_is_not_said_to_run(claude):
    claude.repo.write({"holdsup.toml": f'{QUICK_CHECK}paths = ["*.py"]\n'})
    line = claude.turn({"README.md": "Hello"}, [], "I wrote the README.")["systemMessage"]
    assert line == "holdsup: checking turn 1 in the background."
    until(lambda: journal(claude.repo))
