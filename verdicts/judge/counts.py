"""A count of passing tests that is higher than ours."""

from ...core.records import CheckResult, Claim, Outcome
from ...core.text import counted
from ..facts import Facts
from .rulings import Ruling, refuted, unchecked
from .wording import failing


def weigh_excess(claim: Claim, facts: Facts) -> Ruling | None:
    """None where the count is not above what passed or was skipped."""
    passed, red = facts.tests_passed, facts.failing_ids
    if claim.passed is None or passed is None:
        return None
    if claim.passed <= passed + sum(check.skipped or 0 for check in facts.test_checks):
        return None

    reason = f"only {counted(passed, 'test')} passed"
    if red:
        reason += f", and {failing(red, facts.unlisted_beside(red))}"
    if _every_run_is_counted(facts) and not facts.partial:
        return refuted(reason, red)
    if red and _cannot_mean_other_tests(claim, facts):
        return refuted(failing(red, facts.unlisted_beside(red)), red)
    return unchecked(f"{reason}, but holdsup may have run only some of the tests")


def _every_run_is_counted(facts: Facts) -> bool:
    return all(map(_is_counted, facts.test_checks))


def _is_counted(check: CheckResult) -> bool:
    return check.passed is not None and check.outcome in (Outcome.PASS, Outcome.FAIL)


def _cannot_mean_other_tests(claim: Claim, facts: Facts) -> bool:
    """Whether a failure in the part that we ran refutes it, whatever the rest would give."""
    if not claim.ok or claim.covers is not None:
        return False
    return claim.counts_all or (_every_run_is_counted(facts) and facts.tests_passed == 0)
