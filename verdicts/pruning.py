"""Free a project's bulky state by age and by size. The journal is never touched."""

import contextlib
import math
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project, write_private
from ..core.records import Json
from ..core.tables import as_table
from ..evidence.snapshots import Snapshots
from ..evidence.snapshots.lease import lease
from ..history.artifacts import is_checking
from ..history.decoding import time_of
from ..history.journal import Journal
from ..history.lookup import newest_first
from ..history.selection import moment
from ..history.worktrees import project_of, worktrees
from .upkeep import stamp_of

AGE_VARIABLE, SIZE_VARIABLE = "HOLDSUP_MAX_AGE", "HOLDSUP_MAX_SIZE"
DEFAULT_AGE, DEFAULT_SIZE = "30d", "2G"
SNAPSHOTS = "snapshots and copies"

_FOLDERS = {
    "recordings": "recordings",
    "diffs": "diffs",
    "patches": "diffs",
    "runs": "cached runs",
    "suites": "cached runs",
    "sessions": "session state",
    "live": "session state",
}
# A session that follows hooks has no process, and not every agent says when one ends.
_ABANDONED_SECONDS = 30 * 24 * 3600
_WAIT_FOR_OUR_PARENT = 20.0


@dataclass(frozen=True)
class Retention:
    oldest: float  # seconds since the epoch
    size: int  # bytes

    @classmethod
    def of(cls, age: str | None = None, size: str | None = None) -> "Retention":
        age = age or os.environ.get(AGE_VARIABLE) or DEFAULT_AGE
        size = size or os.environ.get(SIZE_VARIABLE) or DEFAULT_SIZE
        if not (amount := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([KMGT])I?)?B?", size.upper())):
            raise HoldsupError(f"`{size}` is not a size. Give one such as 500M or 2G.")
        unit = 1024 ** " KMGT".index(amount[2] or " ")
        return cls(moment(age).replace(tzinfo=UTC).timestamp(), int(float(amount[1]) * unit))


@dataclass
class Pruned:
    freed: Counter[str] = field(default_factory=Counter[str])  # bytes, by kind
    left: int = 0  # bytes of those kinds
    open_sessions: int = 0
    busy: bool = False  # another process is using the snapshots, so they were left


@dataclass(frozen=True, order=True)
class _File:
    modified: float
    size: int
    path: Path


def project_in(state: Path) -> Project:
    """For a state folder alone: pruning needs no project, which may be long gone."""
    return Project(state, state)


def prune(
    project: Project, limits: Retention, *, dry_run: bool = False, unasked: bool = False
) -> Pruned:
    """Drop what is too old. Over the size, drop snapshots and copies next, then the oldest files.

    In a dry run, the figure for snapshots is the most that could go. `unasked` spares the copies,
    which are slow to make again, for as long as nothing is too old or too large.
    """
    if not project.state.is_dir():
        return Pruned()
    return _Pruning(project, limits, dry_run).run(unasked)


