import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from holdsup.core.project import Project
from holdsup.evidence.workspaces import AgentSandbox, Confinement, copy_of, in_place
from support.copies import BOUND, PORTABLE, needs_bubblewrap, run, snapshots_of

WAYS = {
    "in-place": None,
    "copy": PORTABLE,
    "bubblewrap": BOUND,
    "sandboxed": Confinement(sandbox=AgentSandbox()),
    "isolated-bubblewrap": Confinement(isolated=True),
}
every_way = pytest.mark.parametrize(
    "isolation",
    [pytest.param(name, marks=[needs_bubblewrap] * (n > 1)) for n, name in enumerate(WAYS)],
)
# Holds the FIFO "$0" open from a child, from another process group and from another session.
FAMILY = (
    'exec 3>"$0"; sleep 300 & (set -m; sleep 300 &) ; '
    "perl -MPOSIX -e 'setsid; $|=1; print qq(ready\\n); sleep 300' & wait"
)


def opened(root, isolation):
    snapshots = snapshots_of(root)
    if WAYS[isolation] is None:
        return in_place(snapshots.project)
    return copy_of(snapshots, snapshots.take(), WAYS[isolation])


class Lifeline:
    """A FIFO that reads as ended once every process that held it has gone."""

    def __init__(self, folder):
        self.path = folder / "lifeline"
        os.mkfifo(self.path)
        self.descriptor = os.open(self.path, os.O_RDONLY | os.O_NONBLOCK)

    def ends(self):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            try:
                return os.read(self.descriptor, 1) == b""
            except BlockingIOError:
                time.sleep(0.02)
        return False


@every_way
def test_a_check_reads_nothing_and_its_output_and_exit_code_come_back(repo, isolation):
    repo.write({"sub/here": "found\n", "plain": ""})
    script = 'cat - here; echo "$WORD" >&2; ls -A "$0"; echo kept > "$0/report"; exit 7'
    with opened(repo.root, isolation) as workspace:
        ran = run(workspace, "sh", "-c", script, workspace.scratch, cwd="sub", env={"WORD": "said"})
        assert workspace.isolation == isolation
        assert (ran.output, ran.finished.exit_code) == ("found\nsaid\n", 7)
        assert (workspace.scratch / "report").read_text() == "kept\n"
        assert run(workspace, "sh", "-c", "kill -9 $$").finished.exit_code == 137
        assert run(workspace, "false").finished.exit_code == 1
        failures = [
            run(workspace, "no-such-program"),
            run(workspace, "./plain"),
            run(workspace, "true", cwd="missing"),
            run(workspace, "true", cwd=".."),
            run(workspace, "echo", "\0"),
            run(workspace),
        ]
        assert [(f.finished.exit_code, bool(f.finished.error)) for f in failures] == [
            (None, True)
        ] * 6
    assert not workspace.scratch.exists()


@every_way
def test_an_interrupt_ends_everything_that_the_check_started(repo, isolation):
    def interrupt(chunk):
        if b"ready" in chunk:
            raise KeyboardInterrupt

    with opened(repo.root, isolation) as workspace:
        lifeline = Lifeline(workspace.scratch)
        argv = ["sh", "-c", FAMILY, str(lifeline.path)]
        with pytest.raises(KeyboardInterrupt):
            workspace.run(argv, env={}, timeout=120, on_output=interrupt)
        assert lifeline.ends()


@every_way
def test_killing_holdsup_leaves_no_check_running_and_no_lock_held(repo, isolation, tmp_path):
    code = (
        "import os, pathlib, sys\n"
        "from holdsup.core.project import Project\n"
        "from holdsup.evidence.snapshots import Snapshots\n"
        "from holdsup.evidence.workspaces import *\n"
        f"way, s = {WAYS[isolation]!r}, Snapshots(Project.at(pathlib.Path()))\n"
        "with copy_of(s, s.take(), way) if way else in_place(s.project) as w:\n"
        "    print(w.scratch, flush=True)\n"
        f"    w.run(['sh', '-c', {FAMILY!r}, input()], env={{}}, timeout=200,\n"
        "          on_output=lambda chunk: os.write(1, chunk))\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], cwd=repo.root, env=env, **pipes) as ours:
        lifeline = Lifeline(tmp_path / ours.stdout.readline().strip())
        print(lifeline.path, file=ours.stdin, flush=True)
        assert any("ready" in line for line in ours.stdout)
        ours.kill()
    assert lifeline.ends()
    with opened(repo.root, isolation) as workspace:
        assert run(workspace, "echo", "again").said == "again"


def test_a_timeout_ends_even_a_check_that_ignores_signals_and_floods(repo):
    with opened(repo.root, "in-place") as workspace:
        argv = ["sh", "-c", "trap '' TERM; exec yes"]
        finished = workspace.run(argv, env={}, timeout=0.2, on_output=lambda _: None)
    assert (finished.timed_out, finished.exit_code) == (True, None)


def test_leftovers_that_hold_the_pipe_do_not_hang_us(repo):
    daemon = (
        "import os, time; os.setsid(); print(os.getpid(), flush=True);"
        "os.fork() and os._exit(0); time.sleep(400)"
    )
    with opened(repo.root, "in-place") as workspace:
        lifeline = Lifeline(workspace.scratch)
        script = '(exec 3>"$0"; sleep 400 &); "$1" -c "$2"; true'
        ran = run(workspace, "sh", "-c", script, lifeline.path, sys.executable, daemon)
        os.killpg(int(ran.said), signal.SIGKILL)
        assert lifeline.ends()


def test_a_silent_check_still_lets_the_caller_cancel(repo):
    ticks = []

    def cancel_on_the_second(chunk):
        ticks.append(chunk)
        if len(ticks) == 2:
            raise InterruptedError

    with opened(repo.root, "in-place") as workspace, pytest.raises(InterruptedError):
        workspace.run(["sleep", "400"], env={}, timeout=200, on_output=cancel_on_the_second)
    assert ticks == [b"", b""]


@every_way
def test_secrets_and_our_own_settings_never_reach_a_check(repo, isolation, monkeypatch):
    names = ["HOLDSUP_SIGNING_KEY", "GITHUB_TOKEN", "GH_TOKEN", "CI_JOB_TOKEN", "ACTIONS_ID_TOKEN"]
    for name in (*names, "GIT_DIR", "GIT_INDEX_FILE"):
        monkeypatch.setenv(name, "withheld")
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    with opened(repo.root, isolation) as workspace:
        inherited = run(workspace, "env").said
        handed_back = run(workspace, "env", env=dict(os.environ)).said
    assert "PATH=" in inherited
    assert "VIRTUAL_ENV=" not in inherited
    assert "withheld" not in inherited + handed_back
    assert "HOLDSUP_" not in inherited + handed_back


def test_the_projects_own_environment_stays_active(repo, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(repo.root / ".venv"))
    with opened(repo.root, "in-place") as workspace:
        assert run(workspace, "printenv", "VIRTUAL_ENV").said == str(repo.root / ".venv")


def test_runs_for_one_project_go_one_at_a_time(repo):
    entered = threading.Event()

    def second():
        with opened(repo.root, "copy"):
            entered.set()

    with in_place(Project.at(repo.root)):
        threading.Thread(target=second).start()
        assert not entered.wait(0.5)
    assert entered.wait(120)
