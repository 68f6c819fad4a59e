"""Have an examiner write an exam, once for each request and base.

Another process does the work, since it talks to an agent and may outlive a hook.
"""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ...core.background import detach
from ...core.disk import cause_and_way_out
from ...core.project import Project, state_home
from ...core.records import Cost, as_json, new_id
from ...evidence.snapshots.lease import reserve
from ..request import Output
from .order_book import Entry, Record, added, entries
from .papers import frozen
from .prompt import prompt_for

WITHDRAWN = "The examiner was stopped before it had finished. Run this again."

_WORKER = "holdsup.wrapper.examiner"
_KILLED = "The examiner was killed, or the machine was restarted. Run this again."
_STUCK = "The examiner did not end at its time limit. Run this again."
_OF_NO_USE = "The examiner's tests were of no use. Run this again."
_TICK = 0.05
_SPARE_SECONDS = 120  # beyond the examiner's own, to make its checkout and to end it

_tied: dict[Path, BinaryIO] = {}  # the orders that end with this process


@dataclass(frozen=True)
class Order:
    examiner: str  # an agent's name, or a shell line
    request: str
    base: str
    seconds: float
    tokens: int
    earlier: str | None = None  # the key of the order that this one amends

    @property
    def key(self) -> str:
        spelled = json.dumps([self.examiner, prompt_for(self.request, Path()), self.base])
        return hashlib.sha256(spelled.encode()).hexdigest()


@dataclass(frozen=True)
class Delivery:
    digest: str | None = None  # of the files; None where it wrote none
    failure: str | None = None  # a sentence with the cause and the way out
    cost: Cost | None = None  # given once, to the first who collects it


@dataclass(frozen=True)
class Job:
    """What the worker is handed."""

    order: Order
    key: str
    run: str
    root: str
    state: str
    home: str


def place(project: Project, order: Order, *, tied: bool = False) -> None:
    """Start the examiner and return at once, unless the exam is kept or is being written.

    If it is `tied`, the examiner ends with this process, unless another one wants the exam too.
    """
    entry = Entry(project, order.key)
    with suppress(OSError), entry.held() as record:  # `collect` meets the error again, and tells
        if record and _is_kept(project, record):
            return
        if tied and entry.path not in _tied:
            _tied[entry.path] = entry.want()
        if not record or record.is_over or not entry.has_a_worker:
            _start(project, order, record, is_lasting=not tied)
        elif not (tied or record.is_lasting):
            record.is_lasting = True
            entry.write(record)


def is_ready(project: Project, order: Order) -> bool:
    """Whether `collect` would not wait."""
    entry = Entry(project, order.key)
    try:
        with entry.held() as record:
            return bool(record and not _is_lost(project, record) and _has_ended(entry, record))
    except OSError:
        return True


def collect(project: Project, order: Order, on_output: Output) -> Delivery:
    """Wait for it. `on_output` gets b"" meanwhile, and may raise to end the wait.

    The cost includes what is left of failed tries, and of amended and withdrawn orders.
    """
    entry = Entry(project, order.key)
    deadline = time.monotonic() + order.seconds + _SPARE_SECONDS
    try:
        with entry.held() as record:
            wanted = entry.want()
            if not record or _is_lost(project, record):
                _start(project, order, record, is_lasting=False)
    except OSError as error:
        return _unstored(project, error)
    with wanted:
        while not (delivery := _take(project, entry, time.monotonic() > deadline)):
            on_output(b"")
            time.sleep(_TICK)
    _untie(entry)
    return delivery


def withdraw(project: Project, order: Order) -> None:
    """End the examiner, if it is still at work. One that others wait for ends when they stop."""
    entry = Entry(project, order.key)
    was_tied = _untie(entry)
    if not entry.path.exists():
        return
    with suppress(OSError), entry.held() as record:
        if record and not record.is_over and not (was_tied and record.is_lasting):
            record.is_lasting = False
            if not entry.is_wanted:
                record.fail(WITHDRAWN)
            entry.write(record)


def discard(project: Project, order: Order) -> None:
    """Count a delivered exam as a failure, so that the next `place` asks for another."""
    entry = Entry(project, order.key)
    with suppress(OSError), entry.held() as record:
        if record and record.is_delivered:
            record.fail(_OF_NO_USE)
            entry.write(record)


def _is_lost(project: Project, record: Record) -> bool:
    return record.digest is not None and frozen(project, record.digest) is None


def _is_kept(project: Project, record: Record) -> bool:
    return record.is_delivered and not _is_lost(project, record)


def _has_ended(entry: Entry, record: Record) -> bool:
    return record.is_over or not entry.has_a_worker


def _start(project: Project, order: Order, before: Record | None, *, is_lasting: bool) -> None:
    entry = Entry(project, order.key)
    cost = before.cost if before else None
    record = Record(
        run=new_id(), base=order.base, earlier=order.earlier, is_lasting=is_lasting, cost=cost
    )
    entry.write(record)
    folders = (project.root, project.state, state_home())
    job = Job(order, order.key, record.run, *map(str, folders))
    try:
        # Nothing else may keep the base from being pruned, once this process has gone.
        with entry.lock_for_a_worker() as lock, reserve(project, order.base) as base:
            handed = json.dumps(as_json(job)).encode()
            detach(_WORKER, stdin=handed, locks=(lock.fileno(), base.fileno()))
    except OSError as error:
        record.fail(f"The examiner could not be started: {cause_and_way_out(error, 'Try again.')}")
        entry.write(record)


def _take(project: Project, entry: Entry, is_late: bool) -> Delivery | None:
    try:
        with entry.held() as record:
            if not record:
                return Delivery(failure=WITHDRAWN)
            if not (is_late or _has_ended(entry, record)):
                return None
            if not record.is_over:
                record.fail(_STUCK if entry.has_a_worker else _KILLED)
                entry.write(record)
            entry.path.touch()  # pruning goes by the last use
            return Delivery(record.digest, record.failure, _take_costs(project, entry, record.base))
    except OSError as error:
        return _unstored(project, error)


def _take_costs(project: Project, entry: Entry, base: str) -> Cost | None:
    total = None
    amended = {each.path for each in entry.lineage()}
    for each in entries(project):
        if not ((record := each.read()) and record.cost):
            continue
        if each.path in amended or (record.base, record.failure) == (base, WITHDRAWN):
            total, record.cost = added(total, record.cost), None
            each.write(record)
    return total


def _unstored(project: Project, error: OSError) -> Delivery:
    why = cause_and_way_out(error, "Set HOLDSUP_HOME to a folder that you can write.")
    return Delivery(failure=f"The examiner's tests cannot be stored in {project.state}: {why}")


def _untie(entry: Entry) -> bool:
    if tie := _tied.pop(entry.path, None):
        tie.close()
    return tie is not None
