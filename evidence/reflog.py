"""What git did to a worktree during a turn: commits, and moves that are nobody's edits."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from ..core.worktrees import git_folder, shared_git_folder
from .git import git

_ENTRY = re.compile(r"(?m)^(\w+) (\w+) [^\t\n]* (\d+) [-+]\d+\t(.*)")
_OWN_WORK = re.compile(r"commit|cherry-pick|revert|am\b")
_IN_A_REBASE = re.compile(r"(?:rebase|pull)[^:]*\((\w+)\)")


@dataclass(frozen=True)
class Mark:
    """Where git stood when a turn began, beside the size of HEAD's log."""

    time: int = 0
    recent: tuple[str, ...] = ()  # commits that their time does not show to be older
    stashes: tuple[str, ...] = ()  # the newest last
    merging: str | None = None  # the other side of a merge that is not committed


class Kind(Enum):
    COMMIT = auto()
    AMEND = auto()
    MERGE_BY_HAND = auto()  # the commit of a merge that stopped, as for a conflict
    MERGE = auto()  # or a pull
    CHECKOUT = auto()
    RESET = auto()  # a stash is logged as one too
    REBASE = auto()  # from its start to its end, since nobody sees the states between


class Step(NamedTuple):
    kind: Kind
    old: str | None  # None before the first commit
    new: str
    action: str = ""  # in git's words, as in "checkout: moving from work to main"
    onto: str | None = None  # of a rebase that starts in this turn
    by_hand: tuple[tuple[str, str], ...] = ()  # a rebase's commits that it did not make by itself


def reflog_path(root: Path) -> Path | None:
    folder = git_folder(root)
    return folder and folder / "logs" / "HEAD"


def reflog_size(path: Path | None) -> int:
    return path.stat().st_size if path and path.is_file() else 0


def mark_now(root: Path) -> Mark:
    now = int(time.time())
    if git_folder(root) is None:
        return Mark(now)
    recent = git(root, "rev-list", "--branches", f"--max-age={now}", "--max-count=200") or ""
    return Mark(now, tuple(recent.split()), stashes(root), merge_under_way(root))


def stashes(root: Path) -> tuple[str, ...]:
    shared = shared_git_folder(root)
    return tuple(new for _, new, _ in _entries(shared and shared / "logs" / "refs" / "stash"))


def merge_under_way(root: Path) -> str | None:
    if folder := git_folder(root):
        with suppress(OSError, IndexError):
            return (folder / "MERGE_HEAD").read_text(errors="replace").split()[0]
    return None


def may_have_squashed(root: Path, since: Mark) -> bool:
    """`git merge --squash` logs nothing, but it writes this file."""
    if folder := git_folder(root):
        with suppress(OSError):
            return (folder / "ORIG_HEAD").stat().st_mtime >= since.time - 1
    return False


def steps_since(root: Path, offset: int) -> Iterator[Step]:
    rebase: Step | None = None
    for old, new, action in _entries(reflog_path(root), offset):
        stage = found[1] if (found := _IN_A_REBASE.match(action)) else None
        if stage and rebase is None:
            rebase = Step(Kind.REBASE, old, new, action, new if stage == "start" else None)
        if rebase:
            by_hand = [(old, new)] if stage in (None, "continue") else []
            rebase = rebase._replace(new=new, by_hand=(*rebase.by_hand, *by_hand))
            if stage in ("finish", "abort"):
                yield rebase if stage == "finish" else rebase._replace(by_hand=())
                rebase = None
        elif kind := _kind_of(action):
            yield Step(kind, old if old.strip("0") else None, new, action)
    if rebase:
        yield rebase


def made_elsewhere(root: Path, step: Step, since: Mark) -> list[str]:
    """The commits that a move brings in, and that another worktree made in this turn.

    That worktree may be gone by now, and its log with it. So a commit counts if it is of this
    turn and came from no remote. Newest first.
    """
    span = ("--no-merges", f"--max-age={since.time}", step.onto or step.new, f"^{step.old}")
    listed = git(root, "log", "--no-show-signature", "--format=%H %at", *span) if since.time else ""
    rows = (line.split() for line in (listed or "").splitlines())
    fresh = [id for id, written in rows if int(written) >= since.time and id not in since.recent]
    shared = shared_git_folder(root)
    if not (fresh and shared):
        return []
    own: set[str] = set()
    if not re.match(r"pull|.*FETCH_HEAD", step.action):
        own.update((git(root, "rev-list", *span, "--not", "--remotes") or "").split())
    own |= _committed_in([*_head_logs(shared), *_branch_logs(shared, since).values()])
    rebased = {new for _, new, action in _entries(reflog_path(root)) if "(pick)" in action}
    return [id for id in fresh if id in own and id not in rebased]


def worked_on_in_removed_worktrees(root: Path, since: Mark) -> list[str]:
    """The branches with a commit of this turn that the log of no worktree has."""
    shared = shared_git_folder(root)
    logs = _branch_logs(shared, since) if shared and since.time else {}
    if not (shared and logs):
        return []
    accounted_for = _committed_in(_head_logs(shared)) | set(since.recent)
    return [name for name, log in logs.items() if _committed_in([log], since.time) - accounted_for]


def holds(root: Path, tip: str, commit: str) -> bool:
    return tip == commit or git(root, "merge-base", "--is-ancestor", commit, tip) is not None


def paths_between(root: Path, old: str | None, new: str) -> set[str]:
    """Without `old`: what the commit changes, or where a merge differs from all of its parents."""
    ends = (old, new) if old else ("--root", "-c", new)
    listed = git(root, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", *ends)
    return set(filter(None, (listed or "").split("\0")))


def _head_logs(shared: Path) -> list[Path]:
    return [shared / "logs" / "HEAD", *shared.glob("worktrees/*/logs/HEAD")]


def _branch_logs(shared: Path, since: Mark) -> dict[str, Path]:
    """Those that were written in this turn. The time of a file may lag a little."""
    folder = shared / "logs" / "refs" / "heads"
    found: dict[str, Path] = {}
    for path in folder.rglob("*"):
        with suppress(OSError):
            if path.is_file() and path.stat().st_mtime >= since.time - 1:
                found[path.relative_to(folder).as_posix()] = path
    return found


def _committed_in(logs: Iterable[Path], since: int = 0) -> set[str]:
    entries = (entry for log in logs for entry in _entries(log, since=since))
    return {new for _, new, action in entries if _OWN_WORK.match(action)}


def _entries(path: Path | None, offset: int = 0, since: int = 0) -> list[tuple[str, str, str]]:
    if path is None or reflog_size(path) <= offset:
        return []
    with path.open("rb") as file:
        file.seek(offset)
        found = _ENTRY.findall(file.read().decode(errors="replace"))
    return [(old, new, action) for old, new, when, action in found if int(when) >= since]


def _kind_of(action: str) -> Kind | None:
    openings = {
        "commit (amend)": Kind.AMEND,
        "commit (merge)": Kind.MERGE_BY_HAND,
        "checkout": Kind.CHECKOUT,
        "reset": Kind.RESET,
        "merge": Kind.MERGE,
        "pull": Kind.MERGE,
    }
    usual = Kind.COMMIT if _OWN_WORK.match(action) else None
    return next((kind for words, kind in openings.items() if action.startswith(words)), usual)
