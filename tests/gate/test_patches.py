import shutil
import subprocess

import pytest

from holdsup.gate.patches import read_patch
from holdsup.gate.patches.hunks import apply_hunks
from holdsup.gate.patches.names import paths_of
from holdsup.gate.refusal import Refusal
from support.patches import applied, git_bytes, picture, taken_back
from support.repos import needs

HEAD = "--- a/f\n+++ b/f\n"
EDIT = HEAD + "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"


def patched(content, patch):
    ((section,),) = read_patch(patch).steps
    return apply_hunks(content.encode(), section.hunks)[0].decode()


def creation(path):
    return f"--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+new\n"


@pytest.mark.parametrize(
    ("content", "patch", "result"),
    [
        ("a\nb\nc\n", EDIT.rstrip(), "a\nB\nc\n"),
        ("a\nb\nc\n", EDIT.replace("\n", "\r\n"), "a\nB\nc\n"),
        ("a\nb\nc\n", EDIT.replace("\n", "\r\n").encode("utf-16"), "a\nB\nc\n"),
        ("a\nb\nc\n", "\ufeff" + EDIT, "a\nB\nc\n"),
        ("a\r\nb\r\nc\r\n", EDIT, "a\r\nB\r\nc\r\n"),
        ("a\r\nb\r\nc\r\n", EDIT.replace("\n", "\r\n"), "a\r\nB\r\nc\r\n"),
        ("x\ny\na\nb\nc\n", EDIT, "x\ny\na\nB\nc\n"),
        ("a\n\nb\n", HEAD + "@@ -1,3 +1,3 @@\n a\n\n-b\n+B\n", "a\n\nB\n"),
        ("a\n\nb\n", f"```diff\n{HEAD}@@ -1,2 +1,2 @@\n-a\n+A\n```\n- done", "A\n\nb\n"),
        ("a\nb\n", HEAD + "@@ -1,0 +2 @@\n+mid\n", "a\nmid\nb\n"),
        ("a", HEAD + "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n", "a\n"),
    ],
)
def test_a_patch_survives_its_way_here(content, patch, result):
    assert patched(content, patch) == result


@pytest.mark.parametrize(
    ("content", "patch", "words"),
    [
        ("a\nx\nc\n", EDIT, "stale: hunk 1 of f (@@ -1,3 +1,3 @@) does not match"),
        ("x\na\nb\nc\na\nb\nc\n", EDIT, "fits in 2 other places"),
        ("a\nb\nc\n", EDIT + "@@ -9 +9 @@\n-y\n+z\n", "hunk 2 of f"),
        ("a\nb\nc\n", EDIT + "+more\n", "hunk 1 of f (@@ -1,3 +1,3 @@) has more lines"),
        ("a\nb\nc\n", EDIT + " d\n\n-e\n", "has more lines"),
        ("a\nb\nc\n", HEAD + "@@ -1,3 +1,4 @@\n a\n+b\n+c\n", "has fewer lines"),
        ("a\nb\nc\n", HEAD + "@@ -1,3 +1,3 @@\n a\n", "does not match"),
        ("a\n", HEAD + "@@ ... @@\n-a\n+b\n", "has no line numbers"),
        ("a\n", "@@ -1 +1 @@\n-a\n+b\n", "has no file header"),
        ("a\n", HEAD, "no hunk follows"),
        ("a\n", EDIT + "diff --git a/g b/g\nindex 12..34 100644\n", "no change follows"),
        ("a\n", "diff --git a/g b/g\nBinary files a/g and b/g differ\n", "git diff --binary"),
        (
            "a\n",
            "diff --git a/g b/g\nnew file mode 100644\nindex 0000..1234\n",
            "no change follows",
        ),
        ("a\n", "Only in new: g\n" + EDIT, "diff -ruN"),
        ("a\n", "diff --cc f\n" + EDIT, "part of a merge"),
        ("a", HEAD + "@@ -1,0 +2 @@\n+b\n", "would join two lines"),
        ("a\nb\n", HEAD + "@@ -1 +1,2 @@\n a\n+b\n", "does not match"),
    ],
)
def test_a_malformed_or_stale_patch_is_refused_by_its_hunk(content, patch, words):
    with pytest.raises(Refusal) as refusal:
        patched(content, patch)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "folder", "path"),
    [
        ("f", "f", "", "f"),
        ("f.orig\t2024-05-06 07:08:09", "f\t2024-05-06 07:08:10", "", "f"),
        ("f", "f.new", "", "f"),
        ("old/src/f", "new/src/f", "", "src/f"),
        ("src/f", "src/f", "", "src/f"),
        ("../old/src/f", "./src/f", "", "src/f"),
        ("a/f", "b/f", "src/", "src/f"),
    ],
)
def test_a_plain_diff_finds_its_file(old, new, folder, path):
    ((section,),) = read_patch(f"--- {old}\n+++ {new}\n@@ -1 +1 @@\n-a\n+b\n").steps
    assert paths_of(section, {b"f", b"src/f"}, folder.encode()) == (path.encode(),) * 2


