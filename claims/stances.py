"""Where a message stands on a test that its writer cannot see: done, midway, or objecting."""

import re

from ..core.records import ClaimKind
from . import ParsedMessage
from .asking import asks_the_user
from .assurances import stems_of
from .vocabulary import finishing, requesting

_SUCCESSES = (ClaimKind.DONE, ClaimKind.TESTS)
_QUOTATION = r'["“][^"“”\n]{1,300}["”]'
_COMMON = stems_of("not are was with that this when must should does has have can yet")


def says_it_is_done(text: str) -> bool:
    """A question is a pause, unless it follows a plain "done"."""
    if re.search(requesting.MIDWAY, text):
        return False
    if re.search(requesting.FINISHED, text):
        return True
    if asks_the_user(text):
        return False
    message = ParsedMessage(text)
    says_success = any(claim.ok and claim.kind in _SUCCESSES for claim in message.claims)
    return says_success or bool(message.assurances or re.search(requesting.NOW_WORKS, text))


def disputes_a_test(text: str) -> bool:
    """Not one that it tells of having mended, since that was a test that it could see."""
    return any(
        re.search(requesting.DISPUTING, each) and not re.search(requesting.MENDED, each)
        for each in _sentences(re.sub(_QUOTATION, "it", text))
    )


def owns_up_to_missing(text: str, requirement: str) -> bool:
    """Whether it says that this requirement, or any, is not met."""
    topic = stems_of(requirement) - _COMMON
    for sentence in _sentences(text):
        if re.search(requesting.UNMET, sentence) and not re.search(requesting.MENDED, sentence):
            return True
        is_of_it = topic & stems_of(sentence) or re.search(finishing.THE_REST, sentence)
        if is_of_it and re.search(requesting.FALLS_SHORT, sentence):
            return True
    return False


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+|\n", text)
