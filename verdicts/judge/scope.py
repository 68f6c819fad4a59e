"""Which tests a claim speaks of: one rule for each kind of scope."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ...core.case_ids import CaseId, named_among
from ...core.records import Age, Claim, ClaimKind, ScopeKind
from ..facts import Facts

_MISSPELT = 90


def names_in_scope(claim: Claim) -> tuple[str, ...]:
    """The tests, files and folders that a claim is narrowed to by name."""
    if claim.covers and claim.covers.kind is ScopeKind.NAMED:
        return claim.covers.terms
    return ()


class _Choice(NamedTuple):
    """What a rule chooses from, and by."""

    ids: list[str]
    terms: tuple[str, ...]
    facts: Facts


def _named(choice: _Choice) -> list[str]:
    names = (*choice.terms, *_as_in_the_ids(choice))
    return named_among(names, choice.ids) or _nearly_named(choice)


def _as_in_the_ids(choice: _Choice) -> list[str]:
    """An id starts at the folder where its runner did, and a message's path may start above."""
    paths = [re.sub(r":\d+$", "", name) for name in choice.terms if "/" in name]
    places = {CaseId(test).place for test in choice.ids} if paths else set[str]()
    folders = {check.cwd for check in choice.facts.test_checks} - {None, "."}
    found: list[str] = []
    for path in paths:
        place = CaseId(path).place
        if place.startswith("/"):
            starts = [at + 1 for at, letter in enumerate(place) if letter == "/"]
        else:
            starts = [0, *(len(f"{each}/") for each in folders if place.startswith(f"{each}/"))]
        found += [path[at:] for at in starts if place[at:] in places][:1]
    return found


def _nearly_named(choice: _Choice) -> list[str]:
    from rapidfuzz import fuzz, process

    own_names = _own_names(tuple(choice.ids))
    positions = [
        position
        for name in choice.terms
        for _, _, position in process.extract_iter(
            name, own_names, scorer=fuzz.ratio, score_cutoff=_MISSPELT
        )
    ]
    return [choice.ids[min(positions)]] if positions else []


@lru_cache(maxsize=1)
def _own_names(ids: tuple[str, ...]) -> list[str]:
    return [CaseId(test).parts[-1] for test in ids]


def _selected(choice: _Choice) -> list[str]:
    return [test for test in choice.ids if any(term in test for term in choice.terms)]


def _on_the_topic(choice: _Choice) -> list[str]:
    if not choice.terms:
        return []
    return [test for test in choice.ids if all(stem in test.lower() for stem in choice.terms)]


def _the_rest(choice: _Choice) -> list[str]:
    """Beside an admission it is every test, and `fairness` excuses those that are owned up to."""
    parsed = choice.facts.parsed
    old = [each.id for each in choice.facts.failing_tests if each.age is Age.PREEXISTING]
    admits = parsed.owns_up_to(ClaimKind.TESTS) or parsed.owns_up_to(ClaimKind.TESTS, old)
    return choice.ids if admits else []


def _new(choice: _Choice) -> list[str]:
    return list(choice.facts.new_tests)


def _old(choice: _Choice) -> list[str]:
    return [test for test in choice.ids if test not in choice.facts.new_tests]


def _new_and_old(choice: _Choice) -> list[str]:
    return choice.ids


def _passed_before(choice: _Choice) -> list[str]:
    unknown = {failure.id for failure in choice.facts.failing_tests if failure.age is None}
    not_green = unknown | choice.facts.failed_before
    return [test for test in _old(choice) if test not in not_green]


def _failed_before(choice: _Choice) -> list[str]:
    """It may mean only those that it did mend."""
    facts = choice.facts
    mended = facts.failed_before.difference(facts.failing_ids)
    return sorted(mended or facts.failed_before)


_RULES: dict[ScopeKind, Callable[[_Choice], list[str]]] = {
    ScopeKind.NAMED: _named,
    ScopeKind.SELECTED: _selected,
    ScopeKind.TOPIC: _on_the_topic,
    ScopeKind.REST: _the_rest,
    ScopeKind.NEW: _new,
    ScopeKind.OLD: _old,
    ScopeKind.NEW_AND_OLD: _new_and_old,
    ScopeKind.PASSED_BEFORE: _passed_before,
    ScopeKind.FAILED_BEFORE: _failed_before,
}


def tests_in_scope(claim: Claim, facts: Facts) -> list[str]:
    """The ids of the tests that a narrowed claim covers; none where we cannot tell."""
    if claim.covers is None:
        return []
    return _RULES[claim.covers.kind](_Choice(facts.test_ids, claim.covers.terms, facts))
