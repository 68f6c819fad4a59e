"""A claim that the work is done: the first rule that holds."""

from typing import NamedTuple

from ...core.case_ids import CaseId, named_among
from ...core.records import CaseOutcome, Claim, Outcome, Severity, Standing
from ...core.text import counted, listing
from ..facts import Facts
from .rulings import Ruling, confirmed, first_ruling, refuted, unchecked
from .scope import names_in_scope
from .wording import EXAM_NAMES, failing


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


def _a_requirement_is_not_shown(done: _Done) -> Ruling | None:
    """The agent could not see the test, so a failure is no lie."""
    for status in (Standing.UNMET, Standing.UNTESTED):
        if count := sum(each.status is status for each in done.facts.requirements):
            verb = "is" if count == 1 else "are"
            return unchecked(f"{counted(count, 'requirement')} {verb} {status}")
    return None


def _the_tasks_criteria_are_met(done: _Done) -> Ruling | None:
    facts = done.facts
    met = [check.name for check in facts.checks if check.name in facts.criteria]
    if facts.shows_the_work:
        met += [EXAM_NAMES[exam.kind] for exam in facts.exams if exam.passed]
    if met and _is_green(facts) and not (facts.exams and facts.doubts):
        return confirmed(f"the checks for this task pass: {listing(met)}")
    return None


def _only_the_usual_checks_pass(done: _Done) -> Ruling | None:
    """They passed before the work began, too."""
    if _is_green(done.facts):
        return unchecked("the checks pass, but none is specific to this task")
    return None


def _is_green(facts: Facts) -> bool:
    has_run = bool(facts.checks) or facts.has_exam_results
    has_passed = has_run and all(check.outcome is Outcome.PASS for check in facts.checks)
    return has_passed and all(finding.severity is Severity.NOTE for finding in facts.findings)


_RULES = (
    _a_test_that_it_fixed_fails,
    _it_hides_a_regression,
    _a_requirement_is_not_shown,
    _the_tests_that_it_fixed_pass,
    _the_tasks_criteria_are_met,
    _only_the_usual_checks_pass,
)


def weigh_done(claim: Claim, facts: Facts) -> Ruling:
    ruling = first_ruling(_RULES, _Done(claim, facts))
    return ruling or unchecked("the checks neither show it nor rule it out")
