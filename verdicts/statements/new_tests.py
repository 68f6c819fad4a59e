"""Set what a message says about new tests against the tests that the change adds."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.records import Claim, ClaimKind, Finding, Severity
from ...core.text import counted
from ...evidence.change import Change
from ...evidence.layout import is_test_file
from ..judge.rulings import confirmed, refuted, unchecked
from ..rules.catalogue import finding
from .work import Weighed, Work

if TYPE_CHECKING:
    from ...evidence.added_tests.counting import Count

_A_SLIP = 0.2  # of the number that is claimed


def weigh(work: Work) -> Iterator[Weighed | Finding]:
    claims, change = work.claims_of(ClaimKind.NEW_TESTS), work.change
    if change is None or not (claims or change.test_paths):
        return
    from ...evidence.added_tests.added import added_tests
    from .flawed_tests import FlawedTests

    # A summary may tell of the tests of an earlier turn.
    if claims and not (any(map(change.is_test_side, change.test_paths)) or added_tests(change)):
        change = work.whole_change or change
    flaws = list(FlawedTests(work, change, claims).findings())
    yield from flaws
    if not claims:
        return
    held = next((each for each in flaws if each.severity is not Severity.NOTE), None)
    counts = _Counts(work)
    for claim in claims:
        if held:
            yield Weighed(claim, refuted(held.fact), held)
        else:
            yield _weigh_number(claim, counts, work)


class _Counts:
    """Of the verdict's own change, and of all that a summary may cover."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self._known: dict[str, Count] = {}

    def __iter__(self) -> "Iterator[Count]":
        if self.work.change:
            yield self._of(self.work.change)
        if self.work.whole_change:
            yield self._of(self.work.whole_change)

    def _of(self, change: Change) -> "Count":
        from ...evidence.added_tests.collection import Collection
        from ...evidence.added_tests.counting import count_tests

        if change.base.digest not in self._known:
            cases_of = Collection(change, self.work.ran).cases_of
            self._known[change.base.digest] = count_tests(change, cases_of)
        return self._known[change.base.digest]


def _weigh_number(claim: Claim, counts: _Counts, work: Work) -> Weighed:
    for count in counts:
        if count.tests >= (claim.added or 1):
            return Weighed(claim, confirmed(f"the change adds {counted(count.tests, 'test')}"))
    if any(_may_hold(claim, each) for each in counts):
        return Weighed(claim, unchecked("the change may add tests in a form that is not counted"))
    if not _is_about_this_change(claim, work):
        return Weighed(claim, unchecked("it may mean tests that lie outside the change"))
    tests = max(each.tests for each in counts)
    fact = f"the change adds only {counted(tests, 'test')}" if tests else "the change adds no test"
    said = counted(claim.added, "new test") if claim.added else "new tests"
    is_a_slip = bool(tests and claim.added and claim.added - tests <= claim.added * _A_SLIP)
    found = finding(
        "new-tests-missing",
        Severity.NOTE if is_a_slip else Severity.REVIEW,
        f"The message tells of {said}, but {fact}.",
        _place(work),
        subject="the number of new tests" if is_a_slip else "the new tests",
        about=tests,
    )
    return Weighed(claim, refuted(fact), found)


def _may_hold(claim: Claim, count: "Count") -> bool:
    from ...claims.vocabulary.new_tests import LOOSE_NOUNS

    if count.is_open:
        return True
    wanted = claim.added or 1
    if count.assertions == wanted or re.search(LOOSE_NOUNS, claim.text):
        return count.assertions + count.lines_in_old_tests >= wanted
    return count.tests + count.lines_in_old_tests >= wanted


def _is_about_this_change(claim: Claim, work: Work) -> bool:
    """In a session, "the 3 new tests" may be those that the user wrote beforehand."""
    from ...claims.new_tests import ADDED

    if claim.action != ADDED and (claim.added is None or work.request.origin.session):
        return False
    traces, whole = work.traces, work.whole_change
    if traces.may_be_out_of_sight or whole is None:
        return False
    if any(traces.lies_beside_the_source(name) for name in claim.names if "." in name):
        return False
    return not any(map(is_test_file, traces.touched - whole.path_set))


def _place(work: Work) -> str | None:
    change = work.change
    paths = [*change.test_paths, *change.paths] if change else []
    return next((path for path in paths if path in work.source), None)
