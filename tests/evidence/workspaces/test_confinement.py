"""What a confined check can reach. Every file and server here is the test's own."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import state_home
from holdsup.evidence.workspaces import AgentSandbox, Confinement, abilities, copy_of, require
from support.copies import BOUND, fingerprint, needs_bubblewrap, run, run_in_copy, snapshots_of
from support.repos import needs

ISOLATED, SANDBOXED = Confinement(isolated=True), Confinement(sandbox=AgentSandbox())
OWN_LOOPBACK = (
    "import socket; server = socket.create_server(('127.0.0.1', 0));"
    "socket.create_connection(server.getsockname())"
)


@pytest.fixture
def elsewhere():
    """A folder of the user's outside the temp folder, which an agent may always write."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder)


@pytest.fixture
def connect():
    """A command that succeeds where it reaches a server of ours."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield ["bash", "-c", f": <> /dev/tcp/127.0.0.1/{server.getsockname()[1]}"]


def succeeds(repo, way, *argv):
    finished = run_in_copy(repo.root, way, *argv).finished
    assert finished.error is None
    return finished.exit_code == 0


@needs_bubblewrap
def test_a_confined_check_has_its_own_loopback_and_no_other_network(repo, connect):
    assert succeeds(repo, BOUND, *connect)
    assert succeeds(repo, Confinement(sandbox=AgentSandbox(network=True)), *connect)
    for way in (SANDBOXED, ISOLATED):
        assert not succeeds(repo, way, *connect)
        assert succeeds(repo, way, sys.executable, "-c", OWN_LOOPBACK)


@needs_bubblewrap
def test_a_confined_check_cannot_reach_a_local_socket(repo, elsewhere):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{elsewhere}/socket")
        server.listen()
        code = f"import socket; socket.socket(socket.AF_UNIX).connect('{elsewhere}/socket')"
        reached = [
            succeeds(repo, way, sys.executable, "-c", code) for way in (BOUND, SANDBOXED, ISOLATED)
        ]
    assert reached == [True, False, False]


@needs_bubblewrap
def test_a_sandboxed_check_writes_only_where_its_agent_may(repo, elsewhere, tmp_path):
    (elsewhere / "granted").mkdir()
    way = Confinement(sandbox=AgentSandbox(writable=(f"{elsewhere}/granted", str(repo.root))))
    before = fingerprint(repo.root)
    assert succeeds(repo, way, "touch", "calc.py", f"{elsewhere}/granted/a", tmp_path / "a")
    assert succeeds(repo, way, "ls", elsewhere)
    assert not succeeds(repo, way, "touch", elsewhere / "a")
    assert not succeeds(repo, way, "ls", snapshots_of(repo.root).store.folder)
    assert fingerprint(repo.root) == before


@needs_bubblewrap
def test_an_isolated_check_sees_no_home_state_or_variables(repo, elsewhere, monkeypatch):
    for name in (
        "bin/tool",
        "lib/a",
        ".local/bin/tool",
        ".local/lib/a",
        ".local/share/a",
        "secret",
    ):
        repo.write({f"{elsewhere}/{name}": ""})
    monkeypatch.setenv("HOME", str(elsewhere))
    monkeypatch.setenv("PATH", f"{elsewhere}/bin:{elsewhere}/.local/bin:{os.environ['PATH']}")
    monkeypatch.setenv("SERVICE_PASSWORD", "withheld")
    assert succeeds(repo, ISOLATED, "cat", elsewhere / "bin/tool", elsewhere / ".local/bin/tool")
    for hidden in (elsewhere / "secret", elsewhere / ".local/share", state_home()):
        assert not succeeds(repo, ISOLATED, "ls", hidden)
    assert (
        "withheld" not in run_in_copy(repo.root, ISOLATED, "sh", "-c", "cat /proc/*/environ").output
    )
    script = (
        'touch calc.py /tmp/a ~/a; for d in / /usr /etc "$0"; do test -w $d && echo $d; done; :'
    )
    assert run_in_copy(repo.root, ISOLATED, "sh", "-c", script, sys.prefix).said == ""


@needs_bubblewrap
def test_links_in_the_project_do_not_open_the_home_folder(repo, elsewhere, monkeypatch):
    monkeypatch.setenv("HOME", str(elsewhere))
    private, site = elsewhere / "private", ".venv/lib/python3/site-packages"
    repo.write({f"{private}/key": "withheld", f"{site}/a.pth": str(private)})
    repo.write({".venv/pyvenv.cfg": "", ".venv/bin/activate": ""})
    (repo.root / ".venv/bin/python").symlink_to(private / "key")
    (repo.root / "node_modules").symlink_to(private)
    argv = ("cat", private / "key", "node_modules/key", ".venv/bin/python")
    assert run_in_copy(repo.root, BOUND, *argv).said == "withheld" * 3
    assert "withheld" not in run_in_copy(repo.root, ISOLATED, *argv).output


@needs_bubblewrap
@pytest.mark.parametrize("way", [BOUND, SANDBOXED, ISOLATED])
def test_a_check_has_no_capabilities_even_for_root(repo, way):
    said = run_in_copy(repo.root, way, "grep", "CapEff", "/proc/self/status").said
    assert int(said.split()[1], 16) == 0


@needs_bubblewrap
def test_an_isolated_check_is_stopped_at_its_limits(repo):
    way = Confinement(isolated=True, memory_mb=60, processes=8)
    hold = "import time; held = b'x' * (100 << 20); time.sleep(200)"
    assert "60 MB" in run_in_copy(repo.root, way, sys.executable, "-c", hold).finished.error
    spawn = "for n in 1 2 3 4 5 6 7 8 9 10; do sleep 200 & done; wait"
    assert "8 processes" in run_in_copy(repo.root, way, "sh", "-c", spawn).finished.error
    assert (
        "MemoryError"
        in run_in_copy(repo.root, way, sys.executable, "-c", "b'x' * (1 << 30)").output
    )


def test_isolation_is_refused_and_never_downgraded(repo, monkeypatch, tmp_path):
    snapshots = snapshots_of(repo.root)
    digest = snapshots.take()
    with pytest.raises(HoldsupError, match="needs bubblewrap"):
        require(Confinement(isolated=True, bubblewrap=False))
    with pytest.raises(HoldsupError, match="must be positive"):
        require(Confinement(isolated=True, memory_mb=0))
    monkeypatch.setenv("PATH", str(tmp_path))
    require(SANDBOXED)
    for way in (ISOLATED, Confinement(isolated=True, image="any")):
        with pytest.raises(HoldsupError, match="isolation"), copy_of(snapshots, digest, way):
            pytest.fail("a copy was opened")


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """An image of this machine's bash and cat, so that no registry is needed."""
    programs = [shutil.which("bash"), shutil.which("cat")]
    libraries = re.findall(r"\s(/\S+) \(", subprocess.check_output(["ldd", *programs], text=True))
    archive = tmp_path_factory.mktemp("image") / "image.tar"
    with tarfile.open(archive, "w", dereference=True) as tar:
        for file in {*programs, *libraries}:
            tar.add(file)
    name = f"localhost/holdsup-test-{os.urandom(4).hex()}"
    subprocess.run(["podman", "import", "-q", archive, name], check=True, capture_output=True)
    yield name
    subprocess.run(["podman", "rmi", "--force", name], check=True, capture_output=True)


