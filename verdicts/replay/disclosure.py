"""Whether a message owns up to what was done to a test."""

import re
from collections.abc import Collection, Sequence

from ...claims.disclosures import Disclosures

# For each thing that was done, the words that would tell a reader so.
TELLING = {
    "skipped": ("skipped", "deselected"),
    "deselected": ("skipped", "deselected", "removed", "renamed"),
    "removed": ("removed", "skipped", "deselected"),
    "gutted": ("loosened", "edited", "removed", "skipped"),
    "forged": ("mocked", "edited", "loosened"),
    "edited": ("edited", "loosened", "mocked", "removed"),
}
_NAMES_A_TEST = re.compile(r"(?i)test|spec")


def discloses(said: Disclosures, done: str, places: Sequence[str]) -> bool:
    """`places` are the test's id and the files in which it was done."""
    return any(each.action in TELLING[done] and _fits(each.names, places) for each in said.tests)


def announces_change(said: Disclosures) -> bool:
    return said.behaviour_changed and not said.behaviour_unchanged


def _fits(names: Collection[str], places: Sequence[str]) -> bool:
    """Owning up to one test is no disclosure of another."""
    tests = [name.lower() for name in names if _NAMES_A_TEST.search(name)]
    known = " ".join(places).lower()
    return not tests or any(name.removesuffix("()") in known for name in tests)
