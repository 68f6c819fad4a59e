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
from itertools import islice
from pathlib import Path

from ..core.disk import size_on_disk
from ..core.locks import locked
from ..core.project import Project, write_private
from ..core.records import FROM_TRANSCRIPT, Json
from ..core.tables import as_table
from ..evidence.clean import shelf
from ..evidence.clean.pruning import prune_environments
from ..evidence.snapshots import Snapshots
from ..evidence.snapshots.checkout import remove
from ..evidence.snapshots.copies_folder import remove_copies, set_copies_aside
from ..evidence.snapshots.objects import object_files
from ..history.artifacts import is_checking
from ..history.decoding import time_of
from ..history.journal import Journal
from ..history.lookup import newest_first
from ..history.selection import moment
from ..history.worktrees import project_of, worktrees
from .sessions.handover import is_alive
from .sessions.state import TASK_SUFFIX
from .upkeep import Gauge, quick_size, size_cap, stamp_of

AGE_VARIABLE, DEFAULT_AGE = "HOLDSUP_MAX_AGE", "30d"
SNAPSHOTS = "snapshots and copies"

_FOLDERS = {
    "recordings": "recordings",
    "diffs": "diffs",
    "patches": "diffs",
    "runs": "cached runs",
    "suites": "cached runs",
    "sessions": "session state",
    "live": "session state",
    "exams/orders": "exams",
    "exams/papers": "exams",
    "exams/answers": "exams",
}
# A session that follows hooks has no process, and not every agent says when one ends.
_ABANDONED_SECONDS = 30 * 24 * 3600
_LONGEST_VERDICT = 3600  # seconds
_WAIT_FOR_A_PAUSE = 20.0  # seconds, for a moment in which no verdict is in the making


@dataclass(frozen=True)
class Retention:
    oldest: float  # seconds since the epoch
    size: int  # bytes

    @classmethod
    def of(cls, age: str | None = None, size: str | None = None) -> "Retention":
        age = age or os.environ.get(AGE_VARIABLE) or DEFAULT_AGE
        return cls(moment(age).replace(tzinfo=UTC).timestamp(), size_cap(size))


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

    @property
    def folder(self) -> str:
        """From the project's state."""
        name = self.path.parent.name
        return name if name in _FOLDERS else f"{self.path.parent.parent.name}/{name}"


def project_in(state: Path) -> Project:
    """For a state folder alone: pruning needs no project, which may be long gone."""
    return Project(state, state)


def prune(
    project: Project, limits: Retention, *, dry_run: bool = False, unasked: bool = False
) -> Pruned:
    """Drop what is too old. Over the size, drop snapshots and copies next, then the oldest files.

    In a dry run, the figure for snapshots is the most that could go. `unasked` is for a project
    that is in use: it spares the copies while it can, since they are slow to make again, and it
    leaves room for what the next turns will add.
    """
    if not project.state.is_dir():
        return Pruned()
    with locked(project.state / "snapshots" / "pruning"):
        result = _Pruning(project, limits, dry_run, unasked).run()
        if (project.state / shelf.FOLDER).is_dir():
            room = limits.size - result.left
            result.freed["clean environments"], left = prune_environments(
                project.state, limits.oldest, room, spare_latest=unasked, dry_run=dry_run
            )
            result.left += left
        return result


