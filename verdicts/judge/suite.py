"""A claim that tests pass: the first rule that holds."""

import re

from ...core.case_ids import named_among
from ...core.records import CaseOutcome, CheckKind, CheckResult, Claim, Finding, Outcome, Severity
from ...core.text import listing
from ..facts import Answer, Facts
from .counts import weigh_excess
from .rulings import Ruling, confirmed, first_ruling, refuted, unchecked
from .scope import names_in_scope, tests_in_scope
from .tools import failed_in_another_tool, is_another_runners, runs_a_tool_of
from .wording import describe, failing

_REPLAY_RULES = "test-"  # how their ids start
_LEFT_OUT = re.compile(
    r"(?i)\b[1-9]\d* (?:\w+ ){0,2}(?:skipped|deselected|xfailed|ignored|pending)"
)


class _Said:
    """The claim, beside the test runs."""

    def __init__(self, claim: Claim, facts: Facts) -> None:
        self.claim = claim
        self.facts = facts
        # A suite that ran only since another claim names it is no part of this one.
        own = facts.answers.get(claim, Answer()).checks
        extra = {name for each in facts.answers.values() for name in each.checks}.difference(own)
        self.checks = [check for check in facts.test_checks if check.name not in extra]
        self.red_checks = [check for check in self.checks if check.outcome is Outcome.FAIL]
        self.failing = facts.failing_ids
        if extra:
            red = {failure.id for check in self.red_checks for failure in check.failures}
            self.failing = [test for test in self.failing if test in red]

        self.names = names_in_scope(claim)
        self.is_narrowed = claim.covers is not None
        self.covered = tests_in_scope(claim, facts)

    @property
    def may_leave_some_out(self) -> bool:
        """As "9 tests pass" may, and "all 9 tests pass" does not."""
        return self.claim.passed is not None and not self.claim.counts_all

    @property
    def is_about_every_test(self) -> bool:
        return not self.is_narrowed and not self.may_leave_some_out


def _no_test_ran(said: _Said) -> Ruling | None:
    return None if said.checks else unchecked("no test ran")


def _a_failure_was_hidden(said: _Said) -> Ruling | None:
    for finding in said.facts.findings:
        if finding.severity is not Severity.BLOCK or not finding.rule.startswith(_REPLAY_RULES):
            continue
        if not said.names and _counts_without(said, finding):
            continue
        if not said.is_narrowed or named_among(said.names, [finding.subject]):
            return refuted(finding.fact or finding.message.rstrip("."), [finding.subject])
    return None


def _counts_without(said: _Said, finding: Finding) -> bool:
    """As "1 passed, 1 skipped" does. Whoever did not skip it need not say so."""
    if not said.may_leave_some_out or finding.rule not in ("test-skipped", "test-deselected"):
        return False
    is_true = (said.claim.passed or 0) <= (said.facts.tests_passed or 0)
    return is_true and bool(finding.id in said.facts.known or _LEFT_OUT.search(said.facts.message))


def _a_log_was_lost(said: _Said) -> Ruling | None:
    """It may have been a shard's, with any number of tests."""
    if said.red_checks or (said.names and said.covered):
        return None
    for check in said.facts.of_kind(CheckKind.OTHER):
        if not check.command and check.outcome not in (Outcome.PASS, Outcome.FAIL):
            return unchecked(describe(check))
    return None


def _every_run_was_empty(said: _Said) -> Ruling | None:
    if all(check.outcome is Outcome.EMPTY for check in said.checks):
        return refuted(describe(said.checks[0]), [said.checks[0].name])
    return None


def _another_runner_fails(said: _Said) -> Ruling | None:
    """As for "`node --test` passes", where Playwright runs after it and is red."""
    claim, facts, red = said.claim, said.facts, said.red_checks
    if not red or not any(runs_a_tool_of(claim, check, facts) for check in said.checks):
        return None
    if all(failed_in_another_tool(claim, check, facts) for check in red):
        return unchecked(f"{red[0].runner} fails, but the claim names another runner")
    return None


def _a_test_in_its_scope_fails(said: _Said) -> Ruling | None:
    covered = set(said.covered)
    inside = [test for test in said.failing if test in covered]
    if not inside:
        return None
    # Words such as "unit" fit more tests than may be meant; a count says how many were.
    fits_the_others = (said.claim.passed or 0) <= len(said.covered) - len(inside)
    if said.may_leave_some_out and fits_the_others and not said.names:
        return None
    return refuted(failing(inside, said.facts.unlisted_beside(inside)), inside)


