import os
import shutil
import subprocess

import pytest

from holdsup.core.errors import HoldsupError
from support.copies import fingerprint, snapshots_of
from support.repos import Repo

FILES = {"a.txt": "one $Id$\ntwo\n", "in/b.txt": "three\n", "out/c.txt": "four\n"}
LOCAL = ("-c", "protocol.file.allow=always")


def cloned(origin, *options):
    origin.git("clone", "-q", *options, f"file://{origin.root}", "../clone")
    return Repo(origin.root.parent / "clone")


def with_attributes(text):
    def arrange(origin):
        origin.write({".gitattributes": text})
        origin.commit()
        settings = ("filter.big.smudge=tr a-z A-Z", "filter.big.clean=tr A-Z a-z")
        return cloned(origin, *(f"--config={setting}" for setting in settings))

    return arrange


def autocrlf(origin):
    return cloned(origin, "--config=core.autocrlf=true")


def line_ends_that_git_would_not_write(origin):
    origin.write({".gitattributes": "* text=auto eol=lf\n", "in/b.txt": "three\r\n"})
    origin.commit()
    return origin


def modes_ignored(origin):
    origin.git("config", "core.fileMode", "false")
    (origin.root / "in/b.txt").chmod(0o755)
    return origin


def sparse(origin):
    origin.git("sparse-checkout", "set", "--sparse-index", "in")
    return origin


def worktree(origin):
    origin.git("worktree", "add", "-q", "../linked")
    origin.root = origin.root.parent / "linked"
    return origin


def shallow(origin):
    origin.commit()
    return cloned(origin, "--depth=1")


def submodule(origin):
    library = Repo(origin.root.parent / "library", {"lib.txt": "old\n"})
    origin.git(*LOCAL, "submodule", "add", "-q", str(library.root), "deps/lib")
    origin.commit()
    return origin


def uninitialised_submodule(origin):
    return cloned(submodule(origin))


def sha256(origin):
    shutil.rmtree(origin.root / ".git")
    origin.git("init", "-q", "--object-format=sha256")
    origin.commit()
    return origin


CHECKOUTS = {
    "plain": lambda origin: origin,
    "eol": with_attributes("*.txt text eol=crlf\n"),
    "filter": with_attributes("*.txt filter=big\n"),
    "ident": with_attributes("*.txt ident\n"),
} | {
    arrange.__name__: arrange
    for arrange in (
        autocrlf,
        line_ends_that_git_would_not_write,
        modes_ignored,
        sparse,
        worktree,
        shallow,
        submodule,
        uninitialised_submodule,
        sha256,
    )
}


@pytest.fixture
def origin(tmp_path):
    return Repo(tmp_path / "origin", FILES)


@pytest.mark.parametrize("kind", CHECKOUTS)
def test_a_commit_has_the_digest_of_its_clean_checkout_also_after_edits(origin, kind):
    repo = CHECKOUTS[kind](origin)
    os.utime(repo.root / "in/b.txt", (1, 1))  # touched, but not changed
    snapshots = snapshots_of(repo.root)
    clean = snapshots.take()
    assert snapshots.of_commit("HEAD") == clean
    repo.write({"a.txt": "edited\n", "new.txt": ""})
    before = fingerprint(repo.root.parent)
    assert snapshots.of_commit("HEAD") == clean != snapshots.take()
    assert fingerprint(repo.root.parent) == before
    repo.commit()
    assert snapshots.of_commit("HEAD~") == clean


def test_an_edit_that_was_undone_since_the_last_snapshot_is_not_taken_for_the_commit(origin):
    snapshots = snapshots_of(origin.root)
    clean = snapshots.take()
    origin.write({"a.txt": "edited\n"})
    snapshots.take()
    origin.git("restore", "a.txt")
    assert snapshots.of_commit("HEAD") == clean