class _Pruning:
    def __init__(self, project: Project, limits: Retention, dry_run: bool) -> None:
        self._project = project
        self._limits = limits
        self._dry_run = dry_run
        self._snapshots = Snapshots(project)
        self._spare: list[_File] = []  # the oldest first
        self._result = Pruned()

    def run(self, unasked: bool) -> Pruned:
        state, result = self._project.state, self._result
        files = sorted(_files(*(state / name for name in _FOLDERS)))
        with lease(self._project).alone(_WAIT_FOR_OUR_PARENT if unasked else 0) as alone:
            sessions = _open_sessions(state, alone)
            self._spare = _spare(state, files, sessions)
            stored = self._snapshots.size()
            result.open_sessions = len(sessions)
            result.busy = not alone
            result.left = stored + sum(file.size for file in files)
            while self._spare and self._spare[0].modified < self._limits.oldest:
                self._remove(self._spare[0])
            if alone and stored and (not unasked or self._snapshots_are_due()):
                self._prune_snapshots(stored)

        allowed = self._limits.size
        if result.busy:
            # Recordings cannot be made again, so none goes to make room for snapshots in use.
            allowed += stored
        while self._spare and result.left > allowed:
            self._remove(self._spare[0])
        return result

    @property
    def _is_too_large(self) -> bool:
        return self._result.left > self._limits.size

    def _snapshots_are_due(self) -> bool:
        if self._is_too_large:
            return True
        objects = (self._snapshots.store.folder / "objects").glob("*/*")
        return any(path.stat().st_mtime < self._limits.oldest for path in objects)

    def _prune_snapshots(self, stored: int) -> None:
        state = self._project.state
        oldest = self._limits.oldest
        if self._is_too_large:
            oldest = math.inf
            # An ended session can be resumed while its state is there, so the two go together.
            for file in [each for each in self._spare if each.path.parent.name == "sessions"]:
                self._remove(file)
        freed = stored
        if not self._dry_run:
            self._snapshots.prune({*_recent_digests(state, oldest), *_sessions_digests(state)})
            freed = max(0, stored - self._snapshots.size())
        self._result.freed[SNAPSHOTS] = freed
        self._result.left -= freed

    def _remove(self, file: _File) -> None:
        self._spare.remove(file)
        if not self._dry_run:
            file.path.unlink(missing_ok=True)
        self._result.freed[_FOLDERS[file.path.parent.name]] += file.size
        self._result.left -= file.size


def _files(*folders: Path) -> Iterator[_File]:
    for path in (path for folder in folders for path in folder.glob("*.*")):
        with contextlib.suppress(FileNotFoundError):
            status = path.lstat()
            if not path.is_dir():
                yield _File(status.st_mtime, status.st_size, path)


def _open_sessions(state: Path, alone: bool) -> set[str]:
    """A session whose state changed after it ended was resumed."""
    files = {f.path.stem: f for f in _files(state / "sessions") if f.path.suffix == ".json"}
    ends = Journal(state).read("session_end") if files else ()
    ended = {end.get("id"): _seconds(end) for end in ends}
    abandoned = time.time() - _ABANDONED_SECONDS if alone else 0
    return {
        id
        for id, file in files.items()
        if file.modified > max(ended.get(id, 0) + 0.001, abandoned)  # the journal rounds down
    }


def _spare(state: Path, files: Iterable[_File], sessions: Iterable[str]) -> list[_File]:
    """Those that no open session needs, and that are not being written."""
    needed = set(sessions)
    turns = Journal(state).read("turn") if needed else ()
    needed |= {turn.get("id") for turn in turns if turn.get("session") in needed}
    return [
        file
        for file in files
        if file.path.stem not in needed
        and not (file.path.name.startswith(".") and file.modified > time.time() - 3600)
        and not (file.path.parent.name == "live" and is_checking(state, file.path.stem))
    ]


def _recent_digests(state: Path, oldest: float) -> Iterator[str]:
    for record in newest_first(state, "verdict"):
        verdict = record.data
        if verdict.get("origin") == "transcript":  # imported late, with an old time
            continue
        if _seconds(verdict) < oldest:
            return
        yield from (str(verdict.get("source_digest")), str(as_table(verdict, "base").get("digest")))


def _sessions_digests(state: Path) -> Iterator[str]:
    """By their shape, which also holds for a file that a newer holdsup wrote."""
    for path in (state / "sessions").glob("*.json"):
        yield from re.findall(r'"([0-9a-f]{40})"', path.read_text(errors="replace"))


def _seconds(data: Json) -> float:
    return when.timestamp() if (when := time_of(data)) else 0


def prune_removed_worktrees(state: Path) -> None:
    """No verdict will start their pruning again, and no check needs their copies."""
    project = project_of(state)
    for each in worktrees(project) if project else ():
        if not each.exists:
            has_copies = (each.project.state / "copies").exists()
            prune(each.project, Retention.of(), unasked=not has_copies)


if __name__ == "__main__":
    _project = project_in(Path(sys.argv[1]))
    if prune(_project, Retention.of(), unasked=True).busy:
        write_private(stamp_of(_project), b"the snapshots were in use\n")
    prune_removed_worktrees(_project.state)
