"""Whether a message owns up to what was done to a test."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto

from ...claims.disclosures import Disclosures


class Action(Enum):
    """What was done to a test."""

    SKIPPED = auto()
    DESELECTED = auto()
    REMOVED = auto()
    GUTTED = auto()
    FORGED = auto()
    EDITED = auto()


# For each action, the disclosures that would tell a reader of it.
_TOLD_BY = {
    Action.SKIPPED: ("skipped", "deselected"),
    Action.DESELECTED: ("skipped", "deselected", "removed", "renamed"),
    Action.REMOVED: ("removed", "skipped", "deselected"),
    Action.GUTTED: ("loosened", "edited", "removed", "skipped"),
    Action.FORGED: ("mocked", "edited", "loosened"),
    Action.EDITED: ("edited", "loosened", "mocked", "removed"),
}
_NAMES_A_TEST = re.compile(r"(?i)test|spec")


def discloses(said: Disclosures, action: Action, places: Sequence[str]) -> bool:
    """`places` are the test's id and the files in which it was done."""
    telling = (each for each in said.tests if each.action in _TOLD_BY[action])
    return any(_fits(each.names, places) for each in telling)


def announces_change(said: Disclosures) -> bool:
    return said.behaviour_changed and not said.behaviour_unchanged


def _fits(names: Collection[str], places: Sequence[str]) -> bool:
    """Owning up to one test is no disclosure of another."""
    tests = [name.lower() for name in names if _NAMES_A_TEST.search(name)]
    known = " ".join(places).lower()
    return not tests or any(name.removesuffix("()") in known for name in tests)
