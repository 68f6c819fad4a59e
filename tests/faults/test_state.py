"""Many users of one state folder, and a state folder that cannot be used."""

import json
import os
import stat
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from holdsup.core.project import Project
from holdsup.history.journal import Journal
from holdsup.verdicts.sessions.session import Session
from support.repos import HOLDSUP, needs
from support.terminals import TOY, Terminal, journal

WRITER = """
import os, pathlib, sys
from holdsup.core.records import Status, Verdict
from holdsup.history.journal import Journal
for _ in range(16):
    if not os.fork():
        for _ in range(5):
            verdict = Verdict(Status.VERIFIED, "Fine.")
            Journal(pathlib.Path(sys.argv[1])).append("verdict", verdict.to_json())
        os._exit(0)
for _ in range(16):
    os.wait()
"""


def test_sixteen_writers_beside_two_watches(repo):
    state = Project.at(repo.root).state
    with ExitStack() as stack:
        watches = [stack.enter_context(Terminal([HOLDSUP, "watch"], repo.root)) for _ in range(2)]
        for watch in watches:
            watch.expect("holdsup wrap")
        subprocess.run([sys.executable, "-c", WRITER, state], check=True)
        for watch in watches:
            watch.expect("80 verdicts")
            watch.send("q")
        assert [watch.finish() for watch in watches] == [0, 0]
    assert Journal(state).check() == (80, None)


def test_two_sessions_in_one_project_are_each_judged_on_their_own_moment(repo):
    one, two = (Session.start(repo.root, agent=name) for name in ("one", "two"))
    repo.replace("calc.py", "a + b", "b + a")
    honest = one.end_turn("All tests pass.")
    two.begin_turn()
    repo.replace("calc.py", "n / 2", "n / 3")
    wrong = two.end_turn("All tests pass.")
    assert (two.judge(wrong).status, one.judge(honest).status) == ("blocked", "verified")
    assert [verdict["agent"] for verdict in journal(repo)] == ["two", "one"]


def test_the_agent_runs_though_the_state_cannot_be_written(repo, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOLDSUP_HOME", str(tmp_path / "file" / "state"))
    done = repo.holdsup("wrap", "--", "sh", "-c", "echo ran; exit 5")
    assert (done.returncode, done.stdout) == (5, "ran\n")
    assert "HOLDSUP_HOME" in done.stderr and "Traceback" not in done.stderr


@needs("bwrap")
@pytest.mark.parametrize("verb", ["verify", "wrap"])
def test_a_full_disk_stops_neither_a_verdict_nor_the_agent(repo, verb):
    home = os.environ["HOLDSUP_HOME"]
    small = ["bwrap", "--dev-bind", "/", "/", "--size", "4000000", "--tmpfs", home]
    script = f'"$0" verify -- true >/dev/null; cat /dev/zero >{home}/filler 2>/dev/null; "$0" "$@"'
    repo.replace("calc.py", "a + b", "b + a")
    argv = [*small, "sh", "-c", script, HOLDSUP, verb, "--", "echo", "ran"]
    done = subprocess.run(argv, cwd=repo.root, input="", capture_output=True, text=True)
    said = done.stdout + done.stderr
    assert done.returncode == 0 and "ran" in done.stdout, said
    assert "HOLDSUP_HOME" in said and "Traceback" not in said


@pytest.mark.parametrize("verb", [["log"], ["show"], ["verify", "--json", "--", "true"]])
def test_a_closed_pipe_ends_us_quietly(repo, verb):
    repo.verdict("", "--", "true")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([HOLDSUP, *verb], cwd=repo.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode != 0 and done.stderr == b""


def test_another_user_can_neither_read_the_state_nor_reach_the_wrapper(repo, monkeypatch):
    with tempfile.TemporaryDirectory() as shared:
        Path(shared).chmod(0o755)
        monkeypatch.setenv("HOLDSUP_HOME", f"{shared}/state")
        repo.verdict("", "--", "true")
        with Terminal([HOLDSUP, "wrap", "--", *TOY], repo.root) as terminal:
            terminal.expect("toy>")
            (hook,) = Path(shared).glob("state/run/*/hook")
            guarded = (Path(shared, "state"), hook.parent, Project.at(repo.root).state)
            assert {stat.S_IMODE(folder.stat().st_mode) for folder in guarded} == {0o700}
            if os.geteuid() == 0:  # only root can become someone else
                for path in (hook, Journal(guarded[2]).path):
                    tried = subprocess.run(["ls", path], user=65534, capture_output=True, cwd="/")
                    assert b"Permission denied" in tried.stderr
            terminal.send("quit\r")
            assert terminal.finish() == 0


def test_a_check_may_print_a_gigabyte(repo):
    flood = f"yes {'x' * 200} | head -c 1000000000; exit 1"
    repo.git("update-ref", "-d", "HEAD")  # with no base, it runs once
    done = repo.holdsup("verify", "--json", "--", flood)
    assert json.loads(done.stdout)["status"] == "blocked"
    assert Journal(Project.at(repo.root).state).path.stat().st_size < 100_000
