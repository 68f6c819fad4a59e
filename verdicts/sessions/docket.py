"""The turns of a session that are owed a verdict, and how each gets it."""

from collections.abc import Generator
from contextlib import ExitStack, contextmanager, suppress

from ...core.errors import HoldsupError
from ...core.records import Verdict
from ...evidence.snapshots import Snapshots
from ...history.events import Turn
from .exams import Exams
from .judging import Pending, Requests, decide_on_each, one_at_a_time
from .state import StateFile
from .turns import Turns


class Docket:
    def __init__(
        self, snapshots: Snapshots, file: StateFile, turns: Turns, requests: Requests, exams: Exams
    ) -> None:
        self._snapshots = snapshots
        self._file = file
        self._turns = turns
        self._requests = requests
        self._exams = exams
        self._pending: dict[str, Pending] = {}
        self._running: list[Pending] = []

    def add(self, turn: Turn, pending: Pending) -> None:
        self._pending[turn.id] = pending

    def judge(self, turn: Turn) -> Verdict:
        from ..pipeline import decide, explain

        with self._deciding(turn) as pending, ExitStack() as stack:
            try:
                stack.enter_context(one_at_a_time(self._snapshots.project, pending))
                here = self._requests.with_checks(turn, pending, self._file.read())
                here = self._exams.while_judging(here, pending)
                requests = self._requests.for_each_branch(here, pending)
            except Exception as error:
                return decide(self._requests.without_checks(turn, pending, explain(error)))
            verdict, is_examined = decide_on_each(requests, here)
            self._exams.note(verdict)
            if is_examined:
                with suppress(OSError, HoldsupError):
                    self._turns.settle(turn.number, here.sources.frozen)
            return verdict

    def pass_over(self, turn: Turn, reason: str) -> Verdict:
        from ..pipeline import decide

        with self._deciding(turn) as pending:
            return decide(self._requests.without_checks(turn, pending, reason))

    def interrupt(self) -> None:
        for pending in self._running:
            pending.stop.set()

    @contextmanager
    def _deciding(self, turn: Turn) -> Generator[Pending]:
        pending = self._pending.pop(turn.id)
        self._running.append(pending)
        try:
            yield pending
        finally:
            self._running.remove(pending)
            self._snapshots.store.lease.end_work()
            pending.live.close()
            self._exams.release(pending.task)
