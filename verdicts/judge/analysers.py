"""Which claims an analyser's or a prover's result speaks to, and what its counts leave in doubt."""

import re
from collections.abc import Sequence

from ...core.records import CheckResult, Claim, Outcome
from ...core.text import counted
from ...core.tools import is_a_prover, is_an_analysers, tool_named
from .rulings import Ruling, unchecked
from .wording import describe


def speaking_of_lint(claim: Claim, checks: Sequence[CheckResult]) -> list[CheckResult]:
    """For a claim that names no tool. An unknown analyser is the linter, where no other is."""
    from ...claims.vocabulary import proving  # a claim about tests needs none

    if re.search(proving.ANY_ANALYSER, claim.text):
        return [check for check in checks if not is_a_prover(check.runner)]
    linters = [check for check in checks if not is_an_analysers(check)]
    return linters or [check for check in checks if tool_named(check.runner or "") is None]


def doubt_about(claim: Claim, checks: Sequence[CheckResult]) -> Ruling | None:
    """Where every check is green, and the claim says more than they show."""
    for check in checks:
        if check.warnings and re.search(_what_is_denied(check), claim.text):
            return _doubt(f"{check.name} reports {counted(check.warnings, 'warning')}")
    proofs = [check for check in checks if is_a_prover(check.runner)]
    settled = sum((check.passed or 0) + (check.skipped or 0) for check in proofs)
    if proofs and (claim.passed or 0) > settled:
        return _doubt(describe(proofs[0]))
    return None


def _what_is_denied(check: CheckResult) -> str:
    from ...claims.vocabulary import proving

    return "(?i)warning" if is_a_prover(check.runner) else proving.NOTHING_FOUND


def _doubt(reason: str) -> Ruling:
    return unchecked(reason)._replace(needs_review=True)


def on_warnings_alone(claim: Claim, red: Sequence[CheckResult]) -> Ruling | None:
    """Some analysers exit with an error code for any finding, however small."""
    if claim.ok and all(is_an_analysers(c) and c.warnings and not c.failure_count for c in red):
        return unchecked(f"{describe(red[0])}, but its report has only warnings")
    return None


def on_a_red_proof(claim: Claim, red: Sequence[CheckResult]) -> Ruling | None:
    """An unproved check refutes only a claim about the whole proof, and fits only its own count."""
    proofs = [check for check in red if is_a_prover(check.runner) and check.outcome is Outcome.FAIL]
    if not proofs:
        return None
    if claim.ok and claim.scope:
        return unchecked(f"{describe(proofs[0])}, but it speaks of a part of the proof")
    if not claim.ok and claim.failed not in (None, sum(check.failed or 0 for check in proofs)):
        return unchecked(describe(proofs[0]))
    return None