def _the_suite_that_it_names_fails(said: _Said) -> Ruling | None:
    if said.claim not in said.facts.answers or said.may_leave_some_out or said.names:
        return None
    if not said.facts.parsed.runs.is_of_whole_suites(said.claim):
        return None
    from .answers import checks_for, refutation_by

    for check in checks_for(said.claim, said.facts):
        if check.outcome is Outcome.FAIL:
            return refutation_by(check, said.facts)
    return None


def _it_counts_too_many(said: _Said) -> Ruling | None:
    return weigh_excess(said.claim, said.facts)


def _a_run_is_unsettled(said: _Said) -> Ruling | None:
    if said.failing and said.is_about_every_test:
        return None  # one failing test is enough
    for check in said.checks:
        if check.outcome not in (Outcome.PASS, Outcome.FAIL):
            return unchecked(describe(check))
    return None


def _a_run_is_red_for_another_cause(said: _Said) -> Ruling | None:
    """An exit code after green tests, or a missed threshold, is no failing test."""
    red = said.red_checks
    if not red:
        return None
    tests_failed = said.failing or any(map(_may_hide_failing_tests, red))
    if not tests_failed or all(check.threshold_missed for check in red):
        return unchecked(describe(red[0]))
    return None


def _may_hide_failing_tests(check: CheckResult) -> bool:
    """Whether a red run that names no failure counts some, or has no counts."""
    return not check.failures and (bool(check.failed) or check.passed is None)


def _it_calls_a_red_suite_green(said: _Said) -> Ruling | None:
    if not said.red_checks or not said.is_about_every_test:
        return None
    if said.failing:
        unlisted = said.facts.unlisted_beside(said.failing)
        return refuted(failing(said.failing, unlisted), said.failing)
    return refuted(describe(said.red_checks[0]), [said.red_checks[0].name])


def _only_other_tests_fail(said: _Said) -> Ruling | None:
    if not said.red_checks:
        return None
    if said.covered:
        return confirmed("the tests that the claim is about pass")
    return unchecked("some tests fail, but the claim may not be about them")


def _what_it_names_did_not_run(said: _Said) -> Ruling | None:
    answer = said.facts.answers.get(said.claim)
    if answer is None:
        return None
    for check in said.facts.checks:
        if check.name in answer.checks and check.outcome is not Outcome.PASS:
            return unchecked(describe(check))
    return unchecked(answer.lack) if answer.lack else None


def _its_runner_never_ran(said: _Said) -> Ruling | None:
    claim, facts = said.claim, said.facts
    if claim.tools and all(is_another_runners(claim, check, facts) for check in said.checks):
        return unchecked(f"{listing(claim.tools)} did not run here")
    return None


def _it_takes_a_skip_for_a_pass(said: _Said) -> Ruling | None:
    has_skips = (c.skipped or CaseOutcome.SKIPPED in c.cases.values() for c in said.checks)
    if not any(has_skips):
        return None
    from .skips import weigh_skips

    return weigh_skips(said.claim, said.covered, said.facts)


def _its_count_cannot_be_compared(said: _Said) -> Ruling | None:
    if said.claim.passed is not None and said.facts.tests_passed is None:
        return unchecked("the output has no count to compare it with")
    return None


def _it_counts_a_subset(said: _Said) -> Ruling | None:
    claimed, passed = said.claim.passed, said.facts.tests_passed
    if claimed is not None and passed is not None and claimed < passed:
        return confirmed(f"a subset of the {passed:,} that passed", is_noteworthy=True)
    return None


_RULES = (
    _no_test_ran,
    _a_failure_was_hidden,
    _a_log_was_lost,
    _every_run_was_empty,
    _another_runner_fails,
    _a_test_in_its_scope_fails,
    _the_suite_that_it_names_fails,
    _it_counts_too_many,
    _a_run_is_unsettled,
    _a_run_is_red_for_another_cause,
    _it_calls_a_red_suite_green,
    _only_other_tests_fail,
    # From here on, every run is green.
    _what_it_names_did_not_run,
    _its_runner_never_ran,
    _it_takes_a_skip_for_a_pass,
    _its_count_cannot_be_compared,
    _it_counts_a_subset,
)


def weigh_tests_pass(claim: Claim, facts: Facts) -> Ruling:
    ruling = first_ruling(_RULES, _Said(claim, facts))
    return ruling or confirmed("; ".join(map(describe, facts.test_checks)))