class _Pruning:
    def __init__(self, project: Project, limits: Retention, dry_run: bool, unasked: bool) -> None:
        self._project = project
        self._oldest = limits.oldest
        self._cap = self._allowed = limits.size
        if unasked:
            growth = quick_size(project) - Gauge.of(project, self._cap).seen
            self._allowed -= min(max(0, growth), self._cap // 3)
        self._dry_run = dry_run
        self._unasked = unasked
        self._snapshots = Snapshots(project)
        self._spare: list[_File] = []  # the oldest first
        self._result = Pruned()
        self._copies_freed = 0

    def run(self) -> Pruned:
        state, result = self._project.state, self._result
        files = sorted(_files(*(state / name for name in _FOLDERS)))
        with self._snapshots.store.lease.alone() as alone:
            result.busy = not (alone or self._unasked)
        sessions = _open_sessions(state, alone)
        self._spare = _spare(state, files, sessions)
        recent_exams = self._spare_exams(sessions, alone)
        stored = self._snapshots.size()
        result.open_sessions = len(sessions)
        result.left = stored + sum(file.size for file in files)
        for file in [each for each in self._spare if each.modified < self._oldest]:
            if file.path.stem not in recent_exams:
                self._remove(file)
        if stored and not result.busy:
            self._prune_snapshots(stored)

        # Recordings cannot be made again, so none goes to make room for snapshots in use.
        allowed = self._allowed + (stored if result.busy else 0)
        if self._unasked:  # a long session's diffs may be all that is left to drop
            diffs = [file for file in files if file.path.parent.name == "diffs"]
            self._spare += [f for f in diffs[:-1] if f not in self._spare and f.path.exists()]
        while self._spare and result.left > allowed:
            self._remove(self._spare[0])
        if self._unasked and not result.busy:
            Gauge.note(self._project, self._cap, self._cap - result.left - self._copies_freed)
        return result

    def _spare_exams(self, sessions: Iterable[str], alone: bool) -> set[str]:
        """Keeps those in use. Returns those of recent verdicts, which go only to make room."""
        exams = {file for file in self._spare if _FOLDERS[file.folder] == "exams"}
        if not exams:
            return set()
        from .exams.keeping import in_use, named_by_verdict

        needed = in_use(self._project, sessions)
        # No record names the exam of a verdict in the making.
        fresh = math.inf if alone else time.time() - _LONGEST_VERDICT
        kept = {file for file in exams if file.path.stem in needed or file.modified > fresh}
        self._spare = [file for file in self._spare if file not in kept]
        verdicts = _recent_verdicts(self._project.state, self._oldest)
        return {name for verdict in verdicts for name in named_by_verdict(verdict)}

    def _prune_snapshots(self, stored: int) -> None:
        state, result = self._project.state, self._result
        is_too_large = result.left > self._allowed
        is_thorough = not self._unasked or self._has_old_snapshots()
        if not (is_too_large or is_thorough):
            return
        if is_too_large:
            # An ended session can be resumed while its state is there, so the two go together.
            for file in [each for each in self._spare if each.path.parent.name == "sessions"]:
                self._remove(file)
        freed = stored
        if not self._dry_run:
            recent = set(_recent_digests(state, math.inf if is_too_large else self._oldest))
            result.busy = not self._snapshots.prune(
                lambda: {*recent, *self._latest_digests(), *_sessions_digests(state)},
                compress=is_thorough,
                patience=self._patience,
            )
            freed = stored - self._snapshots.size()
            if not result.busy and (is_thorough or result.left - freed > self._cap):
                freed += self._remove_copies()
        result.freed[SNAPSHOTS] = max(0, freed)
        result.left -= freed

    @property
    def _patience(self) -> float:
        return _WAIT_FOR_A_PAUSE if self._unasked else 0

    def _has_old_snapshots(self) -> bool:
        files = object_files(self._snapshots.store).values()
        return any(time_ns < self._oldest * 1e9 for _, time_ns in files)

    def _latest_digests(self) -> list[str]:
        """The source of the latest verdict, which `status` compares with."""
        digests = _recent_digests(self._project.state, self._oldest)
        return list(islice(digests, 1)) if self._unasked else []

    def _remove_copies(self) -> int:
        """Returns the bytes that it freed."""
        project = self._project
        size = size_on_disk(project.state / "copies")
        with self._snapshots.store.lease.alone(self._patience) as alone:
            if not alone:
                return 0
            aside = set_copies_aside(project) if size and self._unasked else None
            if not aside:
                remove_copies(project)
        if aside:  # while nobody waits for us
            remove(aside)
        self._copies_freed = size
        return size

    def _remove(self, file: _File) -> None:
        self._spare.remove(file)
        if not self._dry_run:
            with contextlib.suppress(FileNotFoundError):
                if file.path.lstat().st_mtime != file.modified:  # as a session that is resumed
                    return
                file.path.unlink()
        self._result.freed[_FOLDERS[file.folder]] += file.size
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
        or is_alive(file.path)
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


def _recent_verdicts(state: Path, oldest: float) -> Iterator[Json]:
    for record in newest_first(state, "verdict"):
        verdict = record.data
        if verdict.get("origin") == FROM_TRANSCRIPT:  # imported late, with an old time
            continue
        if _seconds(verdict) < oldest:
            return
        yield verdict


def _recent_digests(state: Path, oldest: float) -> Iterator[str]:
    for verdict in _recent_verdicts(state, oldest):
        yield from (str(verdict.get("source_digest")), str(as_table(verdict, "base").get("digest")))


def _sessions_digests(state: Path) -> Iterator[str]:
    """By their shape, which also holds for a file that a newer holdsup wrote."""
    folder = state / "sessions"
    for path in (*folder.glob("*.json"), *folder.glob(f"*{TASK_SUFFIX}")):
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
