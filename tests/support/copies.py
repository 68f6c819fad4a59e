"""Snapshots of a test project, and checks run in copies of them."""

import os
import sysconfig
import venv
from dataclasses import dataclass

import pytest

from holdsup.core.project import Project
from holdsup.evidence.snapshots import Snapshots
from holdsup.evidence.workspaces import Confinement, Finished, abilities, copy_of

needs_bubblewrap = pytest.mark.skipif(not abilities().bubblewrap, reason="needs working bubblewrap")
BOUND, PORTABLE = Confinement(), Confinement(bubblewrap=False)
both_ways = pytest.mark.parametrize(
    "way",
    [
        pytest.param(BOUND, id="bubblewrap", marks=needs_bubblewrap),
        pytest.param(PORTABLE, id="portable"),
    ],
)


@dataclass
class Ran:
    finished: Finished
    output: str

    @property
    def said(self):
        """The output of a run that went well and leaves no doubt."""
        assert (self.finished.exit_code, self.finished.doubt) == (0, None), self
        return self.output.strip()


def snapshots_of(root):
    return Snapshots(Project.at(root))


def run(workspace, *argv, env=None, timeout=120, cwd="."):
    chunks = []
    finished = workspace.run(
        list(map(str, argv)), cwd=cwd, env=env or {}, timeout=timeout, on_output=chunks.append
    )
    return Ran(finished, b"".join(chunks).decode(errors="replace"))


def run_in_copy(root, way, *argv, digest=None, **options):
    snapshots = snapshots_of(root)
    with copy_of(snapshots, digest or snapshots.take(), way) as workspace:
        return run(workspace, *argv, **options)


def fingerprint(root):
    """Changes with any write below a folder, even of the same bytes.

    Git renews the times of objects and shared indexes that it only reads, so those are left out.
    """
    marks = {}
    for folder, inner, names in os.walk(root):
        for path in (f"{folder}/{name}" for name in (*inner, *names)):
            status = os.lstat(path)
            marks[path] = (status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            if "/.git/objects/" in path or "/.git/sharedindex." in path:
                marks[path] = marks[path][:2]
    return marks


def make_environment(path, *entries):
    """It also sees pytest and setuptools, beside our own interpreter."""
    venv.create(path, symlinks=True)
    site = next(path.glob("lib/python*/site-packages"))
    lines = (*entries, sysconfig.get_path("purelib"))
    (site / "_0.pth").write_text("".join(f"{line}\n" for line in lines))
    return path
