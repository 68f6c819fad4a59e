import json
import os
import shutil

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import Project
from holdsup.gate.recovery import recover
from holdsup.gate.refusal import Refusal
from holdsup.gate.rolling_back import roll_back
from holdsup.history.journal import Journal
from support.patches import applied, killed_at, picture, prepared, taken_back
from support.repos import FIXTURES


@pytest.fixture
def patch(repo):
    """It edits calc.py, deletes test_calc.py and adds pkg/new.py."""
    repo.replace("calc.py", "a + b", "b + a")
    (repo.root / "test_calc.py").unlink()
    repo.write({"pkg/new.py": "x = 1\n"})
    return taken_back(repo)


def outcomes(repo):
    records = Journal(Project.at(repo.root).state).read("gate")
    return [(record["action"], record["outcome"]) for record in records]


def half_applied(repo, patch):
    apply = prepared(repo.root, patch)
    for point in range(0, 100, 2):
        assert killed_at(point, repo.root, apply)
        if "b + a" in (repo.root / "calc.py").read_text():
            return
        recover(repo.root)


@pytest.mark.parametrize("path", ["calc.py", "test_calc.py", "pkg/new.py"])
def test_a_later_edit_is_never_overwritten(repo, patch, path):
    applied(repo.root, patch)
    repo.write({path: "mine\n"})
    before = picture(repo.root)
    with pytest.raises(Refusal, match=f"{path} changed after"):
        roll_back(cwd=repo.root)
    assert picture(repo.root) == before
    assert outcomes(repo) == [("apply", "done"), ("rollback", "refused")]


def test_later_work_elsewhere_and_permissions_are_kept(repo, patch):
    (repo.root / "calc.py").chmod(0o600)
    applied(repo.root, patch)
    assert (repo.root / "calc.py").stat().st_mode & 0o777 == 0o600
    (repo.root / "calc.py").chmod(0o640)
    repo.write({"pkg/mine.py": ""})
    roll_back(cwd=repo.root)
    assert repo.git("status", "--porcelain", "-uall") == "?? pkg/mine.py"
    assert (repo.root / "calc.py").stat().st_mode & 0o777 == 0o640


def test_a_folder_that_became_a_link_is_not_written_through(repo, tmp_path):
    repo.write({"pkg/old.py": "x\n", "pkg/kept.py": ""})
    applied(repo.root, "--- a/pkg/old.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n")
    (repo.root / "pkg").symlink_to((repo.root / "pkg").rename(tmp_path / "elsewhere"))
    with pytest.raises(Refusal):
        roll_back(cwd=repo.root)
    assert os.listdir(tmp_path / "elsewhere") == ["kept.py"]  # noqa: PTH208


def test_without_an_id_it_walks_back_through_the_applies(repo, patch):
    before = picture(repo.root)
    first = applied(repo.root, patch)
    second = applied(repo.root, "--- a/pkg/new.py\n+++ b/pkg/new.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n")
    roll_back(roll_back(cwd=repo.root).id[:8], repo.root)
    assert [roll_back(cwd=repo.root).undoes for _ in range(2)] == [second.id, first.id]
    assert picture(repo.root) == before
    with pytest.raises(HoldsupError, match="no applied patch is left"):
        roll_back(cwd=repo.root)
    with pytest.raises(Refusal, match="already undone"):
        roll_back(first.id, repo.root)


def test_it_works_after_prune_and_git_gc(repo, patch):
    repo.write({"calc.py": (repo.root / "calc.py").read_text() + "# never committed\n"})
    before = picture(repo.root)
    applied(repo.root, patch)
    repo.git("gc", "-q", "--prune=now")
    assert repo.holdsup("prune").returncode == 0
    shutil.rmtree(Project.at(repo.root).state / "snapshots")
    assert repo.holdsup("rollback").returncode == 0
    assert picture(repo.root) == before
    listed = repo.holdsup("rollback", "--list", "--json").stdout.splitlines()
    apply, undo = map(json.loads, listed)
    assert (apply["undone_by"], undo["undoes"]) == (undo["id"], apply["id"])


def test_any_next_command_undoes_half_an_apply(repo, patch):
    before = picture(repo.root)
    half_applied(repo, patch)
    assert "has been undone" in repo.holdsup("log").stderr
    assert picture(repo.root) == before


def test_an_edit_made_after_the_kill_is_left_and_named(repo, patch):
    half_applied(repo, patch)
    repo.write({"calc.py": "mine\n"})
    assert "edited them: calc.py" in recover(repo.root)[0]
    assert repo.git("status", "--porcelain") == "M calc.py"


def test_an_apply_that_the_journal_cannot_record_is_undone(repo, patch):
    before, apply = picture(repo.root), prepared(repo.root, patch)
    (Project.at(repo.root).state / "journal.jsonl").symlink_to("missing/journal")
    with pytest.raises(Refusal, match="A write failed"):
        apply()
    assert picture(repo.root) == before


def test_a_damaged_plan_is_reported_and_stops_only_further_writes(repo, patch):
    (Project.at(repo.root).folder("applies") / "pending.json").write_text("{")
    assert "is damaged" in recover(repo.root)[0]
    with pytest.raises(HoldsupError, match="is damaged"):
        applied(repo.root, patch)


def test_a_damaged_saved_file_stops_the_rollback_before_it_starts(repo, patch):
    applied(repo.root, patch)
    after = picture(repo.root)
    for saved in Project.at(repo.root).state.glob("applies/contents/*"):
        saved.write_text("rot")
    with pytest.raises(HoldsupError, match="missing or damaged"):
        roll_back(cwd=repo.root)
    assert picture(repo.root) == after


def test_an_apply_stored_in_format_1_can_be_undone(repo):
    state = Project.at(repo.root).folder()
    shutil.copytree(FIXTURES / "applies" / "v1", state / "applies")
    repo.write({"notes.txt": "new\n", "docs/added.txt": "added\n"})
    roll_back(cwd=repo.root)
    assert (repo.root / "notes.txt").read_text() == "old\n"
    assert not (repo.root / "docs").exists()
    (state / "applies/done/9-later.json").write_text('{"format": 2}')
    with pytest.raises(HoldsupError, match="newer holdsup"):
        roll_back(cwd=repo.root)
