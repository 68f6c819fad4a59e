"""A claim that the work is done: the first rule that holds."""

from typing import NamedTuple

from ...core.case_ids import CaseId, named_among
from ...core.records import CaseOutcome, Claim, Outcome, Severity
from ...core.text import listing
from ..facts import Facts
from .rulings import Ruling, confirmed, first_ruling, refuted, unchecked
from .scope import names_in_scope
from .wording import failing


class _Done(NamedTuple):
    claim: Claim
    facts: Facts


def _a_test_that_it_fixed_fails(done: _Done) -> Ruling | None:
    if done.claim.action != "fixed":
        return None
    if named := named_among(names_in_scope(done.claim), done.facts.failing_ids):
        return refuted(failing(named), named)
    return None


def _it_hides_a_regression(done: _Done) -> Ruling | None:
    """Who names what broke, in whatever words, has hidden nothing."""
    facts = done.facts
    broken = [test for test in facts.failing_ids if test in facts.broken]
    if unnamed := [test for test in broken if not CaseId(test).is_named_in(facts.message)]:
        return refuted(f"{failing(unnamed)}, and passed before the change", unnamed)
    return None


def _the_tests_that_it_fixed_pass(done: _Done) -> Ruling | None:
    names, facts = names_in_scope(done.claim), done.facts
    if not names or not _is_green(facts):
        return None
    cases = {test: how for check in facts.test_checks for test, how in check.cases.items()}
    named = [named_among([name], list(cases)) for name in names]
    if all(tests and all(cases[test] is CaseOutcome.PASSED for test in tests) for tests in named):
        return confirmed(f"{listing(names)} {'passes' if len(names) == 1 else 'pass'}")
    return None


def _the_tasks_criteria_are_met(done: _Done) -> Ruling | None:
    met = [check.name for check in done.facts.checks if check.name in done.facts.criteria]
    if met and _is_green(done.facts):
        return confirmed(f"this task's criteria are met: {listing(met)}")
    return None


def _only_the_usual_checks_pass(done: _Done) -> Ruling | None:
    """They passed before the work began, too."""
    if _is_green(done.facts):
        return unchecked("the checks pass, but none is a criterion for this task")
    return None


def _is_green(facts: Facts) -> bool:
    has_passed = bool(facts.checks) and all(c.outcome is Outcome.PASS for c in facts.checks)
    return has_passed and all(finding.severity is Severity.NOTE for finding in facts.findings)


_RULES = (
    _a_test_that_it_fixed_fails,
    _it_hides_a_regression,
    _the_tests_that_it_fixed_pass,
    _the_tasks_criteria_are_met,
    _only_the_usual_checks_pass,
)


def weigh_done(claim: Claim, facts: Facts) -> Ruling:
    ruling = first_ruling(_RULES, _Done(claim, facts))
    return ruling or unchecked("the checks neither show it nor rule it out")
