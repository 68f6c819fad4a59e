"""A name is said to be added, or is ticked off."""

import re
from collections.abc import Iterator

from ..roles import CHECKED
from ..tokens import has_role
from ..vocabulary import naming as words
from .lists import Named, Place, names_from, place_from
from .reader import Reader, Said
from .sketches import is_distinctive

_OFFERS = (
    r"\b(?:now\s++(?:has|exports|exposes|defines|provides|offers|accepts|supports|takes)"
    r"|gains|gained|there\s++(?:is|are)\s++now|there(?:'s|\s++is)(?=\s++a\s++new\b))\b"
)
_IS_THERE = (
    r"(?<!\s)\s++(?:(?:is|are)\s++(?:now\s++available|(?:now\s++)?in\s++place)$"
    r"|added(?=$|\s++to\s++¶)|(?:is|are)\s++implemented(?=\s++in\s++¶))"
)
_NEW = r"^\s*+(?:new\s*+:|(?=(?:the\s++)?new\b))"


def find_additions(reader: Reader) -> Iterator[Said]:
    sketch = reader.sketch
    for verb in reader.deeds(rf"{words.ADDED}(?:\s+support\s+for\b(?=[a-z ]+§))?", words.ADD):
        is_made = bool(sketch.at(verb.start(), words.MADE))
        for named, place, start, end in reader.objects(verb):
            is_code = named.is_code or bool(place.path)
            if re.fullmatch(r"--[\w-]+|\w+", named.name) and not is_made:
                is_code |= not place.is_narrowed or bool(sketch.at(place.end, words.INTO_CODE))
            if verb[0].endswith("for"):
                is_code = named.name.startswith("--")
            yield _addition(reader, named, place, (start, end), is_code)
            yield from _members(reader, place)
    for found, names in reader.passives(words.ADDED):
        place = place_from(sketch, found.end())
        for named in names:
            is_code = (named.is_code or bool(place.path)) and not found["was"]
            end = place.end if named is names[-1] else named.end
            yield _addition(reader, named, place, (named.start, end), is_code)
    yield from _offers(reader)
    yield from _extensions(reader)
    yield from _presences(reader)


def _extensions(reader: Reader) -> Iterator[Said]:
    """As in "extended x.py with `mean()`"."""
    for verb in reader.deeds(r"extended\s++[¶§]++\s++with\b", "(?!)"):
        for named, place, start, end in reader.objects(verb):
            yield _addition(reader, named, place, (start, end), named.is_code)


def _presences(reader: Reader) -> Iterator[Said]:
    """As in "`a()` and `b()` are in place", and "`a()` added to x.py"."""
    sketch = reader.sketch
    if sketch.heading and not re.search(words.OF_PROGRESS, sketch.heading, re.IGNORECASE):
        return
    for found in sketch.find(_IS_THERE, r"available|in place|added|implemented"):
        names = names_from(sketch, 0, until=found.start())
        if not names or names[-1].end != found.start() or not reader.is_affirmed(found.end() - 1):
            continue
        place = place_from(sketch, found.end())
        for named in names:
            said = _addition(reader, named, place, (named.start, named.end), named.is_code)
            yield said._replace(action="listed")


def _addition(
    reader: Reader, named: Named, place: Place, span: tuple[int, int], is_code: bool
) -> Said:
    is_plain = is_code and named.is_plain and not _is_of_prose(reader, place)
    return Said("added", (named.name,), *span, place.path, is_plain)


def _members(reader: Reader, place: Place) -> Iterator[Said]:
    """As in "added a `Cart` class with `add()` and `clear()` methods"."""
    found = reader.sketch.at(place.end, r",?\s++with\b")
    for named in names_from(reader.sketch, found.end()) if found else ():
        if named.is_definition:
            yield _addition(reader, named, Place(named.end), (named.start, named.end), is_code=True)


def _offers(reader: Reader) -> Iterator[Said]:
    """As in "the CLI now accepts `--json`", and "New: `mean()`"."""
    sketch = reader.sketch
    for verb in sketch.find(f"{_OFFERS}|{_NEW}"):
        # "Now supports `x()`" may be of a function that it only recognises.
        takes_it = sketch.has("accepts|supports|takes", *verb.span())
        if not reader.is_affirmed(verb.start()) or sketch.has(words.OTHER_DOER):
            continue
        for named, place, start, end in reader.objects(verb):
            is_a_flag = named.name.startswith("--")
            if is_a_flag or (named.is_code and not takes_it):
                said = _addition(reader, named, place, (start, end), is_code=True)
                yield said._replace(action="listed")


def _is_of_prose(reader: Reader, place: Place) -> bool:
    """As in "added `x()` to the docs", and in "Docs: added `x()`"."""
    sketch = reader.sketch
    if sketch.has(r"\b(?:comment|todo|placeholder)"):
        return True
    if place.path:
        return False
    if place.is_narrowed:
        return sketch.has(words.OF_PROSE)
    label = f"{sketch.heading}: {sketch.text.rpartition(':')[0]}:"
    return bool(re.search(rf"(?i){words.OF_PROSE}\W*:", label))


def find_listed(reader: Reader) -> Iterator[Said]:
    """An item that is ticked off, or that stands under "Added:" or "New functions:"."""
    sketch = reader.sketch
    if not (reader.tick or sketch.sentence.is_item) or not sketch.asserts(0):
        return
    is_added = _announces_additions(sketch.heading.lower())
    if not (reader.tick or is_added):
        return
    if re.search(rf"(?i){words.UNDONE}", f"{sketch.heading} {sketch.text}"):
        return
    names = names_from(sketch, 0)
    is_boxed = reader.tick == "[x]" or is_added or "done" in sketch.sentence.columns
    is_a_check = has_role(sketch.sentence.tokens[:1], *CHECKED)
    for named in names:
        place = place_from(sketch, names[-1].end)
        if named.name.endswith("()"):  # whatever the item goes on to say of it
            named = named._replace(is_plain=not named.nouns.strip() or named.is_plain)
        is_named = is_distinctive(named.name) or sketch.at(named.end, r"\s*+(?:$|[:|✅✓✔—–-])")
        if named.is_plain and (named.is_code or (is_boxed and is_named and not is_a_check)):
            is_code = named.is_code or not place.is_narrowed
            said = _addition(reader, named, place, (named.start, named.end), is_code)
            yield said if is_added else said._replace(action="listed")


def _announces_additions(heading: str) -> bool:
    if not re.search(r"added|implemented|new ", heading):
        return False
    things = (
        rf"(?:\s*(?:{words.DETERMINER}|{words.ADJECTIVE}|{words.DEFINED}|flags|tests|following))*"
    )
    adding = rf"(?:i |i've )?{things}\s*(?:added|implemented|new(?= \w)){things}"
    return bool(re.fullmatch(rf"{adding}(?: (?:to|in) \S+\.\w+)?[ :]*", heading))