def test_a_commits_own_attributes_decide_how_it_is_checked_out(origin):
    snapshots = snapshots_of(origin.root)
    clean = snapshots.take()
    origin.write({".gitattributes": "*.txt text eol=crlf\n", "a.txt": "edited\r\n"})
    assert snapshots.of_commit("HEAD") == clean


def test_edits_and_new_commits_in_a_submodule_are_changes(origin):
    repo = submodule(origin)
    snapshots, library = snapshots_of(repo.root), Repo(repo.root / "deps/lib")
    for step in (lambda: library.write({"lib.txt": "new\n"}), library.commit):
        step()
        [change] = snapshots.changes(snapshots.of_commit("HEAD"), snapshots.take())
        assert (change.path, change.status) == ("deps/lib/lib.txt", "modified")


def test_a_file_and_a_folder_may_trade_places(origin):
    snapshots = snapshots_of(origin.root)
    clean = snapshots.take()
    shutil.rmtree(origin.root / "in")
    (origin.root / "a.txt").unlink()
    origin.write({"in": "", "a.txt/inner": ""})
    assert snapshots.of_commit("HEAD") == clean


def test_a_partial_clone_is_not_made_to_fetch(origin):
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.write({"a.txt": "newer\n"})
    origin.commit()
    repo = cloned(origin, "--filter=blob:none")
    before = fingerprint(repo.root)
    with pytest.raises(HoldsupError, match="partial clone"):
        snapshots_of(repo.root).of_commit("HEAD~")
    assert fingerprint(repo.root) == before


@pytest.mark.parametrize("name", ["nowhere", "--all", "0" * 40, ""])
def test_an_unknown_commit_is_named(origin, name):
    with pytest.raises(HoldsupError, match="is not a commit"):
        snapshots_of(origin.root).of_commit(name)


@pytest.mark.parametrize("kind", ["plain", "autocrlf", "submodule"])
def test_the_staged_files_have_the_digest_that_their_commit_will_have(origin, kind):
    repo = CHECKOUTS[kind](origin)
    repo.write({"a.txt": "staged\n", "new.txt": "staged\n", "intended.txt": "later\n"})
    repo.git("add", "a.txt", "new.txt")
    repo.git("add", "--intent-to-add", "intended.txt")
    repo.write({"a.txt": "not staged\n"})
    snapshots, before = snapshots_of(repo.root), fingerprint(repo.root)
    staged = snapshots.of_index()
    assert fingerprint(repo.root) == before
    kept = shutil.copy2(repo.root / ".git/index", repo.root.parent / "index")
    repo.git("commit", "-qm", "Staged")
    assert snapshots.of_commit("HEAD") == staged != snapshots.take()
    repo.git("add", "--all")
    assert snapshots.of_index(kept) == staged != snapshots.of_index()


def test_an_index_with_a_conflict_is_refused(origin):
    blob = origin.git("rev-parse", "HEAD:a.txt")
    row = f"100644 {blob} 2\tclash.txt\n".encode()
    subprocess.run(["git", "update-index", "--index-info"], cwd=origin.root, input=row, check=True)
    with pytest.raises(HoldsupError, match=r"clash\.txt has a conflict"):
        snapshots_of(origin.root).of_index()


@pytest.mark.parametrize("way", ["setting", "attribute", "none"])
def test_a_tree_that_is_stored_already_still_follows_later_conversions(repo, way):
    snapshots = snapshots_of(repo.root)
    assert snapshots.take() == repo.git("rev-parse", "HEAD^{tree}")
    if way == "setting":
        repo.git("config", "core.autocrlf", "true")
    elif way == "attribute":
        repo.write({".git/info/attributes": "* text eol=crlf\n"})
    (repo.root / "calc.py").unlink()
    repo.git("checkout", "calc.py")
    repo.write({"new.txt": ""})
    now = snapshots.take()
    assert [each.path for each in snapshots.changes(snapshots.of_commit("HEAD"), now)] == [
        "new.txt"
    ]
