"""A name is said to be removed, renamed or gone everywhere."""

import re
from collections.abc import Iterator

from ..actions import is_affirmed
from ..roles import Role
from ..vocabulary import naming as words
from .lists import place_from
from .reader import ANY_USE, LEFT, NOUNS, OF, THE, Reader, Said
from .sketches import Sketch

_TO = rf"{NOUNS}\s*+(?:to\b|as\b|with\b|→|-+>|=>)\s*+{THE}(?P<new>§++)"


def find_removals(reader: Reader) -> Iterator[Said]:
    sketch = reader.sketch
    for verb in reader.deeds(words.REMOVED, words.REMOVE):
        every = rf"\s++(?:all|every)\s++(?:the\s++)?(?:remaining\s++)?{ANY_USE}{OF}(?=§)"
        if found := sketch.at(verb.end(), every):
            action = "unused" if found["uses"] else "gone"
            for named, place, start, end in reader.objects(found):
                is_plain = named.is_plain and not (place.is_narrowed or _has_a_label(reader, verb))
                start = verb.start() if start == found.start() else start
                yield Said(action, (named.name,), start, end, place.path, is_plain)
            continue
        for named, place, start, end in reader.objects(verb):
            action = "deleted" if named.is_definition and not place.is_narrowed else "removed"
            if _is_everywhere(reader, place.end):
                action = "gone"
            is_plain = named.is_plain and not place.is_narrowed
            yield Said(action, (named.name,), start, end, place.path, is_plain)
    for found, name in reader.passives(words.REMOVED):
        place = place_from(sketch, found.end())
        action = "gone" if _is_everywhere(reader, found.end()) else "removed"
        is_plain = not place.is_narrowed and (action == "gone" or not found["was"])
        yield Said(action, (name,), found.start(), place.end, place.path, is_plain)
    gone = r"(?:is|are)\s++(?:\w+\s++)?gone|no\s+longer\s+(?:appears|exists|occurs)"
    unused = r"is\s+(?:no\s+longer|not)\s+(?:referenced|mentioned|(?P<uses>used|called))"
    for found in sketch.find(rf"(?<!§)(?P<name>§++){NOUNS}\s++(?:{gone}|{unused})\b"):
        name = sketch.word(found, "name")
        is_asserted = sketch.asserts(found.end("name") + 1)
        if not (name and is_asserted and reader.is_subject(found.start())):
            continue
        if _is_everywhere(reader, found.end()):
            yield Said("unused" if found["uses"] else "gone", (name,), *found.span())
        elif found[0].endswith("gone"):
            place = place_from(sketch, found.end())
            yield Said("removed", (name,), *found.span(), place.path, not place.is_narrowed)


def _has_a_label(reader: Reader, verb: re.Match[str]) -> bool:
    """As in "x.py: removed all calls", which speaks of that file alone."""
    heading = reader.sketch.sentence.heading
    is_under_a_file = any(token.role in (Role.PATH, Role.NAME) for token in heading)
    return is_under_a_file or reader.sketch.has(r"[¶§:—–]|\bin\b", 0, verb.start())


def _is_everywhere(reader: Reader, offset: int) -> bool:
    """Not so in "everywhere in the parser" and "everywhere it matters"."""
    found = reader.sketch.at(offset, rf"\s*+{words.EVERYWHERE}(?:\s++{words.EVERYWHERE})?")
    end = r"\s*+(?:$|[,;:.()—–-]|and\b|so\b|now\b|any\s?more|it(?:\s+\w+)?\s+(?:used|appear))"
    return bool(found and reader.sketch.at(found.end(), end))


def find_renames(reader: Reader) -> Iterator[Said]:
    sketch = reader.sketch
    every = rf"(?P<every>(?:all|every)\s++(?:the\s++)?{ANY_USE}{OF})?"
    pair = rf"\s*+:?\s*+{every}{THE}(?:from\s++)?(?P<old>§++){_TO}"
    for verb in reader.deeds(r"(?:renamed|replaced)\b", r"(?:renames?|replaces?)\b"):
        found = sketch.at(verb.end(), pair)
        old, new = (found and sketch.word(found, group) for group in ("old", "new"))
        if not (found and old and new):
            continue
        is_a_rename = verb[0].lower().startswith("renam")
        place = place_from(sketch, found.end())
        is_all = found["every"] and not (place.is_narrowed or _has_a_label(reader, verb))
        if is_all or _is_everywhere(reader, found.end()):
            action = "gone" if is_a_rename else "unused"
            yield Said(action, (old, new), verb.start(), place.end, place.path)
        elif is_a_rename:
            yield Said("renamed", (old, new), verb.start(), place.end, place.path)
    for passive, old in reader.passives(r"renamed\b"):
        found = sketch.at(passive.end(), _TO)
        if found and (new := sketch.word(found, "new")):
            action = "gone" if _is_everywhere(reader, found.end()) else "renamed"
            is_plain = action == "gone" or not passive["was"]
            yield Said(action, (old, new), passive.start(), found.end(), None, is_plain)


def none_left(sketch: Sketch, old_name: tuple[str, ...]) -> Iterator[Said]:
    """As in "no references to `x` remain", where the name may be that of an earlier sentence."""
    pattern = (
        rf"\b(?:no|zero)\s++(?P<more>(?:more|remaining|leftover|stale|lingering)\s++)?{ANY_USE}"
        rf"(?:{OF}(?:(?P<name>§++){NOUNS}|name\b|one\b|it\b))?(?P<left>\s++{LEFT})?"
    )
    for found in sketch.find(pattern):
        name = sketch.word(found, "name")
        names = (name,) if name and name not in old_name[:1] else old_name
        is_cut_short = sketch.at(found.end(), r"\s++(?:to|of)\b")
        if not (names and (found["more"] or found["left"])) or is_cut_short:
            continue
        if not sketch.asserts(found.end() - 1):
            continue
        anywhere = sketch.at(found.end(), r"\s++anywhere\b")
        place = place_from(sketch, anywhere.end() if anywhere else found.end())
        is_plain = not place.is_narrowed and not sketch.has(r"¶|\bin\b", 0, found.start())
        is_plain |= bool(name) and not place.is_narrowed and sketch.has(words.EVERYWHERE)
        action = "unused" if found["uses"] else "gone"
        yield Said(action, names, found.start(), place.end, place.path, is_plain)
    nothing = r"\bnothing\s++(?:references|refers\s+to|mentions|uses|calls|imports)\s++"
    for found in sketch.find(rf"{nothing}(?P<name>§++)\s++(?:any\s?more|any\s+longer|now)\b"):
        if (name := sketch.word(found, "name")) and sketch.asserts(found.end() - 1):
            yield Said("unused", (name,), *found.span())
    updated = (
        rf"\b(?:updated\s++(?:all|every)\s++(?:of\s++)?(?:its\s++|the\s++)?{ANY_USE}(?=\s*+(?:$|[,;.]))"
        rf"|all\s++(?:{words.MENTIONS}|{words.USES})\s++(?:(?:are|were|have\s+been)\s++)?updated)"
    )
    for found in sketch.find(updated) if len(old_name) == 2 else ():
        if sketch.asserts(found.end() - 1) and is_affirmed(*sketch.clause_at(found.start())):
            is_of_all = re.search(f"(?i){words.MENTIONS}", found[0])
            is_plain = not sketch.has(r"¶|\bin\b")
            yield Said("gone" if is_of_all else "unused", old_name, *found.span(), None, is_plain)
