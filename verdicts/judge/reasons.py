"""Why a verdict is not `verified`: each reason in words, with the kind of thing that it is."""

from ...core.records import (
    CheckResult,
    Claim,
    ClaimStatus,
    Finding,
    Outcome,
    Reason,
    ReasonKind,
    Verdict,
)
from ...core.text import one_line
from .wording import describe

_HEADLINE_WIDTH = 240


def false_claim(claim: Claim) -> Reason:
    text = f'False claim: "{one_line(claim.text, 80)}", but {claim.reason}.'
    return Reason(ReasonKind.FALSE_CLAIM, text)


def unchecked_claim(claim: Claim) -> Reason:
    text = f'"{one_line(claim.text, 80)}" is unchecked: {claim.reason}.'
    return Reason(ReasonKind.UNCHECKED_CLAIM, text)


def of_check(check: CheckResult, position: int) -> Reason:
    return Reason(ReasonKind.CHECK, f"{describe(check)}.", position)


def of_finding(finding: Finding) -> Reason:
    return Reason(ReasonKind.FINDING, finding.message)


def other(text: str) -> Reason:
    return Reason(ReasonKind.OTHER, text)


def as_headline(text: str) -> str:
    return one_line(text, _HEADLINE_WIDTH)


def reasons_of(verdict: Verdict) -> list[Reason]:
    """One for each of `verdict.reasons`."""
    by_text = {reason.text: reason for reason in _typed(verdict)}
    return [by_text.get(text) or other(text) for text in verdict.reasons]


def reasons_below_headline(verdict: Verdict) -> list[Reason]:
    """Without the one that heads the verdict."""
    reasons = reasons_of(verdict)
    return [each for each in reasons if verdict.headline not in (each.text, as_headline(each.text))]


def is_a_reason(check: CheckResult, verdict: Verdict) -> bool:
    """A red check that is no reason for the verdict was tolerated."""
    positions = [each.check for each in _typed(verdict) if each.check is not None]
    return any(verdict.checks[position] == check for position in positions)


def is_given_for_a_claim(check: CheckResult, verdict: Verdict) -> bool:
    """Whether a view that shows the claims with their reasons has told of this check already."""
    return any(claim.reason == describe(check) for claim in verdict.claims)


def _typed(verdict: Verdict) -> list[Reason]:
    """A stored verdict has only the words, so each part of it is asked which of them it gave."""
    if verdict.typed_reasons:
        return list(verdict.typed_reasons)
    possible = [of_finding(finding) for finding in verdict.findings]
    for claim in verdict.claims:
        is_false = claim.status is ClaimStatus.REFUTED
        possible.append(false_claim(claim) if is_false else unchecked_claim(claim))
    for position, check in enumerate(verdict.checks):
        if check.outcome is not Outcome.PASS:
            possible.append(of_check(check, position))
    return [reason for reason in possible if reason.text in verdict.reasons]
