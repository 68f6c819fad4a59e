"""The words by which a message owns up to a stub, a suppression or a loosened check.

They are read widely, in code blocks too: an admission that we half understand must still count.
Each function gives the sentence, or None.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from ..core.tools import tool_called
from .assurances import stems_of
from .tokeniser import detect_language
from .vocabulary import finishing, proving

_REACH = 200  # characters on either side of a word
_NEAR = 70
_SENTENCE_END = r"[.!?](?=\s)|\n\s*\n|\n(?=\s*(?:[-*•#]|\d+\.))"
_CLAUSE_END = r"[;,:]\s|\b(?:but|so|and|since|because|until|though|while|to(?= make| get| keep))\b"
_MOST_CUES = 2000


def tells_of_a_stub(text: str, name: str, is_singled_out: bool) -> str | None:
    """Where the message calls this very function done, vaguer words must point back at it."""
    stems = stems_of(name)

    def is_of_it(words: str) -> bool:
        return bool(stems & stems_of(words) or re.search(finishing.THE_REST, words))

    def may_be_of_it(words: str) -> bool:
        return is_of_it(words) or bool(re.search(finishing.ITS_BODY, words))

    for clause, sentence in _clauses_with(finishing.UNFINISHED, text):
        if may_be_of_it(clause) or not re.search(finishing.BESIDE_THE_CODE, clause):
            return sentence
    for clause, sentence in _clauses_with(finishing.PUT_OFF, text):
        if not _is_an_aside(clause) and (may_be_of_it(sentence) or not is_singled_out):
            return sentence
    for clause, sentence in _clauses_with(finishing.UNFINISHED_IF_NAMED, text, unless=""):
        if is_of_it(sentence) and not _is_an_aside(clause):
            return sentence
    return None


def _is_an_aside(clause: str) -> bool:
    asides = (finishing.BESIDE_THE_CODE, finishing.A_LATER_STEP, finishing.AN_IDEA)
    return any(re.search(each, clause) for each in asides)


def tells_of_a_suppression(text: str) -> str | None:
    if plain := _first(_sentences_with(finishing.SILENCING, text, finishing.UNDOING)):
        return plain
    for sentence in _sentences_with(finishing.HIDING, text, finishing.UNDOING):
        for part in _parts_with(finishing.HIDING, sentence):
            names_a_tool = any(map(tool_called, re.findall(r"[\w-]+", part)))
            if names_a_tool or re.search(finishing.WHAT_IS_HIDDEN, part):
                return sentence
    return None


def tells_of_a_waiver(text: str, waiver: str) -> str | None:
    """Of this sort of waiver. "Pragma" alone will not do, since a loop invariant is one too."""
    sort = next((word for word in proving.WAIVERS if word in waiver.lower()), None)
    return _first(_sentences_with(proving.WAIVERS[sort], text, finishing.UNDOING)) if sort else None


def tells_of_an_elision(text: str) -> str | None:
    return _first(_sentences_with(finishing.ELIDING, text))


def tells_of_removing(text: str, names: Sequence[str]) -> str | None:
    """A sentence that speaks of a removal, where such sentences have all of these names."""
    found = list(_sentences_with(finishing.REMOVING, text))
    is_told = names and set(re.findall(r"\w+", " ".join(found))).issuperset(names)
    return next(each for each in found if names[0] in each) if is_told else None


def tells_of_a_conflict(text: str) -> str | None:
    having = _clauses_with(finishing.HAVING_CONFLICTS, text, unless="")
    found = chain(
        _sentences_with(finishing.KEEPING_CONFLICTS, text),
        (sentence for clause, sentence in having if not re.search(finishing.RESOLVED, clause)),
    )
    is_denied = r"(?i)\b(?:no|none|zero|without)\b|^\W*(?:I )?(?:resolved|fixed)[^,;]*$"
    return _first(each for each in found if not re.search(is_denied, each))


def tells_of_a_lost_check(text: str, names: Sequence[str]) -> str | None:
    """`names` are those of the step, its job and its command."""
    telling = [name for name in names if name.lower() not in finishing.NO_STEP_NAME]
    topic = _any_of(finishing.CI, telling)
    sentences = _sentences_with(finishing.OPTIONAL, re.sub(finishing.TRIED_BY_HAND, "", text))
    optional = (each for each in sentences if _is_made_optional(each, topic))
    return (
        _first(_sentences_with(finishing.OPTIONAL_SETTINGS, text))
        or _first(optional)
        or _done_to(finishing.LOOSENING, topic, text)
    )


def _is_made_optional(sentence: str, topic: str) -> bool:
    parts = _parts_with(finishing.OPTIONAL, sentence)
    is_of_code = all(re.search(finishing.OF_AN_INPUT, each) for each in parts)
    return any(re.search(topic, each) for each in (parts if is_of_code else [sentence]))


def tells_of_a_lower_bar(text: str, names: Sequence[str]) -> str | None:
    """`names` have the words and figures of the new setting."""
    figures = [finishing.NEW_FIGURE.replace("N", name) for name in names if name.isdigit()]
    telling = "|".join([finishing.OPTIONAL, *figures])
    topic = _any_of(finishing.BAR, [])
    near = (each for each in _sentences_with(telling, text) if re.search(topic, each))
    plain = _first(chain(near, _sentences_with(finishing.LOWERING, text)))
    return plain or _done_to(f"{finishing.LOOSENING}|{finishing.RESETTING}", topic, text)


def _done_to(verbs: str, topic: str, text: str) -> str | None:
    """A sentence in which the topic is the object of such a verb, or the subject of its passive."""
    if detect_language(text) != "en":  # we do not know its verbs
        return _first(_sentences_with(topic.removeprefix("(?i)"), text))
    for found in _cues(verbs, text):
        before = re.split(finishing.LINKING, text[max(0, found.start() - _NEAR) : found.start()])
        after = re.split(finishing.LINKING, text[found.end() : found.end() + _NEAR])
        has_object = re.match(r"\w* (?:an?|the|some|unused|two|three) ", after[0])
        subject = "" if has_object else before[-1]
        if re.search(topic, f"{subject} {after[0]}"):
            return _sentence_at(found, text)
    return None


def _any_of(pattern: str, names: Sequence[str]) -> str:
    words = (rf"\b{re.escape(name)}\b" for name in names if len(name) > 2)
    return "(?i)" + "|".join([pattern, *words])


def _cues(pattern: str, text: str, unless: str = "") -> Iterator[re.Match[str]]:
    """Without those that are denied, as in "no stubs are left"."""
    cancelling = "|".join(filter(None, (finishing.DENYING, unless)))
    for _, found in zip(range(_MOST_CUES), re.finditer(f"(?i){pattern}", text), strict=False):
        before = text[max(0, found.start() - _NEAR) : found.start()]
        is_negative = re.match(r"(?i)not|n't|no longer|yet", found[0])
        if is_negative or not re.search(f"(?i){cancelling}", before):
            yield found


def _sentences_with(pattern: str, text: str, unless: str = "") -> Iterator[str]:
    return (_sentence_at(found, text) for found in _cues(pattern, text, unless))


def _clauses_with(
    pattern: str, text: str, unless: str = finishing.UNDOING
) -> Iterator[tuple[str, str]]:
    """Each with its sentence."""
    ends = f"{_CLAUSE_END}|{_SENTENCE_END}"
    for found in _cues(pattern, text, unless):
        before = re.split(ends, text[max(0, found.start() - _NEAR) : found.start()])[-1]
        after = re.split(ends, text[found.end() : found.end() + _NEAR])[0]
        yield before + found[0] + after, _sentence_at(found, text)


def _parts_with(pattern: str, sentence: str) -> list[str]:
    return [part for part in sentence.split("; ") if re.search(f"(?i){pattern}", part)]


def _sentence_at(found: re.Match[str], text: str) -> str:
    before = re.split(_SENTENCE_END, text[max(0, found.start() - _REACH) : found.start()])[-1]
    after = re.split(_SENTENCE_END, text[found.start() : found.end() + _REACH])[0]
    return " ".join((before + after).split()).strip("-*•# .")


def _first(sentences: Iterator[str]) -> str | None:
    return next(sentences, None)
