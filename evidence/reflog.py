"""Pulls and checkouts, which change the files without being anyone's edits."""

import re
from pathlib import Path

from .git import git

_ARRIVAL = re.compile(r"checkout|pull|merge|rebase")
_OWN_WORK = re.compile(r"commit|cherry-pick|revert|am\b")


def reflog_path(root: Path) -> Path | None:
    found = git(root, "rev-parse", "--git-path", "logs/HEAD")
    return root / found if found else None


def reflog_size(path: Path | None) -> int:
    return path.stat().st_size if path and path.is_file() else 0


def arrivals_since(root: Path, path: Path | None, offset: int) -> list[tuple[str, str]]:
    """The commits that HEAD went from and to, unless the move brought in work done meanwhile."""
    if path is None or reflog_size(path) <= offset:
        return []
    with path.open("rb") as file:
        file.seek(offset)
        entries = re.findall(r"(?m)^(\w+) (\w+) .*\t(.*)", file.read().decode(errors="replace"))
    own = [new for _, new, action in entries if _OWN_WORK.match(action)]

    def holds(commit: str, work: str) -> bool:
        return git(root, "merge-base", "--is-ancestor", work, commit) is not None

    def moves_own_work(old: str, new: str) -> bool:
        return any(holds(old, work) != holds(new, work) for work in own)

    moves: list[tuple[str, str]] = []
    rebase_start = None
    for old, new, action in entries:
        # A rebase passes through states that nobody sees; only its two ends count.
        if "(start)" in action:
            rebase_start = old
        elif "(finish)" in action and rebase_start:
            moves.append((rebase_start, new))
            rebase_start = None
        elif _ARRIVAL.match(action) and not rebase_start and not moves_own_work(old, new):
            moves.append((old, new))
    return [(old, new) for old, new in moves if old.strip("0") and old != new]
