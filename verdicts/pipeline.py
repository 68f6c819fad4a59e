"""The one way from a message to a recorded verdict. Every entry point calls `decide`."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..claims import extract_claims
from ..claims.hedges import count_hedges
from ..core.errors import HoldsupError
from ..core.records import Claim, Verdict
from ..core.redact import redact
from ..core.text import one_line
from ..evidence.provenance import own_version
from .facts import Facts
from .judge import judge
from .own_runs import claimed_without_run
from .receipts import receipt
from .recording import record
from .task import Interrupted, Task


def decide(task: Task, **stamp: Any) -> Verdict:
    """`stamp` holds the verdict's fields that only the entry point knows, such as its label."""
    started = time.monotonic()
    task.message = redact(task.message)
    facts = Facts(task.message, doubts=[*task.doubts], notes=[*task.notes], commands=task.commands)
    claims: Sequence[Claim] = ()
    hedges = 0
    try:
        claims, hedges = extract_claims(task.message), count_hedges(task.message)
        _gather(task, claims, facts)
    except Exception as error:
        facts.doubts.append(explain(error))
    try:
        verdict = judge(claims, facts, task.require_claim)
    except Exception as error:
        verdict = judge((), Facts(checks=facts.checks, doubts=[explain(error)]))
    verdict = replace(
        verdict,
        message=task.message,
        source_digest=task.source,
        project=task.project.name,
        session=task.session,
        commands=tuple(task.commands or ()),
        claimed_without_run=claimed_without_run(claims, task.commands),
        hedges=hedges,
        holdsup_version=own_version(),
        seconds=round(time.monotonic() - started, 3),
        **stamp,
    )
    return record(task.project, replace(verdict, receipt=receipt(verdict)))


def explain(error: Exception) -> str:
    """Why the evidence is missing. A fault of ours is never green, and convicts nobody."""
    if isinstance(error, Interrupted):
        return "The checks were interrupted."
    if isinstance(error, HoldsupError):
        return f"The checks could not run: {error}"
    if os.environ.get("HOLDSUP_DEBUG"):
        raise error
    return f"holdsup itself failed: {type(error).__name__}: {one_line(str(error))}"


def _gather(task: Task, claims: Sequence[Claim], facts: Facts) -> None:
    if task.logs is not None:
        facts.checks += task.logs
    elif task.source:
        from .inquiry import Inquiry

        Inquiry(task, task.source, claims, facts).conduct()
    elif task.given and not task.confinement.isolated:
        from .runs import Runs

        facts.checks += Runs(task).without_snapshot(task.given)
