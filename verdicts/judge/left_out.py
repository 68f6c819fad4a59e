"""What follows from checks that did not run, since the change touches none of their `paths`."""

from ...core.records import CheckKind, Claim, ClaimKind, ClaimStatus
from ...core.text import listing
from ..facts import Facts
from .rulings import Ruling
from .scope import tests_in_scope


def why_left_out(facts: Facts) -> str:
    names = listing(list(facts.left_out))
    whose = "its" if len(facts.left_out) == 1 else "their"
    return f"Left out {names}: the change touches none of {whose} paths."


def left_out_for(claim: Claim, facts: Facts) -> list[str]:
    """The checks that would have spoken to a claim."""
    kinds = {claim.kind.value}
    if claim.kind is ClaimKind.TESTS and not facts.of_kind(CheckKind.TESTS):
        kinds.add(CheckKind.OTHER.value)
    return [name for name, kind in facts.left_out.items() if kind.value in kinds]


def within_what_ran(claim: Claim, ruling: Ruling, facts: Facts) -> Ruling:
    """A claim is confirmed only as far as the checks that ran cover it."""
    names = left_out_for(claim, facts)
    if not names or not claim.ok or ruling.status is ClaimStatus.REFUTED:
        return ruling
    counts_some = claim.passed is not None and not claim.counts_all
    is_covered = counts_some or claim.tools or tests_in_scope(claim, facts)
    if ruling.status is ClaimStatus.CONFIRMED and is_covered:
        return ruling
    reason = f"not checked in full, since {listing(names)} did not run ({ruling.reason})"
    return Ruling(ClaimStatus.UNCHECKED, reason, is_noteworthy=True)
