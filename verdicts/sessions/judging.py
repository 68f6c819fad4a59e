"""The requests that a session's turns make, and the one verdict that each turn gets."""

import fcntl
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ...core.locks import try_lock
from ...core.project import Project
from ...core.records import BY_GRAVITY, Base, Verdict, new_id
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ...history.events import Turn
from ..carrying.holding import holds_anything
from ..config.loading import config_in
from ..config.model import Config
from ..options import Options
from ..recording import save_diff
from ..request import Interrupted, Origin, Request, Sources, StillOpen
from .elsewhere import said_by
from .live import LiveOutput
from .moves import Course, Left
from .state import MAX_MESSAGE, State

if TYPE_CHECKING:
    from ..exams.task import Task


@dataclass
class Pending:
    """A turn that is owed a verdict."""

    state: State  # as the turn left it
    origin: Origin
    sources: Sources  # without a base, which depends on the turns that are judged before it
    course: Course
    live: LiveOutput
    doubts: tuple[str, ...] = ()
    task: "Task | None" = None
    stop: threading.Event = field(default_factory=threading.Event)

    def on_output(self, chunk: bytes) -> None:
        if self.stop.is_set():
            raise Interrupted
        self.live.write(chunk)


class Requests:
    def __init__(self, snapshots: Snapshots, session_id: str) -> None:
        self._snapshots = snapshots
        self._project = snapshots.project
        self._id = session_id

    def plain(self, state: State, message: str, frozen: str) -> Request:
        config = self.config_at(state.options, frozen)
        request = Request(self._project, message, config, state.options, state.cwd)
        return replace(request, origin=self.origin(state), sources=Sources(frozen=frozen))

    def origin(self, state: State) -> Origin:
        return Origin(state.origin, session=self._id, agent=state.agent, sandbox=state.sandbox)

    def config_at(self, options: Options, digest: str) -> Config:
        return (options.config or config_in(Source(self._snapshots, digest).text)).parse()

    def for_turn(self, state: State, number: int, message: str) -> Request:
        """It covers every turn up to this one that is not examined yet."""
        first = state.unexamined[0]
        frozen = state.moved(self._snapshots, state.frozen, state.settled + 1, number)
        digest = state.base_for(self._snapshots, number)
        base = Base(f"the source before turn {first.number}", digest)
        return replace(
            self.plain(state, message, frozen),
            sources=Sources(base=base, frozen=frozen, commit_before=first.commit),
            still_open=StillOpen(
                unexamined_text=state.said_before(number), first_turn=first.number
            ),
        )

    def again(
        self, state: State, message: str, number: int, base: Base | None, source: str
    ) -> Request:
        """For a turn that ended with this source, and that was judged against this base, if any."""
        if any(each.number == number for each in state.unexamined):
            request = self.for_turn(state, number, message)
        else:
            request = self.plain(state, message, self.frozen_now(state))
        base = base or request.sources.base or Base(f"the source after turn {number}", source)
        now = self._snapshots.take()
        if base.digest and state.latest == source and not state.is_at_work:  # the user's edits
            base = replace(base, digest=self._snapshots.carry(base.digest, source, now))
        return replace(
            request,
            sources=replace(request.sources, new=now, base=base),
            still_open=replace(request.still_open, first_turn=number),
            is_a_turn=now == source,
            is_stale=now != source,
        )

    def frozen_now(self, state: State) -> str:
        """The source at the session's start, with all of the user's edits since."""
        return state.moved(self._snapshots, state.frozen, state.settled + 1, state.turns + 1)

    def without_checks(self, turn: Turn, pending: Pending, reason: str) -> Request:
        return Request(
            self._project,
            turn.message,
            options=pending.state.options,
            origin=pending.origin,
            sources=pending.sources,
            logs=(),
            doubts=(reason,),
        )

    def with_checks(self, turn: Turn, pending: Pending, current: State) -> Request:
        # A turn that a later one overtook is judged on what was known when it ended.
        is_overtaken = current.settled >= turn.number
        state = replace(pending.state if is_overtaken else current, options=current.options)
        request = self.for_turn(state, turn.number, turn.message)
        if pending.course.has_outside_work:
            said = f"{said_by(self._project, self._id)}\n\n{request.still_open.unexamined_text}"
            still_open = replace(request.still_open, unexamined_text=said[-MAX_MESSAGE:])
            request = replace(request, still_open=still_open)
        new, commit = pending.sources.new, pending.sources.commit
        sources = replace(
            request.sources,
            new=new,
            commit=commit,
            dirty=self._snapshots.of_commit(commit) != new if commit else None,
            turn_changes=pending.sources.turn_changes,
        )
        has_left_work = any(left.branch for left in pending.course.left)
        has_only_switched = pending.course.has_switched and sources.base_digest == new
        return replace(
            request,
            origin=replace(pending.origin, sandbox=current.sandbox),
            sources=sources,
            doubts=pending.doubts,
            task=pending.task,
            is_a_turn=not is_overtaken,
            spans_branches=has_left_work or has_only_switched,
            on_output=pending.on_output,
        )

    def for_each_branch(self, here: Request, pending: Pending) -> list[Request]:
        """Those where the turn left work, and the one it ended on unless it only went there."""
        others = [self._on(left, here, pending) for left in pending.course.left if left.branch]
        source = here.sources.new or ""
        is_untouched = here.sources.base_digest == source
        if not others or not is_untouched or holds_anything(self._snapshots, source):
            return [*others, here]
        return [replace(each, spans_branches=len(others) > 1) for each in others]

    def _on(self, left: Left, here: Request, pending: Pending) -> Request:
        state = pending.state
        frozen = state.moved(self._snapshots, state.frozen, state.settled + 1, state.turns - 1)
        # The config is as the session froze it, with what the base on that branch has gained since.
        frozen = self._snapshots.carry(frozen, state.unexamined[-1].start, left.base)
        base = Base(f"{left.branch} before turn {here.still_open.first_turn}", left.base)
        sources = Sources(left.source, base, frozen, True, left.commit, here.sources.commit_before)
        request = replace(
            here.noting(
                [f"This is about the work on {left.branch}, which is not checked out here."]
            ),
            config=self.config_at(here.options, frozen),
            sources=sources,
        )
        return replace(request, origin=replace(here.origin, branch=left.branch, actions=None))


