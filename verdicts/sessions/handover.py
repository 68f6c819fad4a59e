"""Edits that no verdict covered outlive their session: the next one in the worktree has them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ...core.errors import HoldsupError
from ...core.locks import hold, is_held
from ...core.project import Project, make_private, write_private
from ...core.worktrees import branch_of
from ...evidence.snapshots import Snapshots
from ..carrying.footprints import Footprint
from ..carrying.stored import OpenEdit, OpenEdits, place_of
from .moves import Follower, Left
from .state import State, StateFile

_OWING = ".owing"  # an empty file beside the state of a session that may owe a verdict


def note_if_owing(file: StateFile, state: State) -> None:
    mark = file.path.with_suffix(_OWING)
    if not (state.is_at_work or state.unexamined):
        mark.unlink(missing_ok=True)
    elif not mark.exists():
        write_private(mark, b"")


def stay_alive(file: StateFile) -> BinaryIO:
    """While this is open, the session is known to go on. One that follows hooks has no process."""
    make_private(file.path.parent)
    return hold(file.path.with_suffix(".alive"))


def take_over(snapshots: Snapshots, now: str, own: StateFile | None) -> list[State]:
    """Enter what other sessions left among the open edits. Returns their states.

    Those are not changed, since such a session may turn out to be alive. Its own verdict then
    strikes the edits from the list.
    """
    taken: list[State] = []
    for file in _owing(snapshots.project):
        if (own and file.path == own.path) or is_alive(file.path):
            continue
        with suppress(HoldsupError, FileNotFoundError):  # damaged, or pruned
            state = file.read()
            _take_over(snapshots, file.session_id, state, now)
            taken.append(state)
        file.path.with_suffix(_OWING).unlink(missing_ok=True)
    return taken


def leave_for_later(snapshots: Snapshots, left: Left, commit: str | None, message: str) -> None:
    """`commit` was HEAD before the work."""
    if left.base == left.source:
        return
    project = snapshots.project
    footprint = Footprint.of(snapshots, left.base, left.source)
    place = place_of(project, left.branch or branch_of(project.root))
    edit = OpenEdit(footprint, place, commit, left.source, unexamined=True, message=message)
    OpenEdits(project).add(snapshots, edit)


def leave_unexamined(snapshots: Snapshots, state: State) -> None:
    """The edits of the turns that have ended."""
    if state.unexamined:
        left = Left(state.base_for(snapshots, state.turns), state.latest)
        said = state.said_before(state.turns + 1)
        leave_for_later(snapshots, left, state.unexamined[0].commit, said)


def take_over_from_release_1(snapshots: Snapshots, state: State) -> None:
    """It kept open findings and broken tests in the session, as of its last examined turn."""
    project = snapshots.project
    place = place_of(project, branch_of(project.root))
    source = state.unexamined[0].start if state.unexamined else state.latest
    for base in dict.fromkeys([*(each.base for each in state.findings), state.frozen]):
        findings = [each.finding for each in state.findings if each.base == base]
        regressions = list(state.regressions) if base == state.frozen else []
        edit = OpenEdit(Footprint.of(snapshots, base, source), place, None, source)
        OpenEdits(project).add(snapshots, replace(edit, findings=findings, regressions=regressions))
    state.findings, state.regressions = (), ()


def _take_over(snapshots: Snapshots, session: str, state: State, now: str) -> None:
    if not state.is_at_work:
        if not state.is_closed:
            leave_unexamined(snapshots, state)
        return
    turn = state.turns + 1
    commit = state.unexamined[0].commit if state.unexamined else None
    message = state.said_before(turn)
    base = state.base_for(snapshots, turn)
    follower = Follower(snapshots, base, now, turn, state.mark)
    course = follower.follow(state.reflog_offset, "", session)
    for move in course.moves:
        base = move.onto(snapshots, base)
    for left in (*course.left, Left(base, now)):
        leave_for_later(snapshots, left, commit or course.began_at, message)


def _owing(project: Project) -> Iterator[StateFile]:
    for mark in sorted((project.state / "sessions").glob(f"*{_OWING}")):
        with suppress(HoldsupError):
            yield StateFile(project, mark.stem)


def is_alive(state_file: Path) -> bool:
    return is_held(state_file.with_suffix(".alive"))
