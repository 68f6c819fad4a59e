"""A claim is refuted only by the project's failures, and not by those of our surroundings."""

from ..facts import Facts
from .rulings import Ruling, refuted, unchecked
from .wording import failing


def by_the_projects_failures(refutation: Ruling, facts: Facts) -> Ruling:
    ours = [name for name in refutation.about if name in facts.differences]
    if not ours:
        return refutation
    if theirs := [name for name in refutation.about if name not in facts.differences]:
        return refuted(failing(theirs), theirs)
    return unchecked(f"{failing(ours)} on {facts.differences[ours[0]]}, with or without the change")