def decide_on_each(requests: Sequence[Request], here: Request) -> tuple[Verdict, bool]:
    """The gravest verdict is the turn's. Also says whether the tree it ended on was examined."""
    from ..pipeline import assess, conclude

    assessed = [(request, assess(request)) for request in requests]
    is_examined = all(each.is_examined for request, each in assessed if request is here)
    *others, (request, gravest) = sorted(assessed, key=lambda pair: _gravity(pair[1].verdict))
    for other, decided in others:
        other = replace(other, origin=replace(other.origin, verdict_id=new_id()))
        _save_its_diff(other)
        conclude(other, decided.verdict)
    if request is not here:
        _save_its_diff(request)
    return conclude(request, gravest.verdict), is_examined


def _gravity(verdict: Verdict) -> tuple[bool, bool, int]:
    return verdict.false_claim, bool(verdict.news), BY_GRAVITY.index(verdict.status)


def _save_its_diff(request: Request) -> None:
    id, base, new = request.origin.verdict_id, request.sources.base_digest, request.sources.new
    if id and base and new:
        save_diff(Snapshots(request.project), id, base, new)


@contextmanager
def one_at_a_time(project: Project, pending: Pending) -> Generator[None]:
    """Each verdict in a worktree builds on the one before it, whichever process gave that."""
    with (project.folder("sessions") / "judging").open("w") as lock:
        while not try_lock(lock.fileno()):
            pending.on_output(b"")
            time.sleep(0.05)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a process that was forked meanwhile shares it
