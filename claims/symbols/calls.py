"""A name is said to be called, used or wired in."""

import re
from collections.abc import Iterator

from ..vocabulary import naming as words
from .lists import Named, names_from
from .reader import NOUNS, THE, Reader, Said
from .sketches import NAME, PATH

_LONGEST_CALLER = 20
_CALLER = r"(?<![§¶])(?P<caller>§++|¶++)"
_CALLS = r"(?:calls?|invokes?|delegates?\s+to|(?P<uses>uses?|goes\s+through|relies\s+on))\b"
_APPLIES = r"(?P<uses>applies|runs|passes\s++(?:[a-z]+\s++){1,2}?to)"
_CALLED = rf"(?:called|invoked|used|applied(?=\s++in\s++§)|{words.WIRED})"
_FROM = rf"\s++(?:up\s++)?(?:from|by|in|into|inside|to)\s++{THE}{_CALLER}?"
_FROM_OR_IN = rf"(?:{_FROM}|(?=\s*+(?:$|[,;]|and\b)))"
_WIRED_IN = rf"(?P<verb>{words.WIRED})(?:\s++it)?\s++(?:in|up)(?=\s*+(?:$|[,;]|and\b))"


def find_calls(reader: Reader) -> Iterator[Said]:
    for form in (_by_the_caller, _by_the_agent, _in_the_passive, _of_what_was_added):
        yield from form(reader)


def _by_the_caller(reader: Reader) -> Iterator[Said]:
    """As in "`x` now calls `y`", and "`x` now checks its input with `y()`"."""
    sketch = reader.sketch
    forms = (
        (rf"(?:{_CALLER}{NOUNS}\s++)?\b(?P<verb>now)\s++(?:also\s++)?{_CALLS}", r"\bnow\b"),
        (rf"{_CALLER}\s++(?P<verb>{_CALLS})(?=\s++(?:the\s++new\b|§++\s++now\b))", "the new|now"),
        (rf"{_CALLER}\s++(?P<verb>now)\s++{_APPLIES}(?=\s++§)", r"§\s+now\b"),
        (rf"^{_CALLER}\s++(?P<verb>(?P<always>calls))(?=\s++§)", r"§\s+calls"),
        (
            rf"{_CALLER}{NOUNS}\s++(?:has\s++been|was)\s++(?P<verb>updated|changed)\s++to\s++{_CALLS}",
            "(?:updated|changed) to",
        ),
        (
            rf"{_CALLER}\s++(?P<verb>now)\s++[a-z]+s\s++(?:[a-z]+\s++){{1,3}}?"
            r"(?P<uses>through|via|using|with|by\s++calling)(?=\s++(?:the\s++new\s++)?§)",
            r"§\s+now\b",
        ),
    )
    for form, cue in forms:
        for found in sketch.find(form, cue):
            is_anothers = sketch.has(words.OTHER_DOER, 0, found.end())
            is_anothers |= sketch.has(rf"{words.MENTIONS}\s+to\s+$", 0, found.start())
            if is_anothers or not reader.is_affirmed(found.start("verb")):
                continue
            for named in names_from(sketch, found.end()):
                said = _call(reader, found, named.name, (found.start(), named.end), named)
                if "always" in found.re.groupindex:
                    # It may only explain the code, or a design.
                    is_plain = said.is_plain and not sketch.heading
                    yield said._replace(action="called", is_plain=is_plain)
                elif found["uses"] != "with" or named.name.endswith("()"):
                    yield said  # "fails with `SomeError`" tells of no call


def _by_the_agent(reader: Reader) -> Iterator[Said]:
    """As in "wired `y` into `x`", "added a call to `y` in `x`" and "changed `x` to call `y`"."""
    sketch = reader.sketch
    wired = rf"(?:{words.WIRED}|integrated\b|added\s+a\s+call\s+to\b)(?:\s+(?:up|in)\b)?"
    for verb in reader.deeds(wired, r"wires?\b(?:\s+up\b)?"):
        names = names_from(sketch, verb.end())
        form = _FROM_OR_IN if verb[0].endswith((" in", " up")) else _FROM
        if names and (found := sketch.at(names[-1].end, form)):
            end = found.end() if found["caller"] else names[-1].end
            for named in names:
                yield _call(reader, found, named.name, (verb.start(), end), named)
    made_to = rf"\s++{THE}{_CALLER}{NOUNS}\s++(?:to\s++|so\s++(?:that\s++)?it\s++)?{_CALLS}"
    changed = r"(?:updated|changed|modified|refactored|switched|made)\b"
    for verb in reader.deeds(changed, r"updates?\b"):
        if sketch.has(_CALLS) and (found := sketch.at(verb.end(), made_to)):
            for named in names_from(sketch, found.end()):
                yield _call(reader, found, named.name, (verb.start(), named.end), named)


