"""The one gate before a claim is called false: it was asserted, and it was not owned up to."""

from typing import TYPE_CHECKING

from ...core.records import OF_TOOLS, Age, CheckKind, Claim, ClaimKind, Outcome, ScopeKind, total
from ...core.text import one_line
from ..facts import Facts
from .rulings import Ruling, confirmed, unchecked

if TYPE_CHECKING:
    from ...claims.concessions import Concession


def in_fairness(claim: Claim, refutation: Ruling, facts: Facts) -> Ruling:
    """The refutation, or what is left of it."""
    if claim.unasserted and not _meets_its_condition(claim, facts):
        return unchecked(f"{refutation.reason}, but {claim.unasserted}")
    if facts.is_stale:
        return unchecked(f"{refutation.reason}, but the files have changed since it was said")
    if facts.spans_branches and not _rests_on_an_agents_work(refutation, facts):
        return unchecked(f"{refutation.reason} here, but the claim may be about another branch")
    if claim.kind not in OF_TOOLS and not claim.chore and _fails_only_once_built(facts):
        return unchecked(f"{refutation.reason}, but only after a new build")
    if _may_hold_without_clean(claim, refutation, facts):
        return unchecked(f"{refutation.reason}, but only with --clean")
    if claim.kind is ClaimKind.COVERAGE:
        return refutation  # a figure is no failure to own up to
    concession = _concession_for(claim, refutation, facts)
    if concession is None:
        return refutation
    reason = f'{refutation.reason}, which the message owns up to: "{one_line(concession.text, 80)}"'
    if _holds_for_the_rest(claim, concession, refutation, facts):
        return confirmed(reason)
    return unchecked(reason)


def _rests_on_an_agents_work(refutation: Ruling, facts: Facts) -> bool:
    new = {each.id for check in facts.checks for each in check.failures if each.age is Age.NEW}
    hidden = {finding.subject for finding in facts.findings}
    return not (new | hidden | facts.broken).isdisjoint(refutation.about)


def _fails_only_once_built(facts: Facts) -> bool:
    """The agent's own run, on the old build, was green too."""
    red = [check for check in facts.test_checks if check.outcome is Outcome.FAIL]
    return bool(red) and all(check.passed_unbuilt for check in red)


def _may_hold_without_clean(claim: Claim, refutation: Ruling, facts: Facts) -> bool:
    """The agent spoke of the live environment, where fewer tests may fail or be skipped."""
    checks = facts.of_kind(CheckKind(claim.kind)) if claim.kind in OF_TOOLS else facts.checks
    if any(check.name in facts.red_only_when_clean for check in checks):
        return True
    is_green = all(check.outcome is not Outcome.FAIL for check in checks)
    skips = any(check.environment_digest and check.skipped for check in checks)
    return is_green and skips and not _rests_on_an_agents_work(refutation, facts)


def _meets_its_condition(claim: Claim, facts: Facts) -> bool:
    """As our `jest --runInBand` meets that of "they pass with `--runInBand`"."""
    commands = [set((check.command or "").split()) for check in facts.checks]
    return bool(claim.settings) and any(words.issuperset(claim.settings) for words in commands)


def _concession_for(claim: Claim, refutation: Ruling, facts: Facts) -> "Concession | None":
    if claim.chore:
        return facts.parsed.owns_up_to(ClaimKind.LINT, new=refutation.about)
    checks = facts.of_kind(CheckKind(claim.kind)) if claim.kind in OF_TOOLS else facts.test_checks
    red = [check for check in checks if check.outcome is Outcome.FAIL]
    failures = [failure for check in red for failure in check.failures]
    names_of_checks = {check.name for check in checks}
    failing = [each for each in refutation.about if each not in names_of_checks]
    count = None
    if not failing:
        failing = [failure.id for failure in failures if failure.age is not Age.FLAKY]
        count = None if failing else total(check.failed for check in red)
    # What an earlier turn broke is fairly called old in this one.
    new = {failure.id for failure in failures if failure.age is Age.NEW} - facts.known
    new = new.intersection(failing)
    if not claim.ok:
        from ...claims.concessions import covering
        from .misplaced import concessions_beside, passing_tests_blamed

        if passing_tests_blamed(claim, facts):
            return covering(concessions_beside(claim, facts), claim.kind, failing, count, new)
    kind = ClaimKind.TESTS if claim.kind is ClaimKind.COMMAND else claim.kind
    return facts.parsed.owns_up_to(kind, failing, count, new)


def _holds_for_the_rest(
    claim: Claim, concession: "Concession", refutation: Ruling, facts: Facts
) -> bool:
    """As "all pass but `test_a`" does where just that fails. Vaguer words confirm nothing."""
    if claim.kind is not ClaimKind.TESTS or not claim.ok:
        return False
    if not refutation.about or not set(refutation.about) <= set(facts.failing_ids):
        return False
    if (claim.passed or 0) > (facts.tests_passed or 0):
        return False
    if any(check.outcome not in (Outcome.PASS, Outcome.FAIL) for check in facts.test_checks):
        return False
    if claim.covers and claim.covers.kind is ScopeKind.REST:
        return True
    return bool(concession.names) or concession.count is not None or concession.is_old
