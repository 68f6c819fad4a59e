import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.records import FileChange
from support.copies import snapshots_of

LINES = "".join(f"line {number}\n" for number in range(1, 11))


@pytest.fixture
def snapshots(tmp_path):
    return snapshots_of(tmp_path)


@pytest.fixture
def state(tmp_path, snapshots):
    """Make the folder hold exactly these files, and take a snapshot. `*` marks an executable."""

    def take(files):
        for file in tmp_path.iterdir():
            file.unlink()
        for name, text in files.items():
            file = tmp_path / name.rstrip("*")
            file.write_text(text)
            file.chmod(0o755 if name.endswith("*") else 0o644)
        return snapshots.take()

    return take


def test_changes_name_each_file_with_its_lines(snapshots, state):
    old = state({"edited": "a\nb\n", "gone": "x\n", "from": LINES, "binary": "\0a"})
    new = state({"edited": "a\nc\nd\n", "new": "y\n", "to": LINES + "end\n", "binary": "\0b"})
    assert snapshots.changes(old, new) == [
        FileChange("binary", "modified"),
        FileChange("edited", "modified", 2, 1),
        FileChange("gone", "deleted", 0, 1),
        FileChange("new", "added", 1, 0),
        FileChange("to", "renamed", 1, 0, "from"),
    ]
    assert snapshots.added_lines(old, new) == {"edited": {2, 3}, "new": {1}, "to": {11}}
    assert (snapshots.changes(new, new), snapshots.added_lines(new, new)) == ([], {})


def test_added_lines_are_not_misled_by_patches_modes_or_links(snapshots, state, tmp_path):
    old = state({"a": "x\n", "b": "x\n", "z": "x\n"})
    state({"a*": "x\n", "c.patch": "diff --git a/z b/z\n@@ -1 +7,2 @@\n", "z": "x\ny\n"})
    (tmp_path / "b").symlink_to("a")
    assert snapshots.added_lines(old, snapshots.take()) == {"b": {1}, "c.patch": {1, 2}, "z": {2}}


def test_a_diff_can_be_narrowed_and_no_attribute_hides_it(snapshots, state):
    old = state({"a": "old\n", "b": "old\n", ".gitattributes": "* -diff\n"})
    new = state({"a": "new\n", "b": "new\n", ".gitattributes": "* -diff\n"})
    assert snapshots.diff(old, new).count("-old\n+new\n") == 2
    narrowed = snapshots.diff(old, new, [*(f"{n:0200}" for n in range(1000)), "b"])
    assert narrowed.startswith("diff --git a/b b/b\n")
    assert narrowed.count("diff --git") == 1


@pytest.mark.parametrize("path", ["missing", "", ".", "../a", "/a", "a/b", "a\0"])
def test_reading_what_is_not_a_file_gives_none(snapshots, state, path):
    assert snapshots.read(state({"a": ""}), path) is None


def test_an_overlay_restores_removes_and_writes(snapshots, state):
    base = state({"test": "strict", "deleted": "back", "code": "old", "run*": "old"})
    now = state({"test": "lax", "added": "", "code": "new", "run*": "new"})
    result = snapshots.overlay(
        now, base, ["test", "deleted", "added", "never"], {"run": b"mixed", "extra": b""}
    )
    expected = {"test": "strict", "deleted": "back", "code": "new", "run*": "mixed", "extra": ""}
    assert result == state(expected)


@pytest.mark.parametrize("path", ["../out", "/abs", ".git/config"])
def test_an_overlay_stays_in_the_project(snapshots, state, path):
    with pytest.raises(HoldsupError, match="not a path in the project"):
        snapshots.overlay(state({}), state({}), [], {path: b""})


def test_carrying_moves_only_the_later_edits_into_the_base(snapshots, state):
    by_agent = LINES.replace("line 1\n", "agent\n")
    base = state({"both": LINES, "clash": "base\n", "theirs": "base\n", "gone": "", "bin": "\0a"})
    old = state(
        {"both": by_agent, "clash": "agent\n", "theirs": "agent\n", "gone": "", "bin": "\0b"}
    )
    by_user = {"clash": "user\n", "new": "", "bin": "\0c"}
    new = state({"both*": by_agent + "user\n", "theirs": "agent\n", **by_user})
    expected = {"both*": LINES + "user\n", "theirs": "base\n", **by_user}
    assert snapshots.carry(base, old, new) == state(expected)
    assert snapshots.carry(base, old, old) == base


@pytest.mark.parametrize("digest", ["--output=x", "", "f" * 40])
def test_a_bad_digest_is_an_error_and_not_an_absent_file(snapshots, state, digest):
    good = state({"a": ""})
    for question in (
        lambda: snapshots.read(digest, "a"),
        lambda: snapshots.changes(good, digest),
        lambda: snapshots.paths(digest),
    ):
        with pytest.raises(HoldsupError):
            question()
