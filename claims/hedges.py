"""How unsure a message sounds."""

from .reading import Reading
from .roles import Role
from .tokens import count_role


def hedges_in(reading: Reading) -> int:
    """Count words such as "should" and "probably" in the prose, leaving out questions."""
    prose = [each for each in reading.sentences if not each.output and not each.question]
    return sum(count_role(sentence.tokens, Role.HEDGE) for sentence in prose)
