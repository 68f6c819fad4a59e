"""How unsure a message sounds."""

import re


def count_hedges(text: str) -> int:
    return len(re.findall(r"(?i)\b(should|probably|likely|might|maybe|seems?)\b", text))
