"""A sandboxed agent's checks are confined, whichever way it is run."""

import json
import select
import shlex
import socket
import sys

import pytest

from support.hooks import Conversation
from support.repos import needs
from support.terminals import TOY, journal
from support.transcripts import write

pytestmark = [needs("bwrap"), pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")]

ON = {"sandbox": {"enabled": True}}
OFF = {"sandbox": {"enabled": False}}


@pytest.fixture
def confined(repo, monkeypatch):
    """Tells whether the one check was kept from a server of this test's, as its verdict says."""

    def was_confined():
        (verdict,) = journal(repo)
        assert [check["outcome"] for check in verdict["checks"]] == ["pass"]
        was_reached = bool(select.select([server], (), (), 0)[0])
        assert (verdict["isolation"] == "sandboxed") is not was_reached
        return not was_reached

    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.socket().connect_ex({server.getsockname()})"
        command = shlex.join([sys.executable, "-S", "-c", code])
        repo.write({"holdsup.toml": f"[checks.connects]\ncommand = {json.dumps(command)}\n"})
        monkeypatch.chdir(repo.root)
        yield was_confined


def under_hooks(repo):
    agent = Conversation(repo)
    agent.prompt()
    agent.stop()


def under_wrap(repo, *flags):
    # The toy reads the settings from the first flag, and Claude Code from the last.
    script = "sys.argv[2] = sys.argv[-2]; prompt(); stop()"
    done = repo.holdsup("wrap", "--agent", "claude", "--", *TOY, *flags, script)
    assert done.returncode == 0, done.stderr


def under_attempt(repo):
    program = repo.root.with_name("claude")
    program.write_text("#!/bin/sh\ntouch new.txt\n")
    program.chmod(0o755)
    repo.holdsup("attempt", "--", program, "-p", "Go")


@pytest.mark.parametrize("run", [under_hooks, under_wrap, under_attempt])
@pytest.mark.parametrize(("settings", "expected"), [(ON, True), (OFF, False)], ids=["on", "off"])
def test_checks_are_confined_as_claude_code_is(repo, confined, run, settings, expected):
    write(repo.root / ".claude/settings.json", [settings])
    run(repo)
    assert confined() is expected


@pytest.mark.parametrize("run", [under_hooks, under_wrap])
def test_a_file_in_the_project_cannot_switch_off_the_users_sandbox(repo, home, confined, run):
    write(home / ".claude/settings.json", [ON])
    write(repo.root / ".claude/settings.local.json", [OFF])
    run(repo)
    assert confined()


@pytest.mark.parametrize(("settings", "expected"), [(ON, True), (OFF, False)], ids=["on", "off"])
def test_wrap_sees_a_sandbox_that_is_set_for_one_run(repo, confined, settings, expected):
    under_wrap(repo, "--settings", json.dumps(settings))
    assert confined() is expected


def test_a_sandbox_that_is_switched_on_during_a_session_holds_from_then_on(repo, home):
    repo.write({"holdsup.toml": '[checks.nothing]\ncommand = "true"\n'})
    agent = Conversation(repo)
    agent.prompt()
    agent.stop()
    write(home / ".claude/settings.json", [ON])
    agent.stop("Tests pass.")
    assert [each["isolation"] == "sandboxed" for each in journal(repo)] == [False, True]
