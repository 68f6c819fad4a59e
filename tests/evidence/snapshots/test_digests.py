import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import Project
from holdsup.evidence.snapshots import Snapshots, packs, worktree
from holdsup.evidence.snapshots.store import Store
from support.copies import fingerprint, snapshots_of
from support.repos import CALC, Repo


def source_paths(root):
    snapshots = snapshots_of(root)
    return set(snapshots.paths(snapshots.take()))


def test_the_digest_covers_paths_contents_modes_link_targets_and_untracked_files(repo):
    snapshots, link = snapshots_of(repo.root), repo.root / "link"
    edits = [
        lambda: None,
        lambda: repo.replace("calc.py", "+", "-"),
        lambda: (repo.root / "calc.py").chmod(0o755),
        lambda: (repo.root / "calc.py").rename(repo.root / "sums.py"),
        lambda: repo.write({"notes/new.txt": ""}),
        lambda: link.symlink_to("one"),
        lambda: (link.unlink(), link.symlink_to("two")),
        lambda: (link.unlink(), repo.write({"link/file": "now a folder"})),
        lambda: (shutil.rmtree(link), link.symlink_to("notes")),
    ]
    digests = [(edit(), snapshots.take())[1] for edit in edits]
    assert len(set(digests)) == len(edits)
    assert snapshots.read(digests[-1], "link") == b"notes"


def test_the_digest_ignores_mtimes_location_ignored_files_and_the_lack_of_git(repo, tmp_path):
    digest = snapshots_of(repo.root).take()
    moved = shutil.copytree(repo.root, tmp_path / "moved", ignore=lambda *_: [".git"])
    os.utime(repo.root / "calc.py", (1, 1))
    repo.write({".git/info/exclude": "local\n", "local": "", ".some_cache/x": ""})
    assert snapshots_of(repo.root).take() == snapshots_of(moved).take() == digest


def test_a_tracked_file_is_source_even_where_a_rule_ignores_it(repo):
    repo.write({"node_modules/kept.js": "", "debug.log": ""})
    repo.commit()
    repo.write({".gitignore": "*.log\n", "other.log": ""})
    assert source_paths(repo.root) == {*CALC, "node_modules/kept.js", "debug.log"}


@pytest.mark.parametrize("in_git", [True, False])
def test_caches_and_litter_are_not_source_even_where_nothing_ignores_them(tmp_path, in_git):
    source = {"a.py", ".aider.conf.yml", "src/target/mod.rs", "Cargo.toml"}
    litter = (
        "pkg/__pycache__/a.pyc .pytest_cache/v .mypy_cache/x .ruff_cache/x .coverage "
        "src/a.egg-info/PKG-INFO web/node_modules/a/i.js odd-env/pyvenv.cfg odd-env/lib/a.py "
        "target/CACHEDIR.TAG target/debug/a .aider.chat.history.md .aider.input.history "
        ".aider.tags.cache.v4/cache.db"
    )
    project = Repo(tmp_path / "project")
    project.write(dict.fromkeys([*source, *litter.split()], ""))
    if not in_git:
        shutil.rmtree(project.root / ".git")
    assert source_paths(project.root) == source


def test_a_marker_cannot_pass_off_a_tracked_folder_as_an_environment(repo):
    repo.write({"tests/test_a.py": ""})
    repo.commit()
    repo.write({"tests/pyvenv.cfg": "", "tests/conftest.py": ""})
    assert "tests/conftest.py" in source_paths(repo.root)


def test_an_edit_of_the_same_size_and_mtime_is_seen(repo):
    snapshots, file = snapshots_of(repo.root), repo.root / "calc.py"
    for text in ("one", "two", "six"):
        before = file.stat()
        file.write_text(text)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert snapshots.read(snapshots.take(), "calc.py") == text.encode()


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_is_a_change(repo, flag):
    repo.git("update-index", flag, "calc.py", "test_calc.py")
    repo.replace("calc.py", "+", "-")
    (repo.root / "test_calc.py").unlink()
    snapshots = snapshots_of(repo.root)
    changes = snapshots.changes(snapshots.of_commit("HEAD"), snapshots.take())
    assert [change.status for change in changes] == ["modified", "deleted"]


