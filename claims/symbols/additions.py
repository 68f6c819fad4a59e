"""A name is said to be added, or is ticked off."""

import re
from collections.abc import Iterator

from ..roles import CHECKED
from ..tokens import has_role
from ..vocabulary import naming as words
from .lists import Place, names_from, place_from
from .reader import Reader, Said
from .sketches import is_distinctive


def find_additions(reader: Reader) -> Iterator[Said]:
    sketch = reader.sketch
    for verb in reader.deeds(words.ADDED, words.ADD):
        is_made = bool(sketch.at(verb.start(), words.MADE))
        for named, place, start, end in reader.objects(verb):
            is_bare_name = bool(re.fullmatch(r"--[\w-]+|\w+", named.name))
            is_code = named.is_code or bool(place.path)
            is_code |= is_bare_name and not (is_made or place.is_narrowed)
            is_plain = named.is_plain and is_code and not _is_of_prose(reader, place)
            yield Said("added", (named.name,), start, end, place.path, is_plain)
    for found, name in reader.passives(words.ADDED):
        place = place_from(sketch, found.end())
        is_plain = not (found["was"] or place.is_narrowed or _is_of_prose(reader, place))
        is_plain &= name.endswith("()") or bool(place.path)
        yield Said("added", (name,), found.start(), place.end, place.path, is_plain)


def _is_of_prose(reader: Reader, place: Place) -> bool:
    """As in "added `x()` to the docs", and in "Docs: added `x()`"."""
    sketch = reader.sketch
    if place.path:
        return sketch.has(r"\b(?:comment|todo|placeholder)")
    if place.is_narrowed or sketch.has(r"\b(?:comment|todo|placeholder)"):
        return sketch.has(words.OF_PROSE)
    heading = " ".join(token.text for token in sketch.sentence.heading)
    return bool(re.search(rf"(?i){words.OF_PROSE}\W*:", f"{heading}: {sketch.text}"))


def find_listed(reader: Reader) -> Iterator[Said]:
    """An item that is ticked off, or that stands under "Added:" or "New functions:"."""
    sketch = reader.sketch
    if not (reader.tick or sketch.sentence.is_item) or not sketch.asserts(0):
        return
    heading = " ".join(token.word for token in sketch.sentence.heading)
    things = rf"(?:\s*(?:{words.DETERMINER}|{words.ADJECTIVE}|{words.DEFINED}|flags|tests))*"
    adding = rf"(?:i |i've )?{things}\s*(?:added|implemented|new(?= \w)){things}[ :]*"
    is_added = bool(re.fullmatch(adding, heading))
    if not (reader.tick or is_added) or re.search(words.ABSENT, f"{heading} {sketch.text}".lower()):
        return
    names = names_from(sketch, 0)
    for named in names:
        place = place_from(sketch, names[-1].end)
        is_boxed = reader.tick == "[x]" or is_added
        is_named = is_distinctive(named.name) or sketch.at(named.end, r"\s*+$")
        is_a_check = has_role(sketch.sentence.tokens[:1], *CHECKED)
        if named.is_plain and (named.is_code or (is_boxed and is_named and not is_a_check)):
            is_plain = not _is_of_prose(reader, place) and (named.is_code or not place.is_narrowed)
            action = "added" if is_added else "listed"
            yield Said(action, (named.name,), named.start, named.end, place.path, is_plain)
