"""A name is said to be removed, renamed or gone everywhere."""

from collections.abc import Iterator

from ..vocabulary import naming as words
from .lists import place_from
from .reader import ANY_USE, NOUNS, OF, THE, Reader, Said
from .sketches import is_distinctive

_TO = rf"{NOUNS}\s*+(?:to\b|as\b|with\b|→|-+>|=>)\s*+{THE}(?P<new>§++)"


def find_removals(reader: Reader) -> Iterator[Said]:
    sketch = reader.sketch
    for verb in reader.deeds(words.REMOVED, words.REMOVE):
        every = rf"\s++(?:all|every)\s++(?:the\s++)?(?:remaining\s++)?{ANY_USE}{OF}(?=§)"
        if sketch.has(r"\b(?:all|every)\b") and (found := sketch.at(verb.end(), every)):
            action = "unused" if found["uses"] else "gone"
            for named, place, start, end in reader.objects(found):
                is_plain = named.is_plain and not (
                    place.is_narrowed or reader.has_a_label(verb.start())
                )
                start = verb.start() if start == found.start() else start
                yield Said(action, (named.name,), start, end, place.path, is_plain)
            continue
        for named, place, start, end in reader.objects(verb):
            action = "deleted" if named.is_definition and not place.is_narrowed else "removed"
            if _is_everywhere(reader, place.end):
                action = "gone"
            is_plain = named.is_plain and not place.is_narrowed
            is_plain &= not sketch.at(place.end, words.AT_RUN_TIME)
            yield Said(action, (named.name,), start, end, place.path, is_plain)
    for found, names in reader.passives(words.REMOVED):
        place = place_from(sketch, found.end())
        action = "gone" if _is_everywhere(reader, found.end()) else "removed"
        is_plain = not place.is_narrowed and (action == "gone" or not found["was"])
        is_plain &= not sketch.at(place.end, words.AT_RUN_TIME)
        for named in names:
            end = place.end if named is names[-1] else named.end
            yield Said(action, (named.name,), named.start, end, place.path, is_plain)
    gone = r"(?:is|are)\s++(?:\w+\s++)?gone|no\s+longer\s+(?:appears|exists|occurs)"
    unused = r"is\s+(?:no\s+longer|not)\s+(?:referenced|mentioned|(?P<uses>used|called))"
    for found in sketch.find(
        rf"(?<!§)(?P<name>§++){NOUNS}\s++(?:{gone}|{unused})\b", "gone|no longer|is not"
    ):
        name = sketch.word(found, "name")
        is_asserted = sketch.asserts(found.end("name") + 1)
        if not (name and is_asserted and reader.is_subject(found.start())):
            continue
        if _is_everywhere(reader, found.end()):
            yield Said("unused" if found["uses"] else "gone", (name,), *found.span())
        elif found[0].endswith("gone"):
            place = place_from(sketch, found.end())
            yield Said("removed", (name,), *found.span(), place.path, not place.is_narrowed)


def _is_everywhere(reader: Reader, offset: int) -> bool:
    """Not so in "everywhere in the parser" and "everywhere it matters"."""
    found = reader.sketch.at(offset, rf"\s*+{words.EVERYWHERE}(?:\s++{words.EVERYWHERE})?")
    end = (
        r"\s*+(?:$|[,;:.()—–-]|(?:and|so|because|now)\b|any\s?more"
        r"|it(?:\s+\w+)?\s+(?:used|appear))"
    )
    return bool(found and reader.sketch.at(found.end(), end))


def find_renames(reader: Reader) -> Iterator[Said]:
    sketch = reader.sketch
    every = rf"(?P<every>(?:all|every)\s++(?:(?:the\s++)?{ANY_USE}(?:{OF}|\s++(?=from))|(?=§)))?"
    pair = rf"\s*+:?\s*+{every}{THE}(?:from\s++)?(?P<old>§++){_TO}"
    verbs = r"(?:renamed|replaced|changed|updated|switched)\b"
    for verb in reader.deeds(verbs, r"(?:renames?|replaces?)\b"):
        found = sketch.at(verb.end(), pair)
        old, new = (found and sketch.word(found, group) for group in ("old", "new"))
        if not (found and old and new):
            continue
        is_a_rename = verb[0].lower().startswith("renam")
        if not verb[0].lower().startswith("re") and not _are_alike(old, new):
            continue
        place = place_from(sketch, found.end())
        is_all = found["every"] and not (place.is_narrowed or reader.has_a_label(verb.start()))
        if is_all or _is_everywhere(reader, found.end()):
            action = "gone" if is_a_rename else "unused"
            yield Said(action, (old, new), verb.start(), place.end, place.path)
        elif is_a_rename:
            yield Said("renamed", (old, new), verb.start(), place.end, place.path)
    for passive, names in reader.passives(r"renamed\b"):
        found = sketch.at(passive.end(), _TO)
        if found and (new := sketch.word(found, "new")):
            action = "gone" if _is_everywhere(reader, found.end()) else "renamed"
            is_plain = action == "gone" or not passive["was"]
            yield Said(action, (names[-1].name, new), names[-1].start, found.end(), None, is_plain)
    yield from _successions(reader)


def _successions(reader: Reader) -> Iterator[Said]:
    """As in "`a` is now `b` everywhere" and "all references to `a` now use `b`"."""
    sketch = reader.sketch
    form = (
        rf"(?P<every>\ball\s++{ANY_USE}{OF})?(?<!§)(?P<old>§++)\s++(?P<verb>is\s++now|now\s++use"
        r"|(?:has\s++been|have\s++been|was|were)\s++(?:replaced|updated|changed)\s++(?:with|by|to))"
        r"\s++(?P<new>§++)"
    )
    for found in sketch.find(form, r"§\s+(?:is now|now use|has been|have been|was|were)"):
        old, new = sketch.word(found, "old"), sketch.word(found, "new")
        if not (old and new and reader.is_affirmed(found.start("verb"))):
            continue
        place = place_from(sketch, found.end())
        is_all = found["every"] and not (place.is_narrowed or reader.has_a_label(found.start()))
        is_all = is_all or _is_everywhere(reader, found.end())
        # "`DEBUG` is now `False` everywhere" gives a value.
        if is_all and reader.is_subject(found.start()) and _are_alike(old, new):
            yield Said("unused", (old, new), found.start(), place.end, place.path)


def _are_alike(old: str, new: str) -> bool:
    return is_distinctive(old) and is_distinctive(new) and old.isupper() == new.isupper()
