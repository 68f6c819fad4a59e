"""The step of gathering that holds the work to its task."""

from collections.abc import Callable, Generator
from contextlib import contextmanager

from ...core.records import Finding, Outcome
from ...evidence.change import Change
from ...evidence.source import Source
from ..exams.examined import Marking
from ..exams.hidden import mark_hidden
from ..exams.orders import is_ready, place, withdraw
from ..exams.task import Task
from ..facts import Facts
from ..request import Request


@contextmanager
def examiner_at_work(request: Request, task: Task) -> Generator[None]:
    """It writes while the usual checks run. A session has started its own, and ends it."""
    if task.order is None or request.origin.session:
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
    if task.order is None:
        return found
    if request.origin.session and _is_red(facts) and not is_ready(request.project, task.order):
        facts.notes.append("The examiner is still at work. The next verdict uses its tests.")
        return found
    return found + Marking(request, task.order, change_since(task.order.base), facts).findings()


def _is_red(facts: Facts) -> bool:
    counting = [check for check in facts.checks if check.name not in facts.tolerated]
    return any(check.outcome is Outcome.FAIL for check in counting)