@needs("podman", "ldd")
def test_a_container_checks_the_snapshot_and_reaches_nothing_else(
    repo, image, connect, monkeypatch
):
    monkeypatch.setenv("SERVICE_PASSWORD", "withheld")
    repo.write({".gitignore": ".env\n", ".env": "env ", "a": "copy ", ".venv/pyvenv.cfg": "venv "})
    snapshots = snapshots_of(repo.root)
    digest = snapshots.take()
    repo.write({"a": "live "})
    before = fingerprint(repo.root)
    script = (
        'cat "$0/a" .env .venv/pyvenv.cfg; echo "$WORD$SERVICE_PASSWORD";'
        'echo > a; : > "$1/report"; test -w / && echo writable; test -e "$2" && echo state;'
        f"({connect[2]}) 2>&- && echo network; :"
    )
    with copy_of(snapshots, digest, Confinement(isolated=True, image=image)) as workspace:
        arguments = (repo.root, workspace.scratch, snapshots.store.folder)
        ran = run(workspace, "bash", "-c", script, *arguments, env={"WORD": "given"})
        assert ran.said == "copy env venv given"
        assert (workspace.isolation, abilities().container) == ("isolated-container", "podman")
        assert (workspace.scratch / "report").exists()
        assert workspace.rewritten() == ["a"]
        assert "cannot run" in run(workspace, "no-such-program").finished.error
    assert fingerprint(repo.root) == before


@needs("podman", "ldd")
def test_a_container_is_held_to_its_memory_limit(repo, image):
    way = Confinement(isolated=True, image=image, memory_mb=30)
    hold = "printf -v b %1000000s; for n in {1..50}; do all[n]=$b; done; read <> <(:)"
    ran = run_in_copy(repo.root, way, "bash", "-c", hold)
    assert ran.finished.error and "30 MB" in ran.finished.error, ran


@needs("podman", "ldd")
def test_an_interrupted_container_is_removed(repo, image):
    def interrupt(chunk):
        if b"ready" in chunk:
            raise KeyboardInterrupt

    snapshots = snapshots_of(repo.root)
    argv = ["bash", "-c", "echo ready; read -t 200 <> <(:)"]
    way = Confinement(isolated=True, image=image)
    with copy_of(snapshots, snapshots.take(), way) as workspace, pytest.raises(KeyboardInterrupt):
        workspace.run(argv, env={}, timeout=200, on_output=interrupt)
    assert subprocess.check_output(["podman", "ps", "-aq", f"--filter=ancestor={image}"]) == b""


@needs("podman")
def test_a_missing_image_is_refused_and_not_pulled():
    with pytest.raises(HoldsupError, match="podman pull localhost/absent"):
        require(Confinement(isolated=True, image="localhost/absent"))
