"""A repository's worktrees and their branches, read from git's own files without starting git."""

from contextlib import suppress
from pathlib import Path


def git_folder(root: Path) -> Path | None:
    """The one that holds this worktree's HEAD."""
    mark = root / ".git"
    if mark.is_dir():
        return mark
    named = _line_in(mark)
    if not named.startswith("gitdir: "):
        return None
    return (root / named.removeprefix("gitdir: ")).resolve()


def shared_git_folder(root: Path) -> Path | None:
    """The one that all worktrees of the repository have in common."""
    own = git_folder(root)
    return own and (own / _line_in(own / "commondir")).resolve()


def branch_of(root: Path) -> str | None:
    """None where HEAD is detached, or there is no repository."""
    own = git_folder(root)
    head = _line_in(own / "HEAD") if own else ""
    return head.removeprefix("ref: refs/heads/") if head.startswith("ref: refs/heads/") else None


def worktrees_of(root: Path) -> list[Path]:
    """Those that exist, with the main checkout first. A folder without git is its own only one."""
    shared = shared_git_folder(root)
    if shared is None:
        return [root]
    marks = [shared] if shared.name == ".git" else []
    for link in sorted(shared.glob("worktrees/*/gitdir")):
        marks.append((link.parent / _line_in(link)).resolve())
    found = [mark.parent for mark in marks if mark.name == ".git" and mark.exists()]
    return found if root in found else [root, *found]


def _line_in(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="surrogateescape").rstrip("\r\n")
    return ""
