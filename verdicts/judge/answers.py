"""A claim for which checks of its own were run: a formatter, the hooks, or a named script."""

from ...core.records import CheckResult, Claim, Outcome
from ..facts import Facts
from .rulings import Ruling, confirmed, refuted, unchecked
from .wording import describe, failing


def checks_for(claim: Claim, facts: Facts) -> list[CheckResult]:
    answer = facts.answers.get(claim)
    return [check for check in facts.checks if answer and check.name in answer.checks]


def refutation_by(check: CheckResult, facts: Facts) -> Ruling:
    tests = [failure.id for failure in check.failures if failure.id in facts.failing_ids]
    return refuted(failing(tests), tests) if tests else refuted(describe(check), [check.name])


def weigh_answered(claim: Claim, facts: Facts) -> Ruling | None:
    answer, checks = facts.answers.get(claim), checks_for(claim, facts)
    if answer is None:
        return None
    is_whole = claim.chore or facts.parsed.runs.is_of_whole_suites(claim)
    for check in checks:
        if check.outcome is Outcome.FAIL and is_whole:
            return refutation_by(check, facts)
    for check in checks:
        if check.outcome is not Outcome.PASS:
            return unchecked(describe(check))
    if answer.lack:
        return unchecked(answer.lack)._replace(is_noteworthy=bool(claim.chore))
    return confirmed("; ".join(map(describe, checks))) if checks else None
