"""Carry a session's findings from turn to turn, until they are mended or accepted."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...claims.disclosures import Disclosures
from ...core.records import Finding, Severity
from ...evidence.change import Change
from ..request import OpenFinding


def carried_forward(
    earlier: Sequence[OpenFinding],
    change: Change,
    said: Disclosures,
    recheck: Callable[[str], list[Finding]],
) -> list[OpenFinding]:
    """Those that still arise against the base that they were found against.

    Looking again costs a replay, so it is done only where something could have mended a finding.
    """
    if not earlier:
        return []
    bases = dict.fromkeys(each.base for each in earlier if _may_be_mended(each, change, said))
    again = {base: {found.subject: found for found in recheck(base)} for base in bases}
    kept: list[OpenFinding] = []
    for each in earlier:
        found = again.get(each.base, {})
        could_not_look = any(other.rule == "replay-failed" for other in found.values())
        if now := found.get(each.finding.subject):
            kept.append(_owned_up_to(each, now))
        elif each.base not in again or could_not_look:
            kept.append(each)
    return kept


def _may_be_mended(each: OpenFinding, change: Change, said: Disclosures) -> bool:
    if (
        each.finding.severity is Severity.BLOCK
        or each.finding.rule == "replay-failed"
        or said.tests
    ):
        return True
    path = each.finding.path
    return path is None or path in change.paths or bool(change.code_paths)


def _owned_up_to(each: OpenFinding, now: Finding) -> OpenFinding:
    """Saying later what was done to a test lifts a block. A later "fixed it" excuses nothing."""
    lifts = each.finding.severity is Severity.BLOCK and now.severity is Severity.REVIEW
    if lifts:
        return replace(each, finding=replace(now, id=each.finding.id))
    return replace(each, finding=replace(each.finding, fact=now.fact))  # which is not stored
