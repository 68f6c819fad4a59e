"""Nothing is said to be left of a name: "no references to `x` remain"."""

import re
from collections.abc import Iterator

from ..actions import is_affirmed
from ..vocabulary import naming as words
from .lists import place_from
from .reader import LEFT, NOUNS, THE, Reader, Said

_IT = rf"(?:{THE}(?:name\s++)?(?P<name>§++){NOUNS}|the\s++old\s++(?:name|one)\b|it\b)"
_USES = f"(?:{words.MENTIONS}|{words.USES})"
_MORE = r"(?:more|remaining|leftover|stale|lingering)\s++"
_BEEN = r"(?:is|are|was|were|(?:has|have)\s++been)\s++(?:now\s++)?"
_ENDS = r"(?=\s*+(?:$|[,;:.(—–]|and\b|so\b))"
_ANY_MORE = r"\s++(?:any\s?more|any\s+longer|now)\b"

# Each with a word that it needs, since most sentences should not pay for compiling it.
_FORMS = (
    ("no", rf"\bno\s++(?:{_MORE})?{_USES}\s++(?:to|of)\s++{_IT}\s++{LEFT}"),
    ("zero", rf"\bzero\s++{_USES}\s++(?:to|of)\s++{_IT}\s++{LEFT}"),
    ("no", rf"\bno\s++{_MORE}{_USES}\s++(?:to|of)\s++{_IT}"),
    ("no", rf"\bno\s++{_USES}\s++(?:to|of)\s++{_IT}(?=\s++anywhere\b(?!\s++else))"),
    ("no", rf"\bno\s++(?:(?P<name>§++)\s++)?{_USES}\s++{LEFT}"),
    ("no", rf"\bno\s++{_MORE}(?:(?P<name>§++)\s++)?{_USES}(?!\s++(?:to|of)\b)"),
    (
        "nothing",
        rf"\bnothing\s++(?:references|refers\s+to|mentions|uses|calls)\s++{_IT}{_ANY_MORE}",
    ),
    ("old", r"\bthe\s++old\s++name\s++(?:is\s++gone|no\s+longer\s+(?:appears|exists))"),
    (
        "all|every",
        rf"\b(?:all|every)\s++{_USES}\s++(?:(?:to|of)\s++{_IT}\s++)?{_BEEN}"
        r"(?:gone|removed|deleted|(?:replaced|renamed)(?:\s++(?:with|by|to)\s++(?P<new>§++))?)",
    ),
    (
        "grep|search",
        rf"\b(?:grep|search)\w*\s++for\s++{_IT}\s++(?:now\s++)?"
        r"(?:finds|returns|shows|gives|comes\s++(?:back|up)|turns\s++up)"
        r"\s++(?:nothing|empty|no\s++(?:results|matches|hits))",
    ),
)
# These say so only after a rename.
_UPDATED = (
    rf"\bupdated\s++(?:all|every)\s++(?:of\s++)?(?:its\s++|the\s++)?{_USES}{_ENDS}",
    rf"\ball\s++{_USES}\s++(?:{_BEEN})?updated",
)


def find_absences(reader: Reader, old_name: tuple[str, ...]) -> Iterator[Said]:
    """`old_name` is what an earlier sentence took away, with any successor."""
    sketch = reader.sketch
    if not sketch.has(rf"\b{_USES}|nothing|old name|grep|search"):
        return
    for cue, form in _FORMS:
        for found in sketch.find(form, rf"\b(?:{cue})"):
            named = (
                sketch.word(found, each) for each in ("name", "new") if each in found.re.groupindex
            )
            names = tuple(filter(None, named))
            if not found.groupdict().get("name") or (len(names) == 1 and names == old_name[:1]):
                names = old_name
            if names and sketch.asserts(found.start() + len("the old ")):
                yield _absence(reader, found, names)
    for form in _UPDATED if len(old_name) == 2 else ():
        for found in sketch.find(form, "updated"):
            if sketch.asserts(found.end() - 1) and is_affirmed(*sketch.clause_at(found.start())):
                yield _absence(reader, found, old_name)


def _absence(reader: Reader, found: re.Match[str], names: tuple[str, ...]) -> Said:
    sketch = reader.sketch
    anywhere = sketch.at(found.end(), r"\s++anywhere\b")
    place = place_from(sketch, anywhere.end() if anywhere else found.end())
    is_everywhere = sketch.has(words.EVERYWHERE)
    is_plain = not place.is_narrowed and (is_everywhere or not reader.has_a_label(found.start()))
    is_plain &= not sketch.has(r"\b(?:not|almost|nearly)\s+$", 0, found.start())
    is_of_uses = re.search(rf"(?i)\b(?:{words.USES}|replaced)", found[0])
    action = "unused" if is_of_uses else "gone"
    return Said(action, names, found.start(), place.end, place.path, is_plain)
