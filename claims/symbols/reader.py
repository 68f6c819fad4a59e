"""The verbs of one sentence that tell of a deed, with the names that they are about."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..actions import BEFORE_OWN_VERB, is_affirmed, is_deed
from ..roles import Role
from ..tokens import has_only
from ..vocabulary import naming as words
from .lists import Named, Place, names_from, place_from
from .sketches import Sketch

LOSSES = ("removed", "deleted", "renamed", "gone", "unused")
LOOSE = "it may mean something else"
_BEEN = r"\s++(?:(?:has|have)\s+(?:now\s+|also\s+)?been|(?P<was>was|were)|is\s+now|are\s+now)\s++"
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


class Reader:
    def __init__(self, sketch: Sketch, is_commit: bool) -> None:
        self.sketch = sketch
        mark = sketch.sentence.mark
        self.tick = mark.word if mark and mark.role is Role.PASS else ""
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

    def passives(self, verb: str) -> Iterator[tuple[re.Match[str], str]]:
        for found in self.sketch.find(rf"(?<!§)(?P<name>§++){NOUNS}{_BEEN}(?P<verb>{verb})"):
            name = self.sketch.word(found, "name")
            if name and self.is_subject(found.start()) and self.is_affirmed(found.start("verb")):
                yield found, name

    def is_subject(self, offset: int) -> bool:
        """Not so in "the call to `x` was removed"."""
        return self.sketch.has(rf"(?:^|[,;:—–(]|\band|\s-)\s*+{THE}$", 0, offset)

    def is_affirmed(self, offset: int) -> bool:
        return self.sketch.asserts(offset) and is_affirmed(*self.sketch.clause_at(offset))

    def objects(self, verb: re.Match[str]) -> Iterator[tuple[Named, Place, int, int]]:
        """Each with the stretch of the sentence that is its own."""
        names = names_from(self.sketch, verb.end())
        for each in names:
            place = place_from(self.sketch, names[-1].end)
            start = verb.start() if each is names[0] else each.start
            yield each, place, start, place.end if each is names[-1] else each.end
