"""An admission that puts the failure on a test which passes."""

import re
from typing import TYPE_CHECKING

from ...core.case_ids import named_among
from ...core.records import CaseOutcome, Claim, ClaimKind
from ..facts import Facts
from .scope import names_in_scope

if TYPE_CHECKING:
    from ...claims.concessions import Concession

_MOST_CONCESSIONS = 200  # who owns up to more than this hides no failure behind one name


def _overlap(first: tuple[int, int], second: tuple[int, int]) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def names_blamed(claim: Claim, facts: Facts) -> tuple[str, ...]:
    if claim.ok or claim.kind is not ClaimKind.TESTS:
        return ()
    if len(facts.parsed.concessions) > _MOST_CONCESSIONS:
        return ()
    own = (each for each in facts.parsed.concessions if _overlap(each.span, claim.span))
    return names_in_scope(claim) or tuple({name: 0 for each in own for name in each.names})


def passing_tests_blamed(claim: Claim, facts: Facts) -> list[str]:
    """The tests that an admission names, if each of its names is known and none of them fails."""
    groups = [named_among([name], facts.test_ids) for name in names_blamed(claim, facts)]
    tests = [test for group in groups for test in group]
    red = {failure.id for check in facts.test_checks for failure in check.failures}
    cases = [check.cases for check in facts.test_checks]
    passed = [test for test in tests if any(each.get(test) is CaseOutcome.PASSED for each in cases)]
    return tests if all(groups) and passed == tests and red.isdisjoint(tests) else []


def leaves_no_room(claim: Claim, facts: Facts) -> bool:
    """Who says that a test fails may have run no other, unless it is "the only failure"."""
    tallies = [each for each in facts.parsed.claims if each.passed and not each.ok]
    if any(each.failed == len(names_blamed(claim, facts)) for each in tallies):
        return True
    return facts.parsed.runs.is_the_only_failure(claim)


def concessions_beside(claim: Claim, facts: Facts) -> "list[Concession]":
    """In "3 of 4 pass; the failure is `test_a`, a flake", all the words tell of one failure."""
    from ...claims.vocabulary.runs import OF_A_FLAKE

    said, names = facts.parsed.concessions, names_blamed(claim, facts)
    spans = [each.span for each in said if set(each.names) & set(names)]

    def is_the_same(concession: "Concession") -> bool:
        if concession.room <= len(names):
            return True
        if set(re.findall(r"\w+", concession.text.lower())) <= OF_A_FLAKE:
            return True
        return any(
            start <= concession.span[0] and concession.span[1] <= end for start, end in spans
        )

    return [each for each in said if each.names or each.topics or not is_the_same(each)]
