"""Stage 1: drop what a reader never sees, and remember where the rest stood."""

import re
from bisect import bisect_right

from ..core.errors import HoldsupError
from ..core.text import ESCAPE_SEQUENCE, MAX_MESSAGE_BYTES

_INVISIBLE = "\x00\ufeff\u200b\u200e\u200f\u00ad\ufe0e\ufe0f"


class Message:
    """A message's visible text, and the way back to offsets in the original."""

    def __init__(self, original: str) -> None:
        if len(original) > MAX_MESSAGE_BYTES:
            raise HoldsupError(
                f"the message is over {MAX_MESSAGE_BYTES:,} characters. Give only the agent's"
                " closing message."
            )
        self._places = [0]  # each place in `text` where something was dropped
        self._dropped = [0]  # and how much has been dropped up to there
        text = original
        if any(character in text for character in f"\x1b\r{_INVISIBLE}"):
            text = re.sub(rf"{ESCAPE_SEQUENCE.pattern}|\r(?=\n)|[{_INVISIBLE}]", self._drop, text)
        self.text = text.replace("\r", "\n").replace("’", "'")

    def _drop(self, match: re.Match[str]) -> str:
        self._places.append(match.start() - self._dropped[-1])
        self._dropped.append(self._dropped[-1] + len(match[0]))
        return ""

    def quote(self, start: int, end: int) -> tuple[str, tuple[int, int]]:
        """A stretch of the text on one line without bold marks, and its span in the original."""
        words = " ".join(self.text[start:end].replace("**", "").split())
        first = self._original_offset(start)
        last = self._original_offset(end - 1)
        return words, (first, last + 1)

    def _original_offset(self, offset: int) -> int:
        return offset + self._dropped[bisect_right(self._places, offset) - 1]
