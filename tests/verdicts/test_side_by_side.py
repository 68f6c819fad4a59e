"""Two worktrees of one repository are checked at once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from holdsup.core.project import Project
from holdsup.evidence.workspaces import copy_of, in_place
from support.copies import PORTABLE, both_ways, run, run_in_copy, snapshots_of
from support.repos import Repo


def test_a_run_waits_for_another_worktrees_and_says_so(repo):
    other = repo.worktree("../x")
    said, is_waiting = [], threading.Event()

    def hear(chunk):
        said.append(chunk)
        if len(said) > 50:  # longer than the check's whole time limit
            is_waiting.set()

    def check():
        snapshots = snapshots_of(other.root)
        with copy_of(snapshots, snapshots.take(), PORTABLE, hear) as workspace:
            return run(workspace, "true", timeout=1)

    with ThreadPoolExecutor(1) as pool:
        with in_place(Project.at(repo.root)):
            waiting = pool.submit(check)
            assert is_waiting.wait(30) and not waiting.done()
        assert waiting.result().finished.exit_code == 0
    assert b"".join(said).startswith(b"Waiting for another run in project,")


def test_a_wait_can_be_cancelled_and_another_repository_does_not_wait(repo, tmp_path):
    def cancel(_):
        raise KeyboardInterrupt

    with in_place(Project.at(repo.worktree("../x").root)):
        with pytest.raises(KeyboardInterrupt), in_place(Project.at(repo.root), cancel):
            pass
        with in_place(Project.at(Repo(tmp_path / "other").root), cancel) as workspace:
            assert run(workspace, "echo", "free").said == "free"


@both_ways
def test_git_in_a_worktrees_copy_speaks_of_that_worktree(repo, way):
    nested = repo.worktree(".claude/worktrees/feat")
    nested.commit("Only here")
    nested.write({"calc.py": ""})
    script = "git branch --show-current; git log -1 --format=%s; git status --short"
    assert run_in_copy(nested.root, way, "sh", "-c", script).said == "feat\nOnly here\n M calc.py"


@pytest.mark.slow
def test_each_verdict_is_about_its_own_worktree_though_their_folders_share_a_name(repo, tmp_path):
    busy = tmp_path / "busy"
    sharing = f"import os, time\n\n\ndef test_port():\n    os.mkdir({str(busy)!r})\n"
    repo.write({"test_port.py": f"{sharing}    time.sleep(0.5)\n    os.rmdir({str(busy)!r})\n"})
    repo.commit()
    good, bad = (repo.worktree(f"../{name}/work", "-b", name) for name in ("good", "bad"))
    bad.replace("calc.py", "a + b", "a - b")
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(lambda each: each.verdict("All tests pass."), (good, bad)))
    assert [(each["branch"], each["status"]) for each in verdicts] == [
        ("good", "verified"),
        ("bad", "blocked"),
    ]
    [failure] = verdicts[1]["checks"][0]["failures"]
    assert failure["id"] == "test_calc.py::test_add"


@pytest.mark.slow
def test_a_worktree_inside_the_main_checkout_and_that_checkout_are_judged_apart(repo):
    inner = repo.worktree("trees/feat")
    inner.write({"test_more.py": "def test_more():\n    assert False\n"})
    [check] = repo.verdict("All tests pass.", "--", "pytest")["checks"]
    assert (check["outcome"], check["passed"]) == ("pass", 2)
    repo.write({"pytest.ini": "[pytest]\naddopts = -k 'not more'\n"})
    [check] = inner.verdict("All tests pass.", "--", "pytest")["checks"]
    assert (check["outcome"], check["failed"]) == ("fail", 1)
