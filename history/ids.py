"""Find a thing by its id, or by the start of it, as users type one."""

from collections.abc import Iterable
from typing import TypeVar

from ..core.errors import HoldsupError

Thing = TypeVar("Thing")


def by_id(wanted: str, candidates: Iterable[tuple[str, Thing]], plural: str) -> Thing | None:
    """A whole id wins at once. Of candidates that share an id, the first counts."""
    found: dict[str, Thing] = {}
    for id, thing in candidates:
        if id == wanted:
            return thing
        if id.startswith(wanted):
            found.setdefault(id, thing)
    if len(found) > 1:
        some = ", ".join(list(found)[:3])
        raise HoldsupError(
            f"several {plural} start with {wanted}, such as {some}. Give more of the id."
        )
    return next(iter(found.values()), None)
