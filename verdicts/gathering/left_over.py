"""Edits that no verdict covered when their session ended. They are in the next turn's base."""

from ...core.records import Age, Outcome
from ...evidence.change import Change
from ..facts import Facts
from .baseline import aged, broken_tests
from .checking import Checking
from .failures import with_age
from .runs import Runs, counterpart


def date_failures(change: Change, checking: Checking, runs: Runs, facts: Facts) -> None:
    """What they broke is not old, though it is not the doing of this turn's agent either."""
    for check, result in checking.ran:
        if result.outcome is not Outcome.FAIL:
            continue
        results = runs.for_comparison(check, change.base, "the code before earlier edits")
        on_base = counterpart(results, result)
        if on_base is None:
            continue
        since = aged(result, on_base, change, check)
        new = {each.id for each in since.failures if each.age is Age.NEW}
        for position, shown in enumerate(facts.checks):
            if (shown.name, shown.kind) != (result.name, result.kind):
                continue
            theirs = new & {each.id for each in shown.failures if each.age is not Age.NEW}
            if theirs:
                facts.checks[position] = with_age(shown, theirs, Age.NEW)
                facts.known |= theirs
                facts.left_over |= theirs & broken_tests(since, on_base, change, check)
                facts.tolerated.discard(result.name)
                facts.tolerable.discard(result.name)
