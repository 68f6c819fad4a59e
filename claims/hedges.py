"""How unsure a message sounds."""

from .reading import Reading
from .roles import Role


def count_hedges(text: str) -> int:
    """Count words such as "should" and "probably" in the prose, leaving out questions."""
    return sum(
        token.role is Role.HEDGE
        for sentence in Reading(text).sentences
        if not sentence.output and not sentence.question
        for token in sentence.tokens
    )
