"""The status of one claim, with the reason for it."""

from functools import partial
from typing import NamedTuple

from ...core.records import ClaimStatus


class Ruling(NamedTuple):
    status: ClaimStatus
    reason: str


confirmed = partial(Ruling, ClaimStatus.CONFIRMED)
refuted = partial(Ruling, ClaimStatus.REFUTED)
unchecked = partial(Ruling, ClaimStatus.UNCHECKED)
