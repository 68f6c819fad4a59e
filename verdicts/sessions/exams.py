"""What a session does about hidden tests and the examiner. One that has neither loads no more."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ...core.errors import HoldsupError
from ...core.records import Verdict
from ...evidence.snapshots import Snapshots
from ..config.loading import config_on_disk
from ..request import Request
from .judging import Pending, Requests
from .state import TASK_SUFFIX, State, StateFile
from .turns import Work

if TYPE_CHECKING:
    from ..exams.task import Task
    from .assignment import Assignment
    from .tasks import Tasks

_KEYS = r"""\b(?:hidden|examiner)["']?\s*="""


class Exams:
    def __init__(self, snapshots: Snapshots, file: StateFile, requests: Requests) -> None:
        self._snapshots = snapshots
        self._file = file
        self._requests = requests
        self._path = file.path.with_suffix(TASK_SUFFIX)

    @property
    def assignment(self) -> "Assignment | None":
        return self._tasks.read() if self._path.exists() else None

    @property
    def can_be_sat(self) -> bool:
        return self._path.exists() and self._tasks.can_be_sat

    def start(self, request: Request, state: State) -> None:
        """Raises for bad input, except under hooks, which cannot keep the agent from starting."""
        # An agent of an earlier session may have taken the keys out of the config.
        if not (request.has_exams or any(self._path.parent.glob(f"*{TASK_SUFFIX}"))):
            return
        self._tasks.close_abandoned()
        try:
            self._follow(request, state, must_work=state.origin != "hook")
        except HoldsupError:
            self._file.path.unlink(missing_ok=True)  # so that the session never was
            raise

    def join(self, first: "Exams", state: State) -> None:
        if first._path.exists():
            self._tasks.take_from(first._tasks, state)

    def hear(self, prompt: str, conversation: str | None = None, *, is_here: bool = True) -> None:
        """The user sent this prompt, and the turn that answers it has not ended."""
        if not (self._path.exists() or self._is_named_on_disk()):
            return
        with self._snapshots.store.lease.working():
            state = self._file.read()
            self._catch_up(state)
            if self._path.exists():
                self._tasks.hear(prompt, state, conversation, is_here=is_here)

    def is_called_done(self, message: str) -> bool:
        """Then a turn with no edit is checked too, while something is unmet."""
        if not (self._path.exists() and self._tasks.has_unmet):
            return False
        from ...claims.stances import says_it_is_done

        return says_it_is_done(message)

    def end_turn(self, state: State, work: Work) -> None:
        if self._path.exists():
            has_worked_here = work.after == work.source and work.before != work.after
            self._tasks.note_the_branch(has_left=work.course.has_switched and not has_worked_here)

    def for_a_verdict(self, turn_id: str, state: State, work: Work) -> "Task | None":
        if self._path.exists() or self._is_named_on_disk():
            self._catch_up(replace(state, turns=state.turns - 1))
        if not self._path.exists():
            return None
        return self._tasks.for_a_verdict(turn_id, state.turns, has_edits=work.before != work.after)

    def added_to(self, request: Request, state: State, turn: int) -> Request:
        """For a verdict that is no turn's own."""
        if request.has_exams and not self._path.exists():
            self._follow(request, replace(state, turns=turn - 1))
        if self._path.exists():
            return replace(request, task=self._tasks.of_turn(turn))
        return replace(request, task=self._no_task()) if request.has_exams else request

    def while_judging(self, request: Request, pending: Pending) -> Request:
        if pending.task is None:
            return self.added_to(request, pending.state, pending.state.turns)

        def may_wait() -> bool:
            """A later turn's verdict must not queue behind this one."""
            pending.live.await_the_examiner()
            unexamined = self._file.read().unexamined
            return all(each.number <= pending.state.turns for each in unexamined)

        still_open = replace(request.still_open, announced=tuple(self._tasks.read().announced))
        return replace(request, still_open=still_open, may_wait=may_wait)

    def note(self, verdict: Verdict) -> None:
        if verdict.exams:
            with suppress(OSError):
                self._tasks.note(verdict)

    def release(self, task: "Task | None") -> None:
        if task and task.order:
            with suppress(OSError):
                self._tasks.release(task.order)

    def close(self) -> None:
        if self._path.exists():
            with suppress(OSError):
                self._tasks.close()

    def _catch_up(self, state: State) -> None:
        """With the user's edits to the config. The agent's are not in the frozen source."""
        with suppress(HoldsupError):  # a broken config or store, which the verdict reports
            request = self._requests.plain(state, "", self._requests.frozen_now(state))
            self._follow(request, state)

    def _follow(self, request: Request, state: State, *, must_work: bool = False) -> None:
        from .freezing import with_config_in_force

        request = with_config_in_force(request)
        if request.has_exams or self._path.exists():
            self._tasks.follow(request, state, must_work=must_work)

    def _is_named_on_disk(self) -> bool:
        """Only a hint that it is worth looking. Nothing is taken from this file."""
        with suppress(HoldsupError):
            return re.search(_KEYS, config_on_disk(self._snapshots.project.root).text) is not None
        return False

    def _no_task(self) -> "Task":
        from ..exams.task import Task

        return Task()

    @cached_property
    def _tasks(self) -> "Tasks":
        from .tasks import Tasks

        return Tasks(self._snapshots, self._path)
