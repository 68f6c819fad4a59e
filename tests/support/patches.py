"""Trees of awkward files, patches between them, and a way to die at any write."""

import multiprocessing
import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

from holdsup.core.project import Project
from holdsup.evidence.snapshots import Snapshots
from holdsup.gate.applying import apply_snapshot
from holdsup.gate.patches import read_patch
from holdsup.gate.proposals import patch_on_working_tree

FOLDERS = ("", "", "src/", "src/deep/", "my docs/", "b/")
NAMES = ("a.txt", "two words.txt", "naïve ☃.txt", 'quo"te', "tab\there", "-dash", "back\\slash")
LINES = (b"", b"same", b"same", b"-- a/x", b"++ b/x", b"@@ -1 +1 @@", b"```", b"- ", b"caf\xe9")
_WRITES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.symlink", "os.chmod", "open")


def picture(root, with_git=False):
    """Every path's kind, permissions and bytes."""
    found = {}
    for path in Path(root).rglob("*"):
        name, mode = str(path.relative_to(root)), path.lstat().st_mode
        if with_git or name.split("/")[0] != ".git":
            is_link, is_file = stat.S_ISLNK(mode), stat.S_ISREG(mode)
            found[name] = mode, path.readlink() if is_link else is_file and path.read_bytes()
    return found


def git_bytes(repo, *args):
    return subprocess.run(["git", *args], cwd=repo.root, capture_output=True, check=True).stdout


def taken_back(repo, *options):
    """The working changes as a patch. The tree goes back to HEAD."""
    repo.git("add", "-A")
    patch = git_bytes(repo, "diff", "--cached", "--binary", *options)
    repo.git("reset", "-q", "--hard")
    return patch


def prepared(root, patch):
    """A function that applies a patch as the gate does once the checks are green."""
    snapshots = Snapshots(Project.at(root))
    proposal = patch_on_working_tree(snapshots, read_patch(patch), ".")
    return lambda: apply_snapshot(snapshots, proposal.target, proposal.source, os.urandom(6).hex())


def applied(root, patch):
    return prepared(root, patch)()


def killed_at(point, root, work):
    """Run `work` in a child that gets SIGKILL before its nth write. False if it ends first."""
    state = Project.at(root).state
    watched = tuple(map(str, (root, state / "applies", state / "journal", state / ".journal")))

    def child():
        left = point

        def count(event, args):
            nonlocal left
            if event not in _WRITES or (
                event == "open" and not args[2] & (os.O_WRONLY | os.O_RDWR)
            ):
                return
            if str(args[event == "os.symlink"]).startswith(watched) and (left := left - 1) < 0:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(count)
        work()

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def add_file(random, root, name=None):
    path = root / (name or random.choice(FOLDERS) + random.choice(NAMES))
    if os.path.lexists(path) or any(p.is_symlink() or p.is_file() for p in path.parents):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = random.choice(["text"] * 5 + ["crlf", "binary", "link", "empty"])
    if kind == "link":
        path.symlink_to(f"target{random.randrange(9)}")
    elif kind in ("binary", "empty"):
        path.write_bytes(b"\0" + random.randbytes(400) if kind == "binary" else b"")
    else:
        end = b"\r\n" if kind == "crlf" else b"\n"
        lines = [_line(random) for _ in range(random.randrange(1, 30))]
        path.write_bytes(end.join(lines) + random.choice([end, end, b""]))


def change_something(random, root):
    files = sorted(name for name, (mode, _) in picture(root).items() if not stat.S_ISDIR(mode))
    name = random.choice(files) if files else None
    action = random.choice(["edit"] * 4 + "add delete move copy mode swap nest flatten".split())
    if action == "add" or not name:
        return add_file(random, root)
    path = root / name
    if action == "flatten" and path.parent != root:
        shutil.rmtree(path.parent)
        return add_file(random, root, str(Path(name).parent))
    if action in ("delete", "swap", "nest", "flatten") or path.is_symlink():
        path.unlink()
        return action == "delete" or add_file(random, root, name + "/in" * (action == "nest"))
    if action == "mode":
        return path.chmod(path.stat().st_mode ^ 0o111)
    if action != "edit":
        other = root / f"moved {random.randrange(10**6)}"
        path = Path((shutil.move if action == "move" else shutil.copy)(path, other))
    lines = path.read_bytes().split(b"\n")
    for _ in range(random.randrange(action == "edit", 3)):
        at, end = random.randrange(len(lines) + 1), b"\r" * (b"\r" in b"".join(lines[:1]))
        lines[at : at + random.randrange(3)] = [_line(random) + end] * random.randrange(3)
    return path.write_bytes(b"\n".join(lines))


def _line(random):
    return random.choice(LINES) if random.random() < 0.4 else b"line %d" % random.randrange(999)