@pytest.mark.parametrize(
    "patch",
    [
        *map(
            creation, ["b/../x", "../x", "/srv/x", "b//srv/x", "b/src/../../x", r'"b/\056\056/x"']
        ),
        *map(creation, ["b/.git/hooks/x", "b/src/.GIT/x", "b/.git", "b/.g\u200cit/x", "b/git~1/x"]),
        "diff --git a/f b/g\nrename from f\nrename to ../g\n",
        "diff --git a/f b/g\ncopy from .git/config\ncopy to g\n",
    ],
)
def test_a_path_outside_the_tree_or_inside_git_is_unsafe(patch):
    ((section,),) = read_patch(patch).steps
    with pytest.raises(Refusal, match="unsafe"):
        paths_of(section, {b"f"}, b"")


NEW_LINK = (
    "diff --git a/door b/door\nnew file mode 120000\n--- /dev/null\n+++ b/door\n"
    "@@ -0,0 +1 @@\n+../outside\n\\ No newline at end of file\n"
)


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        (creation("b/link/x"), "passes through the link link"),
        (creation("b/ignored-link/x"), "passes through the link ignored-link"),
        (NEW_LINK + creation("b/door/x"), "passes through the link door"),
        (creation("b/door/x") + NEW_LINK, "passes through the link door"),
        ("--- a/link\n+++ b/link\n@@ -1 +1 @@\n-a\n+b\n", "would write through it"),
        (creation("b/ignored-file"), "would overwrite ignored-file"),
        (creation("b/calc.py"), "already"),
        (creation("b/calc.py/x"), "both a file and a folder"),
        ("--- a/calc.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-def add(a, b):\n", "holds more"),
        (NEW_LINK.replace("120000", "160000"), "submodule"),
    ],
)
def test_what_is_in_the_way_is_refused_and_left_alone(repo, tmp_path, patch, words):
    (tmp_path / "outside").mkdir()
    repo.write({".gitignore": "ignored-*\n", "ignored-file": "mine\n"})
    for name in ("link", "ignored-link"):
        (repo.root / name).symlink_to(tmp_path / "outside")
    before = picture(tmp_path, with_git=True)
    with pytest.raises(Refusal, match=words):
        applied(repo.root, patch)
    assert picture(tmp_path, with_git=True) == before


@pytest.mark.parametrize(
    "hunk", ["@@ -1,0 +2 @@\n+x\n", "@@ -1,2 +1 @@\n a\n-b\n", "@@ -1,2 +1,3 @@\n a\n+x\n b\n"]
)
def test_a_patch_that_would_fit_again_is_not_applied_twice(repo, hunk):
    repo.write({"f": "a\nb\nother\na\nb\n"})
    applied(repo.root, HEAD + hunk)
    with pytest.raises(Refusal, match="already applied"):
        applied(repo.root, HEAD + hunk)


def test_a_patch_cannot_write_our_state(repo, monkeypatch):
    monkeypatch.setenv("HOLDSUP_HOME", str(repo.root / "state"))
    with pytest.raises(Refusal, match="own state"):
        applied(repo.root, creation("b/state/x"))


@needs("diff")
def test_a_recursive_plain_diff_adds_edits_and_deletes(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "NST+3:30")
    new = shutil.copytree(repo.root, tmp_path / "new")
    (new / "test_calc.py").rename(new / "two words é.py")
    (new / "calc.py").write_text("x = 1")
    diff = subprocess.run(["diff", "-ruN", "project", "new"], cwd=tmp_path, capture_output=True)
    applied(repo.root, diff.stdout)
    assert picture(repo.root) == picture(new)


@pytest.mark.parametrize("options", [(), ("--attach",), ("--no-stat",), ("--cover-letter",)])
def test_a_series_of_mails_is_applied_in_order(repo, options):
    repo.git("mv", "calc.py", "sums.py")
    repo.commit("Rename the módule")
    repo.replace("sums.py", "a + b", "b + a")
    repo.commit("Swap\n\nAll tests pass.")
    wanted, mails = picture(repo.root), git_bytes(repo, "format-patch", "--stdout", "-2", *options)
    repo.git("reset", "-q", "--hard", "HEAD~2")
    applied(repo.root, mails)
    assert picture(repo.root) == wanted
    assert read_patch(mails).message == "Rename the módule\n\nSwap\n\nAll tests pass."


def test_a_diff_quoted_in_a_commits_message_is_not_applied(repo):
    repo.write({"real": "yes\n"})
    repo.commit(f"Add one file\n\nNot like this:\n\n{creation('b/quoted')}")
    mail = git_bytes(repo, "format-patch", "--stdout", "-1")
    repo.git("reset", "-q", "--hard", "HEAD^")
    assert applied(repo.root, mail).paths == ["real"]


def test_a_binary_patch_for_other_bytes_is_stale(repo):
    repo.write({"logo": "\0one"})
    repo.commit()
    repo.write({"logo": "\0two"})
    patch = taken_back(repo)
    repo.write({"logo": "\0three"})
    with pytest.raises(Refusal, match="binary hunk of logo"):
        applied(repo.root, patch)
