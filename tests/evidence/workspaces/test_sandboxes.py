"""A sandboxed agent's checks under the system's own sandbox: Landlock, or sandbox-exec on macOS.

Every file and server here is the test's own.
"""

import os
import socket
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from holdsup.core.project import Project, state_home
from holdsup.evidence.workspaces import AgentSandbox, Confinement, in_place
from holdsup.evidence.workspaces.confinement import shortfall
from holdsup.evidence.workspaces.sandboxes import landlock, system_sandbox
from support.copies import PORTABLE, fingerprint, needs_bubblewrap, run, run_in_copy
from support.machines import linux_only

# On macOS they never skip: a profile that sandbox-exec refuses must fail them.
pytestmark = pytest.mark.skipif(
    sys.platform == "linux" and not system_sandbox(), reason="needs Landlock"
)

OFFLINE = Confinement(sandbox=AgentSandbox(), bubblewrap=False)
ONLINE = Confinement(sandbox=AgentSandbox(network=True), bubblewrap=False)

# Prints the names of the attempts that succeed.
ATTEMPTS = """
import os, sys, tempfile
from socket import *
for attempt in sys.argv[1:]:
    name, _, code = attempt.partition(":")
    try:
        exec(code)
        print(name)
    except OSError:
        pass
"""


@pytest.fixture
def elsewhere():
    """A folder of the user's outside the temp folder, which an agent may always write."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder).resolve()


@pytest.fixture
def older_landlock(monkeypatch):
    """A kernel asked for no more than an older one knows behaves as that one does."""
    found = landlock.find()
    return lambda **less: monkeypatch.setattr(landlock, "find", lambda: replace(found, **less))


def trying(**attempts):
    return [sys.executable, "-S", "-c", ATTEMPTS, *map(":".join, attempts.items())]


def succeeding(repo, way, **attempts):
    ran = run_in_copy(repo.root, way, *trying(**attempts))
    assert ran.finished.exit_code == 0, ran
    return set(ran.output.split())


def writing(path):
    return f"open({str(path)!r}, 'a').close()"


def test_it_writes_the_copy_temp_and_the_agents_folders_and_nothing_else(repo, elsewhere):
    repo.write({f"{elsewhere}/granted/a": "", f"{elsewhere}/notes": "", f"{state_home()}/key": ""})
    (elsewhere / "live").symlink_to(repo.root)  # so that no path is turned towards the copy
    live = f"{str(elsewhere)!r} + '/li' + 've/'"
    allowed = {
        "copy": writing("calc.py"),
        "moves": "os.mkdir('a'); os.rename('calc.py', 'a/b')",
        "temp": "tempfile.mkstemp(dir=os.environ.get('TMPDIR'))",
        "granted": writing(elsewhere / "granted/new"),
        "null": writing(os.devnull),
        "terminal": "os.openpty()",
        "reads": f"open({live} + 'calc.py').read(); open('{elsewhere}/notes').read()",
    }
    refused = {
        "live": f"open({live} + 'calc.py', 'a')",
        "new_in_live": f"open({live} + 'new', 'w')",
        "deletes": f"os.unlink({live} + 'test_calc.py')",
        "outside": writing(elsewhere / "new"),
        "empties": f"os.truncate('{elsewhere}/notes', 0)",
        "state": writing(state_home() / "new"),
        "key": f"open('{state_home()}/key').read()",
    }
    writable = (f"{elsewhere}/granted", str(repo.root), str(repo.root.parent))
    way = replace(OFFLINE, sandbox=AgentSandbox(writable=writable))
    before = fingerprint(repo.root)
    assert succeeding(repo, way, **allowed, **refused) == set(allowed)
    assert fingerprint(repo.root) == before
    assert succeeding(repo, PORTABLE, **allowed, **refused) == {*allowed, *refused}


def test_without_the_network_it_reaches_its_own_servers_and_no_others(repo, elsewhere):
    own = {
        "own_tcp": "s = create_server(('127.0.0.1', 0)); create_connection(s.getsockname())",
        "by_name": "s = create_server(('', 0));"
        "create_connection(('localhost', s.getsockname()[1]))",
        "own_udp": "s = socket(type=SOCK_DGRAM); s.bind(('127.0.0.1', 0));"
        "s.sendto(b'a', s.getsockname()); s.sendmsg([b'b'], [], 0, s.getsockname()); s.recv(1)",
        "own_unix": "s = socket(AF_UNIX); s.bind('s'); s.listen(); socket(AF_UNIX).connect('s')",
        "pair": "a, b = socketpair(); a.sendmsg([b'a']); a.send(b'b'); b.recv(2)",
    }
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{elsewhere}/socket", family=socket.AF_UNIX),
    ):
        others = {
            "tcp": f"create_connection({tcp.getsockname()})",
            "unix": f"socket(AF_UNIX).connect('{elsewhere}/socket')",
        }
        assert succeeding(repo, OFFLINE, **own, **others) == set(own)
        assert succeeding(repo, ONLINE, **own, **others) == {*own, *others}


@linux_only
@pytest.mark.slow
@pytest.mark.needs("unshare", "ip")
def test_without_the_network_no_packet_goes_to_an_address_but_the_loopback(repo):
    """In a network of the test's own, where 192.0.2.1 is this machine."""
    script = f"""
import socket, sys
sys.path[:0] = {sys.path!r}
from types import SimpleNamespace
from pathlib import Path
from runpy import run_path
here = SimpleNamespace(**run_path({__file__!r}))
repo = SimpleNamespace(root=Path({str(repo.root)!r}))
old = socket.create_server("\\0old", family=socket.AF_UNIX)
attempts = dict(
    tcp="s = create_server(('', 0)); create_connection(('192.0.2.1', s.getsockname()[1]))",
    mapped="socket(AF_INET6, SOCK_DGRAM).connect(('::ffff:192.0.2.1', 9))",
    sendto="socket(type=SOCK_DGRAM).sendto(b'a', ('192.0.2.1', 9))",
    sendmsg="socket(type=SOCK_DGRAM).sendmsg([b'a'], [], 0, ('192.0.2.1', 9))",
    abstract="socket(AF_UNIX).connect(chr(0) + 'old')",
    six="s = create_server(('::1', 0), family=AF_INET6); create_connection(s.getsockname()[:2])",
)
assert here.succeeding(repo, here.ONLINE, **attempts) == set(attempts)
assert here.succeeding(repo, here.OFFLINE, **attempts) == {{"six"}}
"""
    set_up = 'ip link set lo up && ip address add 192.0.2.1/32 dev lo && exec "$@"'
    argv = ["unshare", "-rn", "sh", "-c", set_up, "sh", sys.executable, "-c", script]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "way",
    [
        pytest.param(OFFLINE, id="system"),
        pytest.param(replace(OFFLINE, bubblewrap=True), id="bubblewrap", marks=needs_bubblewrap),
    ],
)
def test_in_place_it_writes_the_project_and_no_more_than_the_agent(repo, elsewhere, way):
    repo.write({f"{state_home()}/key": ""})
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        in_place(Project.at(repo.root), confinement=way) as workspace,
    ):
        attempts = trying(
            project=writing("new"),
            git=writing(".git/hooks/pre-commit"),
            outside=writing(elsewhere / "new"),
            key=f"open('{state_home()}/key').read()",
            server=f"create_connection({server.getsockname()})",
        )
        succeeded = set(run(workspace, *attempts).said.split())
    assert workspace.isolation == "sandboxed-in-place" and (repo.root / "new").exists()
    assert succeeded - {"git"} == {"project"}
    assert ("git" in succeeded) == (".git" in (shortfall(way, in_place=True) or ""))


