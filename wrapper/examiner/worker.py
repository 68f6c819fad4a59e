"""Fill one order, and enter what came of it."""

import time
from collections.abc import Callable
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.faults import log_fault
from ...core.project import Project
from ...core.records import Cost
from ...core.redact import learn_secrets_of, redact
from ...core.text import one_line
from ...verdicts.exams.order_book import Entry, Record, added
from ...verdicts.exams.orders import WITHDRAWN, Job
from ...verdicts.exams.papers import Files, freeze, frozen
from .examining import Examining
from .naming import agent_named, why_unusable
from .room import room_for

_CHARGE_SECONDS = 2  # so that most of the cost is known, should we be killed


class Worker:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._project = Project(Path(job.root), Path(job.state))
        self._entry = Entry(self._project, job.key)
        self._examining: Examining | None = None
        self._charged = Cost()
        self._charged_at = time.monotonic()
        self._is_told_to_stop = False

    def stop(self, *_: object) -> None:
        self._is_told_to_stop = True

    def run(self) -> None:
        try:
            learn_secrets_of(self._project.root)
            self._examine()
        except HoldsupError as error:
            self._fail(str(error))
        except Exception as error:
            self._fail(f"The examiner failed, since holdsup itself did: {log_fault(error)}")

    def _examine(self) -> None:
        order = self._job.order
        agent = agent_named(order.examiner)
        if why := self._why_to_stop() or (agent and why_unusable(agent)):
            raise HoldsupError(why)
        with room_for(self._project, order.base) as room:
            if why := self._why_to_stop():
                raise HoldsupError(why)
            self._examining = Examining(order, agent, room)
            files = self._examining.run(self._earlier_exam(), self._why_to_stop)

        def deliver(record: Record) -> None:
            record.digest = freeze(self._project, files) if files else None
            record.is_over = True

        self._enter(deliver)

    def _earlier_exam(self) -> Files:
        for entry in self._entry.lineage()[1:]:
            if (record := entry.read()) and record.is_delivered:
                if not record.digest:
                    break
                if files := frozen(self._project, record.digest):
                    return files
        return {}

    def _fail(self, failure: str) -> None:
        failure = one_line(redact(failure), 700)
        if not failure.startswith("The examiner") and self._examining is None:
            failure = f"The examiner did not start: {failure}"
        self._enter(lambda record: record.fail(failure))

    def _why_to_stop(self) -> str | None:
        if self._is_told_to_stop or not self._entry.path.exists():
            return WITHDRAWN
        if time.monotonic() > self._charged_at + _CHARGE_SECONDS:
            self._enter(lambda _: None)
        with self._entry.held() as record:
            if not (record and self._is_ours(record)):
                return WITHDRAWN
            if record.is_lasting or self._entry.is_wanted:
                return None
            record.fail(WITHDRAWN)  # at once, so that nobody joins a run that is ending
            self._entry.write(record)
            return WITHDRAWN

    def _is_ours(self, record: Record) -> bool:
        return record.run == self._job.run and not record.is_over

    def _enter(self, change: Callable[[Record], None]) -> None:
        """The cost is entered even where the order was withdrawn."""
        if not self._entry.path.exists():  # a temporary state folder is not to be made again
            return
        with self._entry.held() as record:
            if not record:
                return
            record.cost = added(record.cost, self._new_cost())
            if self._is_ours(record):
                change(record)
            self._entry.write(record)

    def _new_cost(self) -> Cost | None:
        if not self._examining:
            return None
        before, now = self._charged, self._examining.cost
        self._charged, self._charged_at = now, time.monotonic()
        return Cost(
            now.seconds - before.seconds,
            now.tokens_in and now.tokens_in - (before.tokens_in or 0),
            now.tokens_out and now.tokens_out - (before.tokens_out or 0),
            now.dollars and now.dollars - (before.dollars or 0),
        )