def _in_the_passive(reader: Reader) -> Iterator[Said]:
    sketch = reader.sketch
    form = (
        rf"(?<!§)(?P<name>§++){NOUNS}(?:,?\s+which)?\s++(?:is|gets)\s++(?P<now>now\s++)?"
        rf"(?P<verb>{_CALLED})(?!\s++to\b){_FROM}"
    )
    for found in sketch.find(form, _CALLED):
        name = sketch.word(found, "name")
        if name and (found["now"] or found["caller"]) and reader.is_affirmed(found.start("verb")):
            said = _call(reader, found, name, found.span())
            yield said if found["now"] else said._replace(action="called")
    wired_in = rf"(?<!§)(?P<name>§++){NOUNS}\s++is\s++(?:now\s++)?{_WIRED_IN}"
    for found in sketch.find(wired_in, words.WIRED):
        if (name := sketch.word(found, "name")) and reader.is_affirmed(found.start("verb")):
            yield _call(reader, found, name, found.span())


def _of_what_was_added(reader: Reader) -> Iterator[Said]:
    """As in "added `y` and wired it into `x`", and "added `y`, which `x` now calls"."""
    sketch = reader.sketch
    verb = next(reader.deeds(words.ADDED, words.ADD), None)
    names = [word for at, word in sketch.words.items() if sketch.text[at] == NAME]
    if verb is None or len(names) > 2 or len(added := names_from(sketch, verb.end())) != 1:
        return
    forms = (
        rf"\band\s++(?P<verb>{_CALLED}|call|use)\s++it(?!\s++to\b){_FROM}",
        rf"\b(?:it|and)\s++is\s++(?:now\s++)?(?P<verb>{_CALLED})(?!\s++to\b){_FROM}",
        rf"\band\s++{_WIRED_IN}",
        rf"(?<=§)\s*+[,(]\s*+(?P<verb>called|used)\s++(?:from|by|in)\s++(?=§){_CALLER}",
        rf"\b(?:which|that)\s++{_CALLER}\s++(?:now\s++)?(?P<verb>calls|uses)\b",
        rf"{_CALLER}\s++(?:now\s++)?(?P<verb>calls|uses)\s++it\b",
    )
    for form in forms:
        for found in sketch.find(form, rf"\b(?:call|use|{_CALLED})"):
            if found.start() >= added[0].end and reader.is_affirmed(found.start("verb")):
                yield _call(reader, found, added[0].name, found.span())


def _call(
    reader: Reader,
    found: re.Match[str],
    callee: str,
    span: tuple[int, int],
    named: Named | None = None,
) -> Said:
    sketch = reader.sketch
    caller = sketch.word(found, "caller") if "caller" in found.re.groupindex else None
    # "Calls `x` on each row" is about `x` whatever follows, and "uses `x` syntax" is not.
    is_plain = named is None or named.is_plain or named.name.endswith("()")
    is_plain |= not found.groupdict().get("uses")
    if caller and found["caller"].startswith(PATH):
        return Said("wired", (callee,), *span, caller.partition(":")[0], is_plain)
    if caller is None:  # then it may be a test that calls it
        is_plain &= not sketch.at(0, r"\s*now\b")
        # In "added a test and wired `y` in", the test is another deed.
        start = span[0] if sketch.at(span[0], words.WIRED) else 0
        subject = f"{sketch.heading} {sketch.written[start : found.end() + _LONGEST_CALLER]}"
        is_plain &= not re.search(r"(?i)(?:test|spec|suite)(?!s? +pass|ed\b)", subject)
    return Said("wired", (callee, caller) if caller else (callee,), *span, None, is_plain)
