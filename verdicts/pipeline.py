"""The one way from a request to a recorded verdict. Every entry point comes through here."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..claims import ParsedMessage
from ..core.errors import HoldsupError
from ..core.faults import log_fault
from ..core.records import Claim, Verdict
from ..core.redact import redact
from ..core.worktrees import branch_of
from ..evidence.provenance import own_version
from .facts import Facts
from .judge import judge
from .own_runs import agents_runs, claimed_without_run
from .receipts import receipt
from .recording import record
from .request import Interrupted, Request


class Decided(NamedTuple):
    verdict: Verdict
    is_examined: bool  # the change was examined to the end


def decide(request: Request) -> Verdict:
    return conclude(request, assess(request).verdict)


def assess(request: Request) -> Decided:
    """A verdict that is still to be concluded."""
    started = time.monotonic()
    request = replace(request, message=redact(request.message))
    facts = Facts(request.message, doubts=list(request.doubts), notes=list(request.notes))
    facts.spans_branches, facts.is_stale = request.spans_branches, request.is_stale
    claims: Sequence[Claim] = ()
    hedges = 0
    is_examined = False
    try:
        message = facts.parsed
        claims, hedges = message.claims, message.hedges
        facts.agent_runs = agents_runs(request)
        is_examined = _gather(request, message, facts)
    except Exception as error:
        facts.doubts.append(explain(error))
    try:
        verdict = judge(claims, facts, request.options.require_claim)
    except Exception as error:
        verdict = judge((), Facts(checks=facts.checks, doubts=[explain(error)]))
    verdict = replace(
        verdict,
        message=request.message,
        commands=facts.agent_runs.commands if facts.agent_runs else (),
        claimed_without_run=claimed_without_run(claims, facts.agent_runs, request),
        hedges=hedges,
        seconds=round(time.monotonic() - started, 3),
    )
    return Decided(verdict, is_examined)


def conclude(request: Request, verdict: Verdict) -> Verdict:
    """Add who asked and about what source, write the receipt, and record the verdict."""
    origin, sources = request.origin, request.sources
    verdict = replace(
        verdict,
        id=origin.verdict_id or verdict.id,
        project=request.project.name,
        label=request.options.label,
        origin=origin.name,
        session=origin.session,
        turn=origin.turn,
        agent=origin.agent,
        model=origin.model,
        tokens_in=origin.tokens_in,
        tokens_out=origin.tokens_out,
        source_digest=sources.new,
        base=sources.base,
        commit=sources.commit,
        dirty=sources.dirty,
        branch=origin.branch or branch_of(request.project.root),
        changes=verdict.changes if sources.turn_changes is None else sources.turn_changes,
        holdsup_version=own_version(),
    )
    return record(request.project, replace(verdict, receipt=receipt(verdict)))


def explain(error: Exception) -> str:
    """Why the evidence is missing. A fault of ours is never green, and convicts nobody."""
    if isinstance(error, Interrupted):
        return "The checks were interrupted."
    if isinstance(error, HoldsupError):
        return f"The checks could not run: {error}"
    if os.environ.get("HOLDSUP_DEBUG"):
        raise error
    return f"holdsup itself failed: {log_fault(error)}"


def _gather(request: Request, message: ParsedMessage, facts: Facts) -> bool:
    """Returns whether the change was examined to the end."""
    if request.logs is not None:
        facts.checks += request.logs
    elif request.sources.new:
        from .carrying.bringing import Carrying
        from .carrying.keeping import Keeping
        from .gathering.gather import Gathering

        carrying = Carrying(request, request.sources.new)
        if loss := carrying.file.mend():
            facts.doubts.append(loss)
        had_exams = request.has_exams
        request = carrying.with_what_is_open()
        if request.task or (request.has_exams and not had_exams):
            from .exams.task import task_in_force

            request = replace(request, task=task_in_force(request))
        gathering = Gathering(request, carrying.new_digest, message, facts)
        gathering.gather()
        is_examined = gathering.is_examined
        try:
            Keeping(carrying, request.still_open, gathering.still_open, facts, is_examined).keep()
        except OSError as error:
            facts.notes.append(f"Warning: the open findings could not be stored: {error}")
            return False
        return is_examined
    elif request.given_check and not request.confinement.needs_a_copy:
        from .gathering.runs import Runs

        facts.checks += Runs(request).without_snapshot(request.given_check)
    return False
