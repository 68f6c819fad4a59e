"""The places in the code that a message points at: "x.py:12", and "`parse()` in x.py"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..commands import classify_name
from ..reading import Reading
from ..roles import Role
from ..vocabulary import naming as words
from .sketches import MOST_SENTENCES, NAME, PATH, Sketch, is_distinctive, sketches_of

_LINE = re.compile(
    r"(?<![\w./@~:\\*-])(?P<path>[\w./@~-]++)"
    r"(?:(?::|#L|`?,?\ \(?lines?\ )(?P<line>\d{1,7})(?![\w.]\w)|::(?P<name>\w++(?>::\w++)*+))"
)
_NOUN = rf"(?:\s++(?:{words.DEFINED}|{words.SETTING}))?"
_IN_A_FILE = (
    rf"(?<!§)(?P<name>§++){_NOUN},?\s*+(?:\(\s*+(?:in\s++)?"
    r"|(?:(?:is\s++)?(?:defined|declared|implemented|lives|is)\s++)?(?:in|at)\s++)(?P<path>¶++)"
)
_DEFINES = r"(?<!¶)(?P<path>¶++)(?:'s|\s++(?:defines|declares))\s++(?:the\s++)?(?P<name>§++)"
_FUNCTION = (
    rf"\bthe\s++(?:(?P<name>§++)\s++{words.DEFINED}|{words.DEFINED}\s++(?P<after>§++))"
    r"(?!\s++(?:from|of|in)\b)"
)


class Citation(NamedTuple):
    path: str | None
    line: int | None = None
    name: str | None = None


def find_citations(reading: Reading) -> list[Citation]:
    found: list[Citation] = []
    for sketch in sketches_of(reading)[:MOST_SENTENCES]:
        if not sketch.has(words.ELSEWHERE):
            found += _lines(sketch, reading.message.text)
            found += _names(sketch)
    return list(dict.fromkeys(found))


def _lines(sketch: Sketch, message: str) -> Iterator[Citation]:
    # A link's target makes no token, so it lies outside a sentence that ends with it.
    end = sketch.start + len(sketch.written)
    target = re.match(r"\]\([^)\s]*", message[end : end + 300])
    for found in _LINE.finditer(sketch.written + (target[0] if target else "")):
        is_quoted = sketch.text[found.start() : found.start() + 1] == "¤"
        if is_quoted or classify_name(found["path"])[0] is not Role.PATH:
            continue
        if not sketch.asserts(found.start()) or _may_deny_it(sketch, found.start()):
            continue
        yield Citation(found["path"], int(found["line"]) if found["line"] else None, found["name"])


def _may_deny_it(sketch: Sketch, offset: int) -> bool:
    return sketch.has(r"\bno\s+such|(?:not|n't|longer)\s+exist") or sketch.has(
        r"\b(?:no|e\.g\.?,?|like|such\s+as)\s+$", 0, offset
    )


def _names(sketch: Sketch) -> Iterator[Citation]:
    if NAME not in sketch.text or sketch.has(words.ABSENT):
        return
    for pattern, cue in ((_IN_A_FILE, r"(?:\bin|\bat|\()\s*¶"), (_DEFINES, PATH)):
        for found in sketch.find(pattern, cue):
            name, path = sketch.word(found, "name"), sketch.word(found, "path")
            if name and path and "://" not in path and sketch.asserts(found.end() - 1):
                yield Citation(re.split("[:#]", path)[0], None, name)
    for found in sketch.find(_FUNCTION, r"\bthe\s+(?:\w+\s+)?§"):
        name = sketch.word(found, "name") or sketch.word(found, "after")
        if name and is_distinctive(name) and sketch.asserts(found.end() - 1):
            yield Citation(None, None, name)
