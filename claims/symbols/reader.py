"""The verbs of one sentence that tell of a deed, with the names that they are about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..actions import BEFORE_OWN_VERB, is_affirmed, is_deed
from ..roles import Role
from ..tokens import has_only, has_role
from ..vocabulary import naming as words
from .lists import Named, Place, names_from, place_from
from .sketches import Sketch

LOSSES = ("removed", "deleted", "renamed", "gone", "unused")
LOOSE = "it may mean something else"
_BEEN = (
    r"(?<!\s)\s++(?:(?:has|have)\s+(?:now\s+|also\s+)?been|(?P<was>was|were)|(?:is|are)\s+now)\s++"
)
_CLAUSE = r"(?:^|[,;:—–(]|\band\b|\s-)"
NOUNS = rf"(?:\s++(?:{words.ADJECTIVE}|{words.DEFINED}|{words.SETTING}|name\b)){{0,3}}"
THE = rf"(?:(?:{words.DETERMINER}|{words.ADJECTIVE}|{words.DEFINED}|{words.SETTING})\s++){{0,4}}"
ANY_USE = rf"(?:{words.MENTIONS}|(?P<uses>{words.USES}))"
OF = rf"\s++(?:to|of)\s++{THE}(?:name\s++)?"
LEFT = r"(?:remains?|remaining|(?:is\s+|are\s+)?left)\b"


class Said(NamedTuple):
    action: str
    names: tuple[str, ...]
    start: int
    end: int
    path: str | None = None
    is_plain: bool = True


def _later_tick(sketch: Sketch) -> str:
    """One that follows an item's name, or stands in a table's column of progress."""
    sentence = sketch.sentence
    found = sketch.at(0, r"§++\s*+(?:[|:—–-]\s*+)?([✅✓✔])") if sentence.is_item else None
    title = sentence.columns[1] if sentence.columns[1:] else sketch.heading
    is_of_progress = not title or re.search(words.OF_PROGRESS, title, re.IGNORECASE)
    return found[1] if found and is_of_progress else ""


class Reader:
    def __init__(self, sketch: Sketch, is_commit: bool) -> None:
        self.sketch = sketch
        mark = sketch.sentence.mark
        self.tick = mark.word if mark and mark.role is Role.PASS else _later_tick(sketch)
        # "Add `x`" reports a deed only in a commit's message, or once it is ticked.
        self.takes_orders = is_commit or bool(self.tick)

    def deeds(self, past: str, order: str) -> Iterator[re.Match[str]]:
        for verb in self.sketch.find(rf"(?<![\w-])(?:{past}|(?P<order>{order}))"):
            clause, at = self.sketch.clause_at(verb.start())
            if clause.past or not has_only(clause.tokens[:at][-1:], BEFORE_OWN_VERB):
                continue
            if verb["order"] and not self.takes_orders:
                continue
            is_passive = self.sketch.has(r"\b(?:be|been|is|are|was|were)\s+$", 0, verb.start())
            if is_deed(clause, at) and not is_passive:
                yield verb

    def passives(self, verb: str) -> Iterator[tuple[re.Match[str], list[Named]]]:
        """Each verb with its subjects: "`a` and `b` have been added"."""
        sketch = self.sketch
        for found in sketch.find(rf"{_BEEN}(?:[a-z]+ly\s++)?(?P<verb>{verb})"):
            starts = [each.end() for each in sketch.find(_CLAUSE) if each.end() < found.start()]
            lists = (names_from(sketch, start, until=found.start()) for start in starts[-6:])
            names = next((each for each in lists if each and each[-1].end == found.start()), None)
            if (
                names
                and all(each.is_plain for each in names)
                and self.is_affirmed(found.start("verb"))
            ):
                yield found, names

    def has_a_label(self, offset: int) -> bool:
        """As in "x.py: removed all calls", which speaks of that file alone."""
        heading = self.sketch.sentence.heading
        is_under_a_file = has_role(heading, Role.PATH, Role.NAME)
        return is_under_a_file or self.sketch.has(r"¶|^\s*+§++\s*+[:—–]|\bin\b", 0, offset)

    def is_subject(self, offset: int) -> bool:
        """Not so in "the call to `x` was removed"."""
        return self.sketch.has(rf"{_CLAUSE}\s*+{THE}$", 0, offset)

    def is_affirmed(self, offset: int) -> bool:
        return self.sketch.asserts(offset) and is_affirmed(*self.sketch.clause_at(offset))

    def objects(self, verb: re.Match[str]) -> Iterator[tuple[Named, Place, int, int]]:
        """Each with the stretch of the sentence that is its own."""
        names = names_from(self.sketch, verb.end())
        for each in names:
            place = place_from(self.sketch, names[-1].end)
            start = verb.start() if each is names[0] else each.start
            yield each, place, start, place.end if each is names[-1] else each.end