def test_a_check_starts_and_ends_as_it_would_unconfined(repo, monkeypatch):
    monkeypatch.setenv("LANG", "C")
    monkeypatch.delenv("LC_CTYPE", raising=False)
    script = 'echo "${LC_CTYPE-unset}"; yes | head -1; git log --oneline | wc -l; kill -TERM $$'
    confined, free = (
        run_in_copy(repo.root, way, "sh", "-c", script) for way in (OFFLINE, PORTABLE)
    )
    assert (confined.output, confined.finished.exit_code) == (free.output, 143)
    script = "trap 'echo stopping; exit' TERM; sleep 200 & wait"
    late = run_in_copy(repo.root, OFFLINE, "sh", "-c", script, timeout=5)
    assert late.finished.timed_out and "stopping" in late.output


@linux_only
def test_no_daemon_outlives_it_and_root_has_no_capabilities(repo):
    script = "grep CapEff /proc/self/status; setsid sleep 200 & echo $!"
    _, capabilities, daemon = run_in_copy(repo.root, OFFLINE, "sh", "-c", script).said.split()
    assert int(capabilities, 16) == 0 and not Path("/proc", daemon).exists()


@linux_only
@pytest.mark.parametrize(
    ("version", "possible"), [(1, {"empties"}), (2, {"empties", "moves"}), (4, {"moves"})]
)
def test_an_older_landlock_owns_up_to_what_it_lets_through(
    repo, elsewhere, older_landlock, version, possible
):
    older_landlock(version=version)
    repo.write({f"{elsewhere}/notes": "text"})
    attempts = {
        "moves": "os.mkdir('a'); os.rename('calc.py', 'a/b')",
        "empties": f"os.truncate('{elsewhere}/notes', 0)",
        "outside": writing(elsewhere / "new"),
    }
    assert succeeding(repo, OFFLINE, **attempts) == possible
    assert ("empty any file" in (shortfall(OFFLINE) or "")) == ("empties" in possible)


@linux_only
def test_where_the_network_cannot_be_filtered_that_is_said(repo, older_landlock):
    assert shortfall(OFFLINE) is None
    older_landlock(keeps_off_the_network=False)
    assert "can reach the network" in shortfall(OFFLINE)
    assert shortfall(ONLINE) is None
    assert succeeding(repo, OFFLINE, copy=writing("a"), state=writing(state_home() / "a")) == {
        "copy"
    }
