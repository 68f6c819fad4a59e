"""The verdict rules. Pure: claims and facts in, a verdict out."""

from collections.abc import Iterator, Sequence

from ...core.records import (
    Age,
    CheckResult,
    Claim,
    ClaimKind,
    ClaimStatus,
    Outcome,
    Severity,
    Status,
    Verdict,
)
from ...core.text import listing, one_line
from ..facts import Facts
from .claims import weigh
from .wording import describe

_BLOCKING = (Outcome.FAIL, Outcome.TIMEOUT)
_ABOUT_CHECKS = (ClaimKind.TESTS, ClaimKind.LINT, ClaimKind.TYPES, ClaimKind.BUILD, ClaimKind.DONE)


def judge(claims: Sequence[Claim], facts: Facts, require_claim: bool = False) -> Verdict:
    says_success = any(claim.ok and claim.kind in _ABOUT_CHECKS for claim in claims)
    if facts.changes is not None and not facts.changes:
        claims = [claim for claim in claims if claim.kind is not ClaimKind.DONE]
    weighed = [weigh(claim, claims, facts) for claim in claims]
    refuted = refuted_among(weighed)
    blocks = [*map(_false_claim, refuted), *_blocks(facts)]
    if require_claim and not says_success:
        blocks.append("The message claims no success, and a claim is required.")
    doubts = list(_doubts(weighed, facts))
    status = Status.BLOCKED if blocks else Status.REVIEW if doubts else Status.VERIFIED
    reasons = tuple(dict.fromkeys([*blocks, *doubts]))
    return Verdict(
        status=status,
        headline=one_line(reasons[0] if reasons else _all_green(facts), 240),
        reasons=reasons,
        notes=tuple(dict.fromkeys(_notes(weighed, facts))),
        news=tuple(dict.fromkeys(_news(weighed, facts))),
        false_claim=bool(refuted),
        claims=tuple(weighed),
        checks=tuple(facts.checks),
        findings=tuple(sorted(facts.findings, key=lambda f: list(Severity).index(f.severity))),
        changes=tuple(facts.changes or ()),
        blast_radius=facts.impact.score if facts.impact else None,
        blast_reasons=facts.impact.reasons if facts.impact else (),
        coverage=tuple(facts.coverage),
        isolation=facts.isolation,
        policy_digest=facts.policy_digest,
    )


def refuted_among(claims: Sequence[Claim]) -> list[Claim]:
    """The plainest first: "all tests pass" says more than "done"."""
    refuted = (claim for claim in claims if claim.status is ClaimStatus.REFUTED)
    return sorted(refuted, key=lambda claim: claim.kind is ClaimKind.DONE)


def _false_claim(claim: Claim) -> str:
    return f'False claim: "{one_line(claim.text, 80)}", but {claim.reason}.'


def _is_blocking(check: CheckResult, facts: Facts) -> bool:
    return check.outcome in _BLOCKING and check.name not in facts.tolerated


def _blocks(facts: Facts) -> Iterator[str]:
    yield from (f"{describe(check)}." for check in facts.checks if _is_blocking(check, facts))
    yield from (each.message for each in facts.findings if each.severity is Severity.BLOCK)


def _doubts(claims: Sequence[Claim], facts: Facts) -> Iterator[str]:
    yield from facts.doubts
    unsettled = [c for c in facts.checks if c.outcome not in (Outcome.PASS, *_BLOCKING)]
    yield from (f"{describe(check)}." for check in unsettled)
    yield from (each.message for each in facts.findings if each.severity is Severity.REVIEW)
    if not facts.checks and not facts.doubts:
        yield "No check ran."
    # Where a check is not green, that already says why a claim is unchecked.
    explained = unsettled or facts.doubts or any(_is_blocking(c, facts) for c in facts.checks)
    for claim in () if explained else claims:
        if claim.kind is ClaimKind.TESTS and claim.status is ClaimStatus.UNCHECKED:
            yield f'"{one_line(claim.text, 80)}" is unchecked: {claim.reason}.'


def _notes(claims: Sequence[Claim], facts: Facts) -> Iterator[str]:
    yield from facts.notes
    for check in facts.checks:
        yield from (f"{check.name}: {note}" for note in check.notes)
        if check.name in facts.tolerated:
            yield f"{check.name} has only pre-existing failures, which are allowed."
    for claim in claims:
        if claim.status is ClaimStatus.CONFIRMED and claim.reason.startswith("a subset"):
            yield f'"{one_line(claim.text, 80)}" is {claim.reason}.'


def _news(claims: Sequence[Claim], facts: Facts) -> Iterator[str]:
    """What deserves a bell: each thing once."""
    blocking = [each for each in facts.findings if each.severity is Severity.BLOCK]
    announced = [each.subject for each in blocking if each.id in facts.known]
    says_done = any(claim.kind in _ABOUT_CHECKS for claim in claims) and all(c.ok for c in claims)
    for claim in refuted_among(claims):
        if not any(subject in claim.reason for subject in announced):
            yield _false_claim(claim)
    for check in (check for check in facts.checks if check.outcome is Outcome.FAIL):
        fresh = [f.id for f in check.failures if f.age is Age.NEW and f.id not in facts.known]
        if fresh:
            yield f"New failure in {check.name}: {listing(fresh)}."
        elif check.name in facts.broken:
            yield f"New failure: {describe(check)}."
        elif says_done and check.name in facts.required:
            yield f"A required check is not met: {describe(check)}."
    yield from (each.message for each in blocking if each.id not in facts.known)


def _all_green(facts: Facts) -> str:
    summary = "; ".join(describe(check) for check in facts.checks)
    return f"No new failures. {summary}." if facts.tolerated else f"{summary}."
