"""What git's own files say of a repository's worktrees, in each of its layouts."""

import os
import shutil

from holdsup.core.project import Project
from holdsup.core.worktrees import Repository, branch_of, main_checkout, remember, worktrees_of
from support.repos import CALC, Repo


def repository(root):
    return Repository.of(Project.at(root))


def test_every_worktree_knows_the_others_and_their_branches(repo):
    sibling = repo.worktree("../x y", "-b", "fix/größe")
    nested = repo.worktree(".claude/worktrees/feat", "--detach")
    roots = [repo.root, nested.root, sibling.root]
    assert [worktrees_of(root) for root in roots] == [roots] * 3
    assert list(map(branch_of, roots)) == ["main", None, "fix/größe"]
    assert {repository(root) for root in roots} == {repository(repo.root)}


def test_relative_paths_and_windows_line_ends_are_followed(repo):
    linked = repo.worktree("../x")
    own = repo.root / ".git/worktrees/x"
    (linked.root / ".git").write_text(f"gitdir: {os.path.relpath(own, linked.root)}\r\n")
    (own / "gitdir").write_text(os.path.relpath(linked.root / ".git", own) + "\n")
    assert linked.git("branch", "--show-current") == branch_of(linked.root) == "x"
    assert worktrees_of(repo.root) == worktrees_of(linked.root) == [repo.root, linked.root]


def test_a_bare_repository_has_no_main_checkout_and_is_named_after_its_folder(repo, tmp_path):
    for place in ("a/shop.git", "b/shop/.bare", "c/shop/.git"):
        repo.git("clone", "-q", "--bare", ".", tmp_path / place)
        roots = [(tmp_path / place).with_name(name) for name in ("one", "two")]
        for root in roots:
            repo.git("-C", tmp_path / place, "worktree", "add", "-q", root)
        assert (worktrees_of(roots[0]), main_checkout(roots[0])) == (roots, None)
        assert {repository(root).name for root in roots} == {"shop"}


def test_a_submodule_is_a_repository_of_its_own(repo, tmp_path):
    library = Repo(tmp_path / "library", CALC)
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    repo.git("-C", "lib", "worktree", "add", "-q", tmp_path / "x")
    both = [repo.root / "lib", tmp_path / "x"]
    assert worktrees_of(both[0]) == worktrees_of(both[1]) == both
    assert (repository(both[1]).name, worktrees_of(repo.root)) == ("lib", [repo.root])


def test_a_main_checkout_with_a_separate_git_folder_is_known_once_it_was_used(repo, tmp_path):
    repo.git("init", "-q", f"--separate-git-dir={tmp_path / 'store'}")
    linked = repo.worktree("../x")
    assert worktrees_of(repo.root) == [repo.root, linked.root]
    assert repository(linked.root).main is None
    remember(Project.at(repo.root))
    assert repository(linked.root) == repository(repo.root)


def test_deleted_moved_and_pruned_worktrees(repo, tmp_path):
    shutil.rmtree(repo.worktree("../deleted").root)
    moved = repo.worktree("../old").root.rename(tmp_path / "moved")
    assert worktrees_of(repo.root) == [repo.root]
    assert (worktrees_of(moved), branch_of(moved)) == ([repo.root, moved], "old")
    repo.git("worktree", "prune")
    assert (worktrees_of(moved), branch_of(moved)) == ([moved], None)


def test_a_git_file_that_leads_nowhere_is_no_repository(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    for content in (b"", b"gitdir: loop", b"gitdir: \0\xff", b"gitdir: " + b"a" * 5000):
        (tmp_path / ".git").write_bytes(content)
        assert (worktrees_of(tmp_path), branch_of(tmp_path)) == ([tmp_path], None)


def test_an_empty_git_folder_that_a_sandbox_left_marks_no_project(tmp_path):
    for name in (".git", "shop"):
        (tmp_path / name).mkdir()
    assert Project.at(tmp_path / "shop").root == tmp_path / "shop"
    Repo(tmp_path)
    assert Project.at(tmp_path / "shop").root == tmp_path
