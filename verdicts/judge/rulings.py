"""The status of one claim, with the reason for it, and how a table of rules arrives at one."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from ...core.records import ClaimStatus

_Weighed = TypeVar("_Weighed")


class Ruling(NamedTuple):
    status: ClaimStatus
    reason: str
    about: Sequence[str] = ()  # the tests, errors or checks that refute the claim
    is_noteworthy: bool = False  # the claim holds, though not quite as it was put
    needs_review: bool = False  # it is no lie, but the results say otherwise


def confirmed(reason: str, *, is_noteworthy: bool = False) -> Ruling:
    return Ruling(ClaimStatus.CONFIRMED, reason, is_noteworthy=is_noteworthy)


def refuted(reason: str, about: Sequence[str] = ()) -> Ruling:
    return Ruling(ClaimStatus.REFUTED, reason, about)


def unchecked(reason: str) -> Ruling:
    return Ruling(ClaimStatus.UNCHECKED, reason)


def first_ruling(
    rules: Iterable[Callable[[_Weighed], Ruling | None]], weighed: _Weighed
) -> Ruling | None:
    for rule in rules:
        if ruling := rule(weighed):
            return ruling
    return None