def test_bytes_are_stored_as_they_are_whatever_the_attributes_say(repo):
    repo.git("config", "filter.shout.clean", "tr a-z A-Z")
    repo.write({".gitattributes": "* text=auto filter=shout ident\n"})
    snapshots = snapshots_of(repo.root)
    for content in (b"first\r\n$Id: x $", b"second\r\n$Id: x $"):
        (repo.root / "a.txt").write_bytes(content)
        assert snapshots.read(snapshots.take(), "a.txt") == content


def test_a_nested_repository_is_source_even_with_no_commit(repo):
    Repo(repo.root / "inner").write({"a.py": "", ".gitignore": "*.log\n", "a.log": ""})
    assert source_paths(repo.root) == {*CALC, "inner/a.py", "inner/.gitignore"}


def test_a_second_checkout_inside_the_project_is_not_source(repo):
    repo.git("worktree", "add", "-q", "trees/other")
    assert source_paths(repo.root) == set(CALC)


def test_inherited_git_variables_are_not_followed(repo, tmp_path, monkeypatch):
    other, tree = Repo(tmp_path / "other", {"x": ""}), repo.git("rev-parse", "HEAD^{tree}")
    before = fingerprint(other.root)
    monkeypatch.setenv("GIT_DIR", f"{other.root}/.git")
    monkeypatch.setenv("GIT_INDEX_FILE", f"{other.root}/.git/index")
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", f"{other.root}/.git/objects")
    snapshots = snapshots_of(repo.root)
    assert snapshots.take() == snapshots.of_commit("HEAD") == tree
    assert fingerprint(other.root) == before


def test_nothing_of_the_users_is_written_and_no_hook_runs(repo):
    hook = repo.root / ".git/hooks/post-index-change"
    repo.git("update-index", "--split-index")
    repo.write({str(hook): f"#!/bin/sh\ntouch {repo.root}/hooked\n", "calc.py": "", "new.py": ""})
    hook.chmod(0o755)
    repo.git("config", "core.splitIndex", "true")
    repo.git("config", "core.fsmonitor", str(hook))
    before, snapshots = fingerprint(repo.root), snapshots_of(repo.root)
    assert len(snapshots.changes(snapshots.of_commit("HEAD"), snapshots.take())) == 2
    assert fingerprint(repo.root) == before


def test_odd_files_neither_break_nor_slow_a_snapshot(repo):
    os.mkfifo(repo.root / "fifo")
    (repo.root / "calc.py").unlink()
    os.mkfifo(repo.root / "calc.py")
    (repo.root / "loop").symlink_to("loop")
    (repo.root / "up").symlink_to(".")
    with (repo.root / "huge.bin").open("wb") as file:
        file.truncate(2 << 30)
    names = ["new\nline", "-dash", ":(glob)*", 'qu"ote\t', "é"]
    names += [os.fsdecode(b"latin\xe9")] if sys.platform == "linux" else []
    repo.write(dict.fromkeys(names, "text\n"))
    assert source_paths(repo.root) == {".gitignore", "test_calc.py", "loop", "up", *names}
    snapshots = snapshots_of(repo.root)
    base, now = snapshots.of_commit("HEAD"), snapshots.take()
    for name in names:
        assert snapshots.read(now, name) == b"text\n"
        assert snapshots.added_lines(base, now)[name] == {1}
        assert snapshots.diff(base, now, [name]).count("\n+text\n") == 1
    assert snapshots.size() < 1 << 20
    assert "huge.bin" in snapshots.ignored()


def test_a_tracked_folder_that_became_a_link_is_not_read_through(repo, tmp_path):
    repo.write({"data/a": ""})
    repo.commit()
    (repo.root / "data").symlink_to((repo.root / "data").rename(tmp_path / "elsewhere"))
    assert source_paths(repo.root) == {*CALC, "data"}


