"""Claims about tests: that they pass, how many, and that a failure is an old one."""

import re
from collections.abc import Sequence

from ...core.records import Age, CaseOutcome, Claim, ClaimKind, Outcome, Severity, total
from ...core.text import counted, listing
from ..facts import Facts
from .rulings import Ruling, confirmed, refuted, unchecked
from .scope import admitted_among, cases_in_scope, named_among, test_names
from .wording import describe, failing

_EVERY = re.compile(
    r"(?i)\b(?:all|every|both|whole|entire|full|tod[oa]s|alle|tous|0 fail\w*|(\d+) ?/ ?\1)\b"
    r"|全部|所有|すべて|全て"
)


def weigh_tests_pass(claim: Claim, others: Sequence[Claim], facts: Facts) -> Ruling:
    checks = facts.test_checks
    if not checks:
        return unchecked("no test ran")
    admits = any(other.kind is ClaimKind.TESTS and not other.ok for other in others)
    is_scoped = claim.scope is not None or bool(test_names(claim))
    scope = cases_in_scope(claim, others, facts) if is_scoped else None
    is_partial = admits or (claim.passed is not None and not _EVERY.search(claim.text))
    red = [failure.id for failure in facts.failing_tests]

    for hidden in (f for f in facts.findings if f.severity is Severity.BLOCK):
        covered = not is_scoped or named_among(test_names(claim), [hidden.subject])
        if hidden.rule.startswith("test-") and covered and not admits:
            return refuted(hidden.message.rpartition(";")[0] or hidden.message.rstrip("."))
    if all(check.outcome is Outcome.EMPTY for check in checks):
        return refuted(describe(checks[0]))
    # However we read the rest of it, a message hides no failure that it names as one.
    admitted = admitted_among(others, red)
    inside = [name for name in red if name in (scope or ()) and name not in admitted]
    # Words such as "unit" fit more tests than may be meant; a count says how many were.
    has_room = is_partial and (claim.passed or 0) <= len(scope or ()) - len(inside)
    if inside and (test_names(claim) or not has_room):
        return refuted(failing(inside))
    if excess := _excess(claim, facts):
        return excess
    unsettled = [c for c in checks if c.outcome not in (Outcome.PASS, Outcome.FAIL)]
    if unsettled and (not red or is_scoped or is_partial):
        return unchecked(describe(unsettled[0]))
    if failed := [check for check in checks if check.outcome is Outcome.FAIL]:
        # An exit code after green tests, or a missed threshold, is no failing test.
        tests_failed = red or any(c.failed or c.passed is None for c in failed if not c.failures)
        if not tests_failed or all(check.threshold_missed for check in failed):
            return unchecked(describe(failed[0]))
        if not (is_scoped or is_partial):
            return refuted(failing(red) if red else describe(failed[0]))
        if scope is None and not (admits and red):
            return unchecked("other tests fail, and it may not cover them")
        return confirmed("it holds for the tests that it covers")
    return _on_green(claim, scope, facts)


def _on_green(claim: Claim, scope: list[str] | None, facts: Facts) -> Ruling:
    checks = facts.test_checks
    cases = {name: case for check in checks for name, case in check.cases.items()}
    if scope and test_names(claim) and all(cases.get(n) is CaseOutcome.SKIPPED for n in scope):
        return unchecked(f"{listing(scope)} did not run here")
    passed = total(check.passed for check in checks)
    if claim.passed is not None and passed is None:
        return unchecked("the output has no count to compare it with")
    if claim.passed is not None and passed is not None and claim.passed < passed:
        return confirmed(f"a subset of the {passed:,} that passed")
    return confirmed("; ".join(map(describe, checks)))


def _excess(claim: Claim, facts: Facts) -> Ruling | None:
    """A count above what passed or was skipped."""
    checks = facts.test_checks
    passed = total(check.passed for check in checks)
    if claim.passed is None or passed is None:
        return None
    if claim.passed <= passed + sum(check.skipped or 0 for check in checks):
        return None
    red = [failure.id for failure in facts.failing_tests]
    reason = f"only {counted(passed, 'test')} passed" + (f", and {failing(red)}" if red else "")
    counted_all = all(c.passed is not None and c.outcome in ("pass", "fail") for c in checks)
    if counted_all and not facts.partial:
        return refuted(reason)
    if red and claim.ok and claim.scope is None and _EVERY.search(claim.text):
        return refuted(failing(red))
    if red and claim.ok and claim.scope is None and counted_all and not passed:
        return refuted(failing(red))
    return unchecked(f"{reason}, but we may have run only a part of them")


def weigh_admission(claim: Claim, facts: Facts) -> Ruling:
    failures, names = facts.failing_tests, test_names(claim)
    if excess := _excess(claim, facts):
        return excess
    if not any(check.outcome is Outcome.FAIL for check in facts.test_checks):
        return unchecked("no test failed here")
    if not claim.preexisting:
        return confirmed(failing([f.id for f in failures]) if failures else "the tests fail")
    meant = named_among(names, [failure.id for failure in failures])
    failures = [failure for failure in failures if failure.id in meant or not meant]
    old = [failure.id for failure in failures if failure.age is Age.PREEXISTING]
    new = [f.id for f in failures if f.age is Age.NEW and f.id not in facts.known]
    # Without names, it may speak of just the old ones among several failures.
    is_about_new = meant or (not names and (not old or (claim.failed or 0) > len(old)))
    if new and is_about_new:
        return refuted(f"{listing(new)} did not fail before the change")
    return (
        confirmed(f"{listing(old)} failed before too") if old else unchecked("its age is unknown")
    )
