"""Carry findings from turn to turn, until they are mended or accepted."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...claims.disclosures import Disclosures
from ...core.case_ids import CaseId
from ...core.disclosed import in_a_later_turn, is_disclosed
from ...core.records import Finding, Severity
from ...evidence.change import Change
from ..request import OpenFinding
from ..rules.owned_up import with_disclosure


def carried_forward(
    earlier: Sequence[OpenFinding],
    change: Change,
    said: Disclosures,
    recheck: Callable[[str], list[Finding]],
    could_show: Callable[[OpenFinding], bool],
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
            if not _is_the_users_now(each, now, change):
                kept.append(replace(each, finding=_as_it_stands(each.finding, now, change, said)))
        elif each.base not in again or (each.remains and (could_not_look or not could_show(each))):
            kept.append(replace(each, finding=_carried(each.finding)))
    return kept


def _is_the_users_now(each: OpenFinding, now: Finding, change: Change) -> bool:
    """As where the user has deleted the test that the agent skipped."""
    is_by_the_agent = each.finding.path in change.paths or now.path in change.paths
    return each.is_altered and not is_by_the_agent and _is_something_else(each.finding, now)


def _is_something_else(then: Finding, now: Finding) -> bool:
    return bool(now.fact) and now.id != then.id and not then.message.startswith(now.fact)


def _may_be_mended(each: OpenFinding, change: Change, said: Disclosures) -> bool:
    if (
        each.finding.severity is Severity.BLOCK
        or each.finding.rule == "replay-failed"
        or each.is_stale
        or said.tests
        or with_disclosure(each.finding, said).severity is not each.finding.severity
    ):
        return True
    path = each.finding.path
    return path is None or path in change.paths or bool(change.code_paths)


def _as_it_stands(then: Finding, now: Finding, change: Change, said: Disclosures) -> Finding:
    """Saying later what was done to a test counts as saying it at once."""
    if _is_something_else(then, now):
        return now
    if is_disclosed(now) and (now.severity is not then.severity or not is_disclosed(then)):
        if now.severity is not Severity.NOTE or _means_an_earlier_edit(now, change, said):
            return replace(now, id=then.id)
        if then.severity is Severity.BLOCK:
            return replace(now, id=then.id, rule=then.rule, severity=Severity.REVIEW)
    return replace(_carried(then), fact=now.fact)  # which is not stored


def _means_an_earlier_edit(found: Finding, change: Change, said: Disclosures) -> bool:
    """In a turn that edits other tests, "I updated the tests" is about those."""
    if not any(map(change.is_test_side, change.paths)):
        return True
    return any(CaseId(found.subject).is_named_in(each.text) for each in said.tests)


def _carried(found: Finding) -> Finding:
    return replace(found, message=in_a_later_turn(found.message))
