"""The names that a verb is about, and where they are said to be: "`a` and `b` to x.py"."""

import re
from typing import NamedTuple

from ..vocabulary import naming as words
from .sketches import NAME, PATH, Sketch

_NOUN = f"(?:{words.DEFINED}|{words.SETTING}|{words.TEST})"
_MODIFIER = f"(?:{words.DETERMINER}|{words.ADJECTIVE})"
_PARTICIPLE = r"(?!missing|existing|setting)\w+ing\b"
_ENDS_A_NOUN = f"{words.PREPOSITION}|{words.LINK}|{words.RELATION}|{_PARTICIPLE}"
_ANY_WORD = rf"(?!{_ENDS_A_NOUN})\w[\w-]*+"
_ITEM = (
    rf"\s*+(?P<lead>(?:{_ANY_WORD}(?:\s++|(?=[,:]))){{0,4}}?)(?P<mark>[,:(]\s*+)?"
    rf"(?P<name>§++)(?P<noun>(?:\s++(?:{words.ADJECTIVE}|{_NOUN})){{0,3}})"
)
_REMARK = (
    r"\s*+\([^()]*+\)|,\s++which\b[^,§]*+(?=,\s++and\b)"
    r"|\s++for\s++(?:[a-z]++\s++){1,4}?(?=and\s++§++\s++for\b)"
)
_JOINT = rf"(?:{_REMARK})?\s*+(?:,\s*+and\b|and\b|as\s++well\s++as\b|[,/&+])"
_PLACE = (
    rf"(?:,(?=\s++in\s++¶))?\s*+(?:(?P<preposition>{words.PREPOSITION})\s++(?:the\s++)?|\((?=¶))"
    r"(?:(?P<place>[¶§]++)(?!')|(?P<purpose>[a-z]+\s++(?:an?|the|§+)(?!\w)))?"
)
_END = (
    r"\s*+(?:$|[,;:.()|/&+—–→✅✓✔-]|(?:now|first)$"
    rf"|{words.LINK}|{words.PREPOSITION}|{words.BESIDE_ANOTHER})"
)


def is_a_function(name: str) -> bool:
    """By its spelling: `total()`, or `Cart#total`."""
    return name.endswith("()") or bool(re.search(r"[A-Z]\w*#[a-z_]", name))


class Named(NamedTuple):
    name: str
    start: int
    end: int
    nouns: str  # the words on both sides that say what it is
    is_plain: bool  # the name itself is the verb's object, unlike in "`x` support"

    @property
    def is_definition(self) -> bool:
        return bool(re.search(rf"(?i)\b{words.DEFINED}", self.nouns))

    @property
    def is_code(self) -> bool:
        """Whether the message says that it is a part of a program."""
        return is_a_function(self.name) or _has_a_noun(self.nouns)


class Place(NamedTuple):
    end: int
    path: str | None = None
    is_narrowed: bool = False  # by other words than a path: "from `Cart`", "in the parser"


def _has_a_noun(text: str) -> bool:
    return bool(re.search(rf"(?i)\b{_NOUN}", text))


def names_from(sketch: Sketch, offset: int, until: int | None = None) -> list[Named]:
    """With `until`, they are the subjects of a verb that starts there."""
    names: list[Named] = []
    while NAME in sketch.text[offset:] and (item := sketch.at(offset, _ITEM)):
        name, lead = sketch.word(item, "name"), item["lead"]
        leading = [word for word in lead.split() if word not in ("called", "named")]
        has_noun = any(map(_has_a_noun, leading[-1:]))
        is_last = item.end() == until
        starts_a_clause = not is_last and sketch.at(item.end(), rf"\s++{words.VERB}")
        is_known = has_noun or all(re.fullmatch(f"(?i){_MODIFIER}", word) for word in leading)
        if not name or (item["mark"] and not has_noun):
            break
        if names and (starts_a_clause or not is_known):
            break
        nouns = f"{lead} {item['noun']}"
        is_its_test = re.search(rf"(?i)\b{words.TEST}", nouns) and "test" not in name.lower()
        is_plain = is_known and not is_its_test and (is_last or bool(sketch.at(item.end(), _END)))
        if names and not nouns.strip():
            nouns = names[-1].nouns
        # Products are spelled like classes: "added SemVer".
        is_a_brand = sketch.written[item.start("name")].isupper() and name.isalnum()
        is_plain &= not is_a_brand or bool(re.search(rf"(?i)\b{words.DEFINED}", nouns))
        names.append(Named(name, item.start("name"), item.end(), nouns, is_plain))
        if not (joint := sketch.at(item.end(), _JOINT)):
            break
        offset = joint.end()
    return _sharing_the_last_noun(names)


def _sharing_the_last_noun(names: list[Named]) -> list[Named]:
    """As in "`a` and `b` helpers", and in "`a` and `b` support"."""
    return [
        each._replace(
            nouns=each.nouns if _has_a_noun(each.nouns) else names[-1].nouns,
            is_plain=each.is_plain and names[-1].is_plain,
        )
        for each in names
    ]


def place_from(sketch: Sketch, offset: int) -> Place:
    found = sketch.at(offset, _PLACE)
    if not found or (found["purpose"] and found["preposition"].lower() == "to"):
        return Place(offset)
    if found["place"] and found["place"].startswith(PATH):
        has_more = sketch.at(found.end(), r"\s*+(?:,|and\b|or\b|,\s*and\b)\s*+¶")
        path = (sketch.word(found, "place") or "").partition(":")[0]
        return Place(found.end(), is_narrowed=True) if has_more else Place(found.end(), path)
    is_everywhere = sketch.at(offset, rf"\s*+{words.EVERYWHERE}")
    return Place(found.end() if found["place"] else offset, is_narrowed=not is_everywhere)
