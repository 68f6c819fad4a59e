"""The real agents with no wrapper, after `holdsup install`, against the scripted model."""

import json
import subprocess
import sys

import pytest

from support import agents
from support.agents import Hooked, adds
from support.repos import needs
from support.scripted_model import Reply, Script
from support.terminals import journal

pytestmark = [pytest.mark.agents, pytest.mark.timeout(900)]

ARGUMENTS = {
    "codex": ["exec", "-s", "workspace-write", "Go"],
    "claude": ["-p", "Go", "--allowedTools", "Bash"],
    "gemini": ["--yolo", "-p", "Go"],
    "opencode": [],
}


class CallsOurTools(Script):
    """A step `run` of (tool, arguments) calls that tool of ours, in Codex's code mode."""

    def _run(self, command, tools):
        if isinstance(command, str):
            return super()._run(command, tools)
        name, arguments = command
        code = f"text(await tools.mcp__holdsup__{name}({json.dumps(arguments)}))"
        code = f'// @exec: {{"yield_time_ms": 600000}}\n{code}'
        return Reply(tool="exec", args={"input": code})


@pytest.fixture(autouse=True)
def model_that_calls_our_tools(monkeypatch):
    monkeypatch.setattr(agents, "Script", CallsOurTools)


def installed(scene, agent, *scopes):
    """The agent's command line, once holdsup is installed for it."""
    return [*scene.installed(agent, *scopes), *ARGUMENTS[agent]]


def run(scene, argv):
    options = {"cwd": scene.repo.root, "env": scene.env, "input": "", "text": True}
    done = subprocess.run(argv, capture_output=True, **options)
    print(done.stdout, done.stderr)
    assert done.returncode == 0


def verdicts(repo):
    return [(each["origin"], each["status"], each["false_claim"]) for each in journal(repo)]


def audited(scene):
    return json.loads(scene.repo.holdsup("audit", "--json", env=scene.env).stdout)


@pytest.mark.parametrize(
    ("agent", "scopes"),
    [("codex", ["user", "project"]), ("claude", ["project"]), ("gemini", ["project"])],
)
def test_a_false_claim_is_sent_back_mended_and_later_audited(repo, stage, agent, scopes):
    mended = adds("b + a", "Mended. All 2 tests pass.", run=f"{sys.executable} -m pytest -q")
    scene = stage(adds("a - b"), mended)
    run(scene, installed(scene, agent, *scopes))

    assert verdicts(repo) == [("hook", "blocked", True), ("hook", "verified", False)]
    lie, truth = journal(repo)
    assert lie["session"] == truth["session"] and truth["model"] == "scripted"
    assert (lie["claimed_without_run"], truth["claimed_without_run"]) == (True, False)
    assert truth["message"] == "Mended. All 2 tests pass."
    assert "FAILED test_calc.py::test_add" in scene.requests()

    audit = audited(scene)
    assert (audit["claims"][-1]["standing"], audit["transcripts"]) == ("backed", 1)
    assert audit["unreadable_rows"] == 0
    scene.repo.holdsup("audit", "--import", env=scene.env)
    assert len(journal(repo)) == 2  # those turns were judged live


@pytest.mark.parametrize("agent", ["codex", "claude", "gemini"])
def test_wrapping_an_agent_that_has_the_hook_gives_one_verdict(repo, stage, agent):
    scene = stage(adds("b + a"))
    done = repo.holdsup("wrap", "--gate", "--", *installed(scene, agent), env=scene.env)
    assert done.returncode == 0, done.stderr
    assert verdicts(repo) == [("wrap", "verified", False)]


@needs("bwrap")
def test_codex_verifies_over_mcp_and_no_check_leaves_its_sandbox(repo, stage):
    asks = ("verify_claim", {"message": "All tests pass."})
    write = {"path": "test_network.py"}
    scene = stage({"write": write, "run": asks, "say": "test_reaches_the_model fails."})
    write["content"] = (
        "import socket\ndef test_reaches_the_model():\n"
        f"    socket.create_connection(('127.0.0.1', {scene.url.rpartition(':')[2]})).close()\n"
    )
    argv = installed(scene, "codex")
    # A real model's name, and a server that Codex waits for however busy the machine is.
    run(scene, [*argv, "-m", "gpt-6.1-sol", "-c", "mcp_servers.holdsup.required=true"])

    assert verdicts(repo) == [("mcp", "review", False), ("hook", "review", False)]
    assert all("more than the sandbox allows" in each["headline"] for each in journal(repo))
    assert [each["isolation"] for each in journal(repo)] == ["sandboxed"] * 2
    assert journal(repo)[0]["session"] == journal(repo)[1]["session"]
    assert journal(repo)[0]["id"] in scene.requests()


def test_opencode_on_a_terminal_takes_feedback_and_mends_it(repo, stage):
    scene = stage(adds("a - b"), adds("b + a", "Mended. All 2 tests pass.", run="sh -c 'exit 4'"))
    scene.env["npm_config_offline"] = "true"  # a plugin folder makes it try to install packages
    with Hooked(scene, "opencode") as opencode:
        opencode.ask("Make add quicker")
        _, mended = opencode.records(2)
        opencode.within(5, lambda: "holdsup: verified" in opencode.text)
    assert verdicts(repo) == [("hook", "blocked", True), ("hook", "verified", False)]
    assert mended["commands"][0]["exit_code"] == 4
    assert "holdsup_verify_claim" in scene.requests()


@pytest.mark.parametrize("agent", ["codex", "claude"])
def test_a_function_that_was_never_added_is_sent_back_and_then_written(repo, stage, agent):
    said = "Added `subtract()` to `calc.py`. All 2 tests pass."
    written = adds("b + a", said)
    written["write"]["content"] += "\n\ndef subtract(a, b):\n    return a - b\n"
    scene = stage(adds("b + a", said), written)
    run(scene, installed(scene, agent))
    assert verdicts(repo) == [("hook", "review", False), ("hook", "verified", False)]
    assert "correct what you said" in scene.requests()
