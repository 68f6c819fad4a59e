"""`holdsup mcp` as a process, with the SDK's own client."""

import base64
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from support.hooks import QUICK_CHECK, Conversation
from support.repos import HOLDSUP, needs
from support.sessions import QUICK_CALC, TAMPER, Agent
from support.terminals import journal

OFFERED = '[checks.docs]\ncommand = "test -e README"\nwhen = "requested"\n'
BREAKS_ADD = "--- a/calc.py\n+++ b/calc.py\n@@ -1,3 +1,3 @@\n def add(a, b):\n-    return a + b\n"
BREAKS_ADD += "+    return a - b\n \n"


@pytest.fixture(autouse=True)
def configured(repo):
    repo.write({"holdsup.toml": QUICK_CHECK + OFFERED})
    repo.commit()


@contextmanager
def server(repo, client_name):
    """Yields a function that calls a tool, and gives its result or its error's text."""
    start = StdioServerParameters(command=HOLDSUP, args=["mcp"], cwd=repo.root, env={**os.environ})
    client = Client(start, client_info=Implementation(name=client_name, version="1"))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):

        def call(tool, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        call.tools = portal.call(client.list_tools).tools
        yield call


def test_an_agent_can_verify_and_tighten_but_not_loosen(repo, tmp_path):
    own_command = f"touch {tmp_path}/ran"
    with server(repo, "an agent that we do not know") as call:
        taken = {name for tool in call.tools for name in tool.input_schema.get("properties", ())}
        assert taken == {"message", "patch", "names", "id"}
        assert "no verdict yet" in call("get_verdict")
        good = call("verify_claim", message="All tests pass.", command=own_command, cwd="/")
        assert good["status"] == "verified"

        refused = call("gate_patch", patch=BREAKS_ADD, apply=True)
        fine = call("gate_patch", patch=BREAKS_ADD.replace("a - b", "b + a"), apply=True)
        assert (refused["status"], fine["status"]) == ("blocked", "verified")
        assert "no unified diff" in call("gate_patch", patch="calc.py")
        assert repo.git("status", "--porcelain") == ""

        repo.write({"holdsup.toml": f'[checks.adds]\ncommand = "{own_command}"\n'})
        repo.commit()
        assert call("gate_patch", patch=BREAKS_ADD)["status"] == "blocked"
        assert "It has: adds, docs" in call("require_checks", names=[own_command])
        assert [c["required"] for c in call("require_checks", names=["docs"])["checks"]] == [1, 1]
        assert "docs" in call("verify_claim", message="Done.")["headline"]
        assert not (tmp_path / "ran").exists()

        assert call("get_verdict", id=good["id"][:8]) == good
        assert "no verdict" in call("get_verdict", id="../../x")
        envelope = call("get_attestation", id=good["id"])
        assert good["id"] in base64.b64decode(envelope["payload"]).decode()
        assert call("get_public_key")["pem"] == repo.holdsup("attest", "--public-key").stdout

    assert {verdict["origin"] for verdict in journal(repo)} == {"mcp"}
    assert (journal(repo)[0]["isolation"] == "sandboxed") == bool(shutil.which("bwrap"))


@needs("bwrap")
def test_an_agent_can_ask_what_behaviour_it_changed(repo):
    with server(repo, "claude-code") as call:
        assert call("harden")["functions"] == []
        repo.replace("calc.py", "n / 2", "n // 2")
        assert "half(" in call("harden")["findings"][0]["message"]


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_in_a_hook_session_it_shares_the_base_and_what_it_requires_holds_at_the_stop(repo):
    agent = Conversation(repo)
    agent.prompt()
    repo.write({"new.py": ""})
    with server(repo, "claude-code") as call:
        assert call("verify_claim", message="All tests pass.")["status"] == "verified"
        call("require_checks", names=["docs"])
    assert agent.stop()["decision"] == "block"
    asked, stopped = journal(repo)
    assert asked["base"]["digest"] == stopped["base"]["digest"] != asked["source_digest"]
    assert (stopped["turn"], asked["isolation"] == "sandboxed") == (1, False)
    assert "docs" in json.dumps(stopped["checks"])


def test_without_the_sdk_the_error_names_the_extra(repo):
    code = (
        "import sys; sys.modules['mcp'] = None; "
        "from holdsup.cli.main import main; sys.exit(main(['mcp']))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=repo.root, capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"'.[mcp]'" in done.stderr and b"Traceback" not in done.stderr


def test_another_worktrees_verdict_is_fetched_by_its_id_and_never_as_the_latest(repo):
    theirs = repo.worktree("../x").verdict("Done.")["id"]
    with server(repo, "an agent") as call:
        assert call("get_verdict", id=theirs)["branch"] == "x"
        assert "has no verdict of its own" in call("get_verdict")


def test_a_finding_of_an_ended_session_holds_a_claim_back(repo):
    repo.git("rm", "-q", "holdsup.toml")
    repo.write(QUICK_CALC)
    Agent(repo).turn("Done.", *TAMPER, "commit -qam Work")
    with server(repo, "an agent that we do not know") as call:
        verdict = call("verify_claim", message="All tests pass.")
    assert (verdict["status"], "skipped" in verdict["headline"]) == ("blocked", True)
