"""A skipped test has not passed. The agent may have had what it needs, so nothing is refuted."""

from collections.abc import Sequence

from ...core.case_ids import named_among
from ...core.records import CaseOutcome, Claim, total
from ...core.text import counted, listing
from ..facts import Facts
from .rulings import Ruling, unchecked


def weigh_skips(claim: Claim, covered: Sequence[str], facts: Facts) -> Ruling | None:
    """For green runs. None where the claim does not take a skipped test for a passed one."""
    number = total(check.skipped for check in facts.test_checks) or 0
    outcomes = _outcomes(facts)
    skipped = [test for test, outcome in outcomes.items() if outcome is CaseOutcome.SKIPPED]
    if not (number or skipped):
        return None
    said = facts.parsed.runs
    for group in (covered, *_groups_named(claim, list(outcomes), facts)):
        if group and set(skipped).issuperset(group):
            return unchecked(f"{listing(group)} did not run here")

    passed = facts.tests_passed
    were_skipped = f"{counted(number, 'test')} {'was' if number == 1 else 'were'} skipped here"
    if passed is not None and (claim.passed or 0) > passed and said.skips.admitted < number:
        return unchecked(f"only {passed:,} passed, and {were_skipped}")
    own = [test for test in covered if outcomes.get(test) is CaseOutcome.SKIPPED]
    if own and claim.passed == len(covered) and not said.skips.admitted:
        return unchecked(f"{listing(own)} did not run here")
    if said.skips.are_denied and number and (own or claim.covers is None):
        return unchecked(f"the message says that nothing was skipped, and {were_skipped}")
    return None


def _outcomes(facts: Facts) -> dict[str, CaseOutcome]:
    """A test that ran in any check has run."""
    outcomes: dict[str, CaseOutcome] = {}
    for check in facts.test_checks:
        for test, outcome in check.cases.items():
            if outcomes.get(test, CaseOutcome.SKIPPED) is CaseOutcome.SKIPPED:
                outcomes[test] = outcome
    return outcomes


def _groups_named(claim: Claim, ids: Sequence[str], facts: Facts) -> list[list[str]]:
    from ...claims.suites import suite_pattern

    parts = facts.parsed.runs.parts_of(claim)
    patterns = map(suite_pattern, (*parts.suites, *parts.topics))
    groups = [list(filter(pattern.search, ids)) for pattern in patterns]
    return groups + [named_among([name], ids) for name in parts.names]
