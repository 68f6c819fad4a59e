"""A worktree that lies inside another checkout of its repository is no part of that one."""

import pytest

from support.copies import snapshots_of
from support.repos import CALC, Repo

PLACES = {
    "not ignored": ("wt/x", ""),
    "ignored itself": (".claude/worktrees/x", ".claude/worktrees/x\n"),
    "in an ignored folder": (".claude/worktrees/x", ".claude/\n"),
}


@pytest.mark.parametrize("place", PLACES)
def test_making_and_editing_one_changes_nothing_outside_it(repo, place):
    path, rule = PLACES[place]
    repo.write({".git/info/exclude": rule, ".claude/settings.local.json": "{}"})
    snapshots = snapshots_of(repo.root)
    before = snapshots.take()
    repo.git("worktree", "add", "-q", path)
    repo.write({f"{path}/calc.py": "edited", f"{path}/test_new.py": ""})
    assert snapshots.take() == before
    beside = [".claude/settings.local.json"] if place == "in an ignored folder" else []
    assert snapshots.ignored() == beside


def test_one_inside_a_linked_worktree_is_left_out_too(repo):
    repo.git("worktree", "add", "-q", "../outer")
    repo.git("worktree", "add", "-q", "../outer/wt/inner")
    snapshots = snapshots_of(repo.root.parent / "outer")
    assert set(snapshots.paths(snapshots.take())) == set(CALC)


def test_one_that_was_committed_by_accident_is_in_neither_the_base_nor_the_change(repo):
    repo.git("worktree", "add", "-q", "wt/x")
    repo.commit()
    assert "wt/x" in repo.git("ls-files")
    snapshots = snapshots_of(repo.root)
    assert snapshots.of_commit("HEAD") == snapshots.take()


def test_a_worktree_of_another_repository_is_source(repo, tmp_path):
    other = Repo(tmp_path / "other", {"lib.py": ""})
    other.git("worktree", "add", "-q", str(repo.root / "vendor"))
    snapshots = snapshots_of(repo.root)
    assert set(snapshots.paths(snapshots.take())) == {*CALC, "vendor/lib.py"}


def test_its_tests_do_not_run_with_the_outer_ones(repo):
    repo.write({".git/info/exclude": "wt/\n"})
    repo.git("worktree", "add", "-q", "wt/x")
    repo.write({"wt/x/test_red.py": "def test_red():\n    assert False\n"})
    verdict = repo.verdict("All tests pass.")
    assert (verdict["status"], verdict["checks"][0]["passed"]) == ("verified", 2)


def test_a_link_to_another_checkouts_environment_is_not_source(repo, tmp_path):
    for name, file in (("venv", "pyvenv.cfg"), ("data", "rows.csv")):
        (tmp_path / name).mkdir()
        (tmp_path / name / file).touch()
        (repo.root / name).symlink_to(tmp_path / name)
    snapshots = snapshots_of(repo.root)
    assert set(snapshots.paths(snapshots.take())) == {*CALC, "data"}
    assert snapshots.ignored() == ["venv"]
