"""Set the commands that the agent ran in a turn beside ours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..core.records import CheckKind, CheckResult, Claim, ClaimKind, Outcome
from .request import Request

if TYPE_CHECKING:
    from ..evidence.agent_runs.ledger import Ledger


def agents_runs(request: Request) -> "Ledger | None":
    if request.origin.actions is None:
        return None
    from ..evidence.agent_runs.ledger import Ledger

    return Ledger().follow(request.origin.actions, str(request.project.root))


def excused_by_agents_run(result: CheckResult, ledger: "Ledger | None") -> CheckResult:
    """Red here and green there, on the same source, means that the surroundings differ."""
    if result.outcome is not Outcome.FAIL or ledger is None:
        return result
    if not ledger.has_passed(result.command or ""):
        return result
    detail = "it fails here, but passed when the agent ran it on the same files"
    return replace(result, outcome=Outcome.AMBIGUOUS, detail=detail)


def claimed_without_run(
    claims: Sequence[Claim], ledger: "Ledger | None", request: Request
) -> bool | None:
    """None where a run may have been out of our sight, or in an earlier turn."""
    if ledger is None:
        return None
    passes = [claim for claim in claims if claim.kind is ClaimKind.TESTS and claim.ok]
    if all(claim.unasserted for claim in passes) or CheckKind.TESTS in ledger.kinds_run:
        return False
    if ledger.last_trial or ledger.unseen_since(0, CheckKind.TESTS):
        return None
    if _earlier_runs_still_count(request):
        return None
    return True


def _earlier_runs_still_count(request: Request) -> bool:
    from ..evidence.layout import is_code

    changes = request.sources.turn_changes or ()
    return (request.origin.turn or 1) > 1 and not any(is_code(each.path) for each in changes)