def test_a_first_snapshot_is_what_git_itself_would_store(repo, monkeypatch):
    monkeypatch.setattr(packs, "_FILE_BYTES", 100_000)
    sizes = {"a/b/c": 0, "a.b": 15, "a-b/x": 16, "a0": 70_000, "left/to/git": 100_001, "same": 15}
    repo.write({name: "x" * size for name, size in sizes.items()})
    (repo.root / "link").symlink_to("a")
    (repo.root / "a0").chmod(0o755)
    repo.commit()
    snapshots = snapshots_of(repo.root)
    assert snapshots.take() == repo.git("rev-parse", "HEAD^{tree}")
    snapshots.store.git("fsck", "--strict", "--full", snapshots.take())


def edit_after_each_pass(monkeypatch, edit):
    write_tree = Store.write_tree
    monkeypatch.setattr(worktree.time, "sleep", lambda _: None)
    monkeypatch.setattr(Store, "write_tree", lambda *args: (write_tree(*args), edit())[0])


def test_a_snapshot_taken_during_edits_is_read_again_until_it_is_whole(repo, monkeypatch):
    repo.write({"a": "new"})
    steps = [{"b": "new"}, {"c": "new"}]
    edit_after_each_pass(monkeypatch, lambda: steps and repo.write(steps.pop()))
    assert source_paths(repo.root) == {*CALC, "a", "b", "c"}


def test_an_edit_is_seen_though_the_index_was_written_in_a_later_second(repo, monkeypatch):
    snapshots, file = snapshots_of(repo.root), repo.root / "calc.py"
    snapshots.take()
    add = Store.add

    def add_slowly(store, index, *rest):
        add(store, index, *rest)
        file.write_text("two")
        time.sleep(1.1)
        monkeypatch.setattr(Store, "add", add)

    file.write_text("one")
    monkeypatch.setattr(Store, "add", add_slowly)
    assert snapshots.read(snapshots.take(), "calc.py") == b"two"


def test_a_tree_that_never_rests_is_refused_unless_one_file_is_the_cause(repo, monkeypatch):
    busy = ["db.sqlite"]
    edit_after_each_pass(monkeypatch, lambda: repo.write(dict.fromkeys(busy, os.urandom(9).hex())))
    assert "db.sqlite" in source_paths(repo.root)
    busy.append("calc.py")
    with pytest.raises(HoldsupError, match=r"kept changing .*calc\.py, db\.sqlite"):
        snapshots_of(repo.root).take()


def test_processes_may_take_snapshots_at_once(repo):
    code = (
        "import pathlib, holdsup.core.project as p, holdsup.evidence.snapshots as s;"
        "print(s.Snapshots(p.Project.at(pathlib.Path())).take(), end='')"
    )
    command = [sys.executable, "-c", code]
    with ThreadPoolExecutor(4) as pool:
        taken = pool.map(lambda _: subprocess.check_output(command, cwd=repo.root), range(4))
    assert set(taken) == {repo.git("rev-parse", "HEAD^{tree}").encode()}


def test_a_crash_in_the_store_does_not_stop_the_next_snapshot(repo):
    snapshots = snapshots_of(repo.root)
    digest = snapshots.take()
    (snapshots.store.folder / "worktree.index").write_text("torn")
    (snapshots.store.folder / "worktree.index.lock").touch()
    assert snapshots.take() == digest


def test_an_empty_folder_has_a_snapshot(tmp_path):
    assert source_paths(tmp_path) == set()


def test_our_own_state_is_left_out(repo, monkeypatch):
    monkeypatch.setenv("HOLDSUP_HOME", str(repo.root / "state"))
    assert source_paths(repo.root) == source_paths(repo.root) == set(CALC)


def test_a_home_folder_and_the_root_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for folder in (tmp_path, Path("/")):
        with pytest.raises(HoldsupError, match="home folder"):
            Snapshots(Project(folder, tmp_path / "state")).take()
    assert not (tmp_path / "state").exists()


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_BYTES"])
def test_an_oversized_tree_is_refused(repo, monkeypatch, limit):
    monkeypatch.setattr(worktree, limit, 2)
    with pytest.raises(HoldsupError, match=r"too much to snapshot.*\.gitignore"):
        snapshots_of(repo.root).take()
