"""Pulls and checkouts, which change the files without being anyone's edits."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .git import git

_ARRIVAL = re.compile(r"checkout|pull|merge|rebase")
_OWN_WORK = re.compile(r"commit|cherry-pick|revert|am\b")


class _Entry(NamedTuple):
    old: str
    new: str
    action: str  # in git's words, as in "rebase (start): checkout main"


def reflog_path(root: Path) -> Path | None:
    found = git(root, "rev-parse", "--git-path", "logs/HEAD")
    return root / found if found else None


def reflog_size(path: Path | None) -> int:
    return path.stat().st_size if path and path.is_file() else 0


def arrivals_since(root: Path, path: Path | None, offset: int) -> list[tuple[str, str]]:
    """The commits that HEAD went from and to, unless the move brought in work done meanwhile."""
    if path is None or reflog_size(path) <= offset:
        return []
    moves = _arrivals(root, _entries(path, offset))
    return [(old, new) for old, new in moves if old.strip("0") and old != new]


def _entries(path: Path, offset: int) -> list[_Entry]:
    with path.open("rb") as file:
        file.seek(offset)
        text = file.read().decode(errors="replace")
    return [_Entry(*fields) for fields in re.findall(r"(?m)^(\w+) (\w+) .*\t(.*)", text)]


def _arrivals(root: Path, entries: list[_Entry]) -> Iterator[tuple[str, str]]:
    own_work = [entry.new for entry in entries if _OWN_WORK.match(entry.action)]
    rebase_start = None
    for old, new, action in entries:
        # A rebase passes through states that nobody sees; only its two ends count.
        if "(start)" in action:
            rebase_start = old
        elif rebase_start:
            if "(finish)" in action:
                yield rebase_start, new
                rebase_start = None
        elif _ARRIVAL.match(action) and not _moves_any(root, own_work, old, new):
            yield old, new


def _moves_any(root: Path, commits: list[str], old: str, new: str) -> bool:
    """Whether going from `old` to `new` gains or loses one of these commits."""
    return any(_holds(root, old, commit) != _holds(root, new, commit) for commit in commits)


def _holds(root: Path, tip: str, commit: str) -> bool:
    return git(root, "merge-base", "--is-ancestor", commit, tip) is not None
