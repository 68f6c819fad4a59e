"""Why a verdict is not `verified`: each reason in words, with the kind of thing that it is."""

import re
from dataclasses import replace

from ...core.records import (
    Age,
    CheckResult,
    Claim,
    ClaimStatus,
    Finding,
    Outcome,
    Reason,
    ReasonKind,
    Verdict,
)
from ...core.text import listing, one_line
from ..facts import Facts
from .wording import Pause, ages, describe, has_only_old_failures

_HEADLINE_WIDTH = 240
_HOW_TO_ALLOW = "To allow that, use --allow-preexisting, or allow_preexisting in holdsup.toml."
_CALLS_IT_OLD = r"(?i)pre-?existing|\bbefore\b|\balready\b"


def false_claim(claim: Claim) -> Reason:
    return Reason(ReasonKind.FALSE_CLAIM, f"False claim: {quoted(claim)}, but {claim.reason}.")


def quoted(claim: Claim, width: int = 80) -> str:
    """An admission is false only in calling the failure old, which it may do in other words."""
    words = one_line(claim.text, width)
    if claim.preexisting and not claim.ok and not re.search(_CALLS_IT_OLD, words):
        return f'"{words}" (said to be pre-existing)'
    return f'"{words}"'


def unchecked_claim(claim: Claim) -> Reason:
    text = f'"{one_line(claim.text, 80)}" is unchecked: {claim.reason}.'
    return Reason(ReasonKind.UNCHECKED_CLAIM, text)


def of_check(check: CheckResult, position: int) -> Reason:
    return Reason(ReasonKind.CHECK, f"{describe(check)}.", position)


def of_red_check(check: CheckResult, position: int, facts: Facts, pause: Pause | None) -> Reason:
    """It goes on to say whose failures they are."""
    sentences = [of_check(check, position).text]
    if has_only_old_failures(check):
        sentences += [ages(check), _HOW_TO_ALLOW if check.name in facts.tolerable else ""]
    elif pause is Pause.TEST_FIRST and check.outcome is Outcome.FAIL:
        sentences += [pause.value, _not_passing_yet(check)]
    else:
        sentences += [pause.value if pause else "", ages(check), told_before(check, facts)]
    return Reason(ReasonKind.CHECK, " ".join(filter(None, sentences)), position)


def told_before(check: CheckResult, facts: Facts) -> str:
    own = [failure.id for failure in check.failures if failure.age is not Age.PREEXISTING]
    if not own or not set(own) <= facts.known - facts.left_over:
        return ""
    return f"Red since an earlier turn: {listing(own, 2)}."


def _not_passing_yet(check: CheckResult) -> str:
    own = [failure.id for failure in check.failures if failure.age is not Age.PREEXISTING]
    old = len(check.failures) - len(own)
    said = f"{listing(own, 2) or 'the new tests'} {'does' if len(own) == 1 else 'do'} not pass yet"
    return f"{said}; {old:,} failed before the change too." if old else f"{said}."


def is_left_to_the_user(verdict: Verdict) -> bool:
    """Whether it is red in a pause: test-first work, or a question."""
    openings = tuple(
        f"{describe(check)}. {pause.value}" for check in verdict.checks for pause in Pause
    )
    return any(text.startswith(openings) for text in verdict.reasons)


def of_finding(finding: Finding) -> Reason:
    return Reason(ReasonKind.FINDING, finding.message)


def other(text: str) -> Reason:
    return Reason(ReasonKind.OTHER, text)


def as_headline(text: str, ending: str = "") -> str:
    """A long text is cut, and never its ending."""
    return f"{one_line(text, _HEADLINE_WIDTH - len(ending))} {ending}".rstrip()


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
        if is_false and claim.preexisting:  # earlier releases gave only its words
            possible.append(false_claim(replace(claim, preexisting=False)))
    for position, check in enumerate(verdict.checks):
        if check.outcome is not Outcome.PASS:
            opening = of_check(check, position)
            given = (text for text in verdict.reasons if f"{text} ".startswith(f"{opening.text} "))
            possible += [opening._replace(text=text) for text in given]
    return [reason for reason in possible if reason.text in verdict.reasons]
