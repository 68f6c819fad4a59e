"""The step of gathering that holds the work to its task."""

import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from ...core.records import Finding, Status
from ...evidence.change import Change
from ...evidence.source import Source
from ..exams.examined import Marking
from ..exams.hidden import mark_hidden
from ..exams.orders import Order, place, withdraw
from ..exams.task import Task
from ..facts import Facts
from ..judge import judge
from ..request import Request

_GRACE_SECONDS = 4.0  # an examiner that is all but done is worth this much of anyone's time
_NOT_READY = "The examiner is still at work. The next verdict uses its tests."


class _NotReady(Exception):
    pass


@contextmanager
def examiner_at_work(request: Request, task: Task) -> Generator[None]:
    """It writes while the usual checks run. A session has started its own, and ends it."""
    if task.order is None or request.origin.session or request.may_wait:
        yield
        return
    place(request.project, task.order, tied=True)
    try:
        yield
    finally:
        withdraw(request.project, task.order)


def sit_exams(
    request: Request,
    task: Task,
    source: Source,
    change_since: Callable[[str], Change],
    facts: Facts,
) -> list[Finding]:
    found: list[Finding] = []
    if task.hidden:
        # Older than the turn's base, so no earlier turn has set up the runner for them.
        start = request.sources.frozen or request.sources.base_digest
        base = change_since(start).base if start else None
        found += mark_hidden(request, task.hidden, source, base, facts)
    if task.order is None or request.may_wait:
        return found
    return found + Marking(request, task.order, change_since(task.order.base), facts).findings()


def sit_when_ready(
    request: Request, order: Order, change_since: Callable[[str], Change], facts: Facts
) -> list[Finding]:
    """Where an agent or a person waits. It comes last, so that it keeps no bad news from them."""
    deadline = time.monotonic() + _GRACE_SECONDS

    @cache
    def is_blocked() -> bool:
        return judge(facts.parsed.claims, replace(facts)).status is Status.BLOCKED

    def while_waiting(chunk: bytes) -> None:
        request.on_output(chunk)
        if time.monotonic() < deadline:
            return
        if is_blocked() or not (request.may_wait and request.may_wait()):
            raise _NotReady

    try:
        return Marking(request, order, change_since(order.base), facts).findings(while_waiting)
    except _NotReady:
        (facts.notes if is_blocked() else facts.doubts).append(_NOT_READY)
        return []
