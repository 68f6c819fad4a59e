"""A name is said to be called, used or wired in."""

import re
from collections.abc import Iterator

from ..vocabulary import naming as words
from .lists import Named, names_from
from .reader import NOUNS, THE, Reader, Said
from .sketches import NAME, PATH

_LONGEST_CALLER = 20


def find_calls(reader: Reader) -> Iterator[Said]:
    sketch = reader.sketch
    caller = rf"(?:(?<![§¶])(?P<caller>§++|¶++){NOUNS}\s++)?"
    calling = r"(?:calls?|invokes?|delegates?\s+to|(?P<uses>uses?|goes\s+through|relies\s+on))"
    for verb in sketch.find(rf"{caller}\b(?P<now>now)\s++(?:also\s++)?{calling}\b"):
        if reader.is_affirmed(verb.start("now")) and not sketch.has(words.OTHER_DOER):
            for named in names_from(sketch, verb.end()):
                yield _call(reader, "wired", verb, named.name, (verb.start(), named.end), named)
    into = rf"\s++(?:up\s++|in\s++)?(?:into|to|in)\s++{THE}(?P<caller>§++|¶++)?"
    for verb in reader.deeds(rf"{words.WIRED}(?:\s+(?:up|in)\b)?", r"wires?\b(?:\s+up\b)?"):
        names = names_from(sketch, verb.end())
        if names and (found := sketch.at(names[-1].end, into)):
            end = found.end() if found["caller"] else names[-1].end
            for named in names:
                yield _call(reader, "wired", found, named.name, (verb.start(), end), named)
    passive = (
        rf"(?<!§)(?P<name>§++){NOUNS}(?:,?\s+which)?\s++(?:is|gets)\s++(?P<now>now\s++)?"
        rf"(?P<verb>called|invoked|used|{words.WIRED})\s++(?:up\s++)?(?:from|by|in|into|inside)"
        rf"\s++{THE}(?P<caller>§++|¶++)?"
    )
    for found in sketch.find(passive):
        name = sketch.word(found, "name")
        if name and (found["now"] or found["caller"]) and reader.is_affirmed(found.start("verb")):
            yield _call(reader, "wired" if found["now"] else "called", found, name, found.span())
    made_to = rf"\s++{THE}(?P<caller>§++|¶++){NOUNS}\s++to\s++{calling}\b"
    for verb in reader.deeds(r"(?:updated|changed|modified|refactored|switched)\b", r"updates?\b"):
        if found := sketch.at(verb.end(), made_to):
            for named in names_from(sketch, found.end()):
                yield _call(reader, "wired", found, named.name, (verb.start(), named.end), named)
    yield from _calls_of_it(reader)


def _calls_of_it(reader: Reader) -> Iterator[Said]:
    """As in "added `y` and wired it into `x`"."""
    sketch = reader.sketch
    pattern = (
        rf"\band\s++(?P<verb>{words.WIRED}|called|call)\s++it\s++(?:up\s++)?(?:into|from|in)"
        rf"\s++{THE}(?P<caller>§++|¶++)?"
    )
    for found in sketch.find(pattern):
        before = [at for at in sketch.words if at < found.start() and sketch.text[at] == NAME]
        is_added = any(verb.end() < found.start() for verb in reader.deeds(words.ADDED, words.ADD))
        if len(before) == 1 and is_added and reader.is_affirmed(found.start("verb")):
            span = found.start("verb"), found.end()
            yield _call(reader, "wired", found, sketch.words[before[0]], span)


def _call(
    reader: Reader,
    action: str,
    found: re.Match[str],
    callee: str,
    span: tuple[int, int],
    named: Named | None = None,
) -> Said:
    caller = reader.sketch.word(found, "caller")
    # "calls `x` on each row" has words after the name, though of no longer noun.
    is_plain = named is None or named.is_plain or named.name.endswith("()")
    is_plain |= not found.groupdict().get("uses")
    if caller and found["caller"].startswith(PATH):
        return Said(action, (callee,), *span, caller.partition(":")[0], is_plain)
    if caller is None:  # then it may be a test that calls it
        heading = " ".join(token.text for token in reader.sketch.sentence.heading)
        subject = f"{heading} {reader.sketch.written[: found.end() + _LONGEST_CALLER]}"
        is_plain &= not re.search(r"(?i)(?:test|spec|suite)(?!s? +pass)", subject)
    return Said(action, (callee, caller) if caller else (callee,), *span, None, is_plain)
