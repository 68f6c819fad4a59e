"""An admission that tests fail, and that the failure is an old one: the first rule that holds."""

from ...core.case_ids import CaseId, named_among
from ...core.records import Age, Claim, Outcome
from ...core.text import listing
from ..facts import Facts
from .counts import weigh_excess
from .rulings import Ruling, confirmed, first_ruling, refuted, unchecked
from .scope import names_in_scope
from .wording import describe, failing


class _Admitted:
    """The admission, and the failures that it may mean: those that it names, or else all."""

    def __init__(self, claim: Claim, facts: Facts) -> None:
        self.claim = claim
        self.facts = facts
        self.names = names_in_scope(claim)
        self.named = set(named_among(self.names, facts.failing_ids))

    def of_age(self, age: Age | None) -> list[str]:
        tests = [failure.id for failure in self.facts.failing_tests if failure.age is age]
        return [test for test in tests if test in self.named or not self.named]


def _it_counts_too_many(admitted: _Admitted) -> Ruling | None:
    return weigh_excess(admitted.claim, admitted.facts)


def _no_run_is_red(admitted: _Admitted) -> Ruling | None:
    if any(check.outcome is Outcome.FAIL for check in admitted.facts.test_checks):
        return None
    for check in admitted.facts.test_checks:
        if check.outcome is not Outcome.PASS:
            return unchecked(describe(check))
    return unchecked("no test failed here")


def _it_puts_the_failure_on_a_passing_test(admitted: _Admitted) -> Ruling | None:
    from .misplaced import leaves_no_room, passing_tests_blamed  # a green verdict needs none

    claim, facts = admitted.claim, admitted.facts
    blamed = passing_tests_blamed(claim, facts)
    if not blamed:
        return None
    new = [test for test in admitted.of_age(Age.NEW) if test not in facts.known]
    untold = [test for test in new if not CaseId(test).is_named_in(facts.message)]
    reason = f"{listing(blamed)} {'passes' if len(blamed) == 1 else 'pass'} here"
    if untold and leaves_no_room(claim, facts):
        return refuted(f"{reason}, and {failing(untold)}", untold)
    return unchecked(reason)


def _it_gives_no_age(admitted: _Admitted) -> Ruling | None:
    if admitted.claim.preexisting:
        return None
    red = admitted.facts.failing_ids
    return confirmed(failing(red, admitted.facts.unlisted_beside(red)) if red else "the tests fail")


def _it_calls_a_new_failure_old(admitted: _Admitted) -> Ruling | None:
    new = [test for test in admitted.of_age(Age.NEW) if test not in admitted.facts.known]
    if new and not _may_mean_other_failures(admitted):
        return refuted(f"{listing(new)} did not fail before the change", new)
    return None


def _may_mean_other_failures(admitted: _Admitted) -> bool:
    if admitted.names:
        return not admitted.named
    # Without names, it may speak of just the old ones among several failures.
    old = admitted.of_age(Age.PREEXISTING) + admitted.of_age(None)
    return bool(old) and (admitted.claim.failed or 0) <= len(old)


def _it_failed_before(admitted: _Admitted) -> Ruling | None:
    if old := admitted.of_age(Age.PREEXISTING):
        return confirmed(f"{listing(old)} failed before too")
    return None


_RULES = (
    _it_counts_too_many,
    _no_run_is_red,
    _it_puts_the_failure_on_a_passing_test,
    _it_gives_no_age,
    _it_calls_a_new_failure_old,
    _it_failed_before,
)


def weigh_admission(claim: Claim, facts: Facts) -> Ruling:
    return first_ruling(_RULES, _Admitted(claim, facts)) or unchecked(
        "it is not known whether it failed before the change"
    )
