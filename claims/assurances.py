"""Where a message says that some piece of work is complete, added or fixed, and which piece."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from .actions import is_affirmed, tells_of_new_behaviour
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import CHECKED, Role
from .tokens import Token, has_cue, token_at
from .vocabulary import finishing

_LONGEST_ITEM = 4
_MOST = 300  # each is set against every stub and suppression


class Said(Enum):
    COMPLETE = auto()
    ADDED = auto()
    FIXED = auto()


class Assurance(NamedTuple):
    said: Said
    text: str
    names: frozenset[str]  # each part of each name in code that it is about
    paths: tuple[str, ...]
    words: frozenset[str]  # see `stems_of`


def find_assurances(reading: Reading) -> tuple[Assurance, ...]:
    return tuple(islice(_assurances(reading), _MOST))


def _assurances(reading: Reading) -> Iterator[Assurance]:
    is_called_done = False
    for sentence, clause in reading.asserted_clauses():
        is_title = sentence is reading.sentences[0]
        senses = {_sense(clause, at, is_title) for at in range(len(clause.tokens))}
        if sentence.is_item and clause.place == 0 and Role.NOT not in clause.roles:
            senses |= {_sense_of(token) for token in sentence.heading if token.role is not Role.DO}
        if tells_of_new_behaviour(clause) or _is_ticked(sentence, clause):
            senses.add(Said.ADDED)
        if worded := _sense_of_a_phrase(sentence, clause):
            senses.add(worded)
        if is_called_done and _describes_a_function(clause):
            senses.add(Said.ADDED)
        is_called_done = is_called_done or Said.COMPLETE in senses
        for said in (each for each in Said if each in senses):
            tokens = _about(clause, sentence)
            text, _ = reading.message.quote(tokens[0].start, tokens[-1].end)
            text += "`" * (text.count("`") % 2)
            paths = tuple(token.text for token in tokens if token.role is Role.PATH)
            code = [token.text for token in tokens if token.role is Role.NAME]
            names = frozenset(re.findall(r"\w+", " ".join(code)))
            yield Assurance(said, text, names, paths, stems_of(text))


def stems_of(text: str) -> frozenset[str]:
    """So that "CSV export" meets `to_csv` and `Exporter`."""
    words = (word.lower() for word in re.findall(r"[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]+", text))
    telling = (word for word in words if len(word) > 2 and word not in finishing.NO_TOPIC)
    return frozenset(re.sub(r"(?<=...)(?:ing|ers?|ed|es|e|s|ion)$", "", word) for word in telling)


def _sense_of_a_phrase(sentence: Sentence, clause: Clause) -> Said | None:
    """These have a word that elsewhere marks a wish or a possibility."""
    if not clause.unreal or sentence.question or sentence.has_any(Role.CONDITION, Role.EXCEPT):
        return None
    if clause.has_any(Role.NOT, Role.NONE, Role.HEDGE):
        return None
    words = " ".join(token.word for token in clause.tokens)
    if re.match(finishing.AS_ASKED, words):
        return Said.COMPLETE
    return Said.ADDED if re.search(finishing.NEW_ABILITY, words) else None


def _describes_a_function(clause: Clause) -> bool:
    """As in "`transfer()` moves units"."""
    name, verb = clause.tokens[0], token_at(clause.tokens, 1)
    if name.role is not Role.NAME or clause.unreal or clause.has_any(Role.NOT, Role.NONE):
        return False
    is_a_verb = verb.role in (Role.WORD, Role.DO, Role.REPORTS) and verb.word.endswith("s")
    return is_a_verb and verb.word not in finishing.NO_WORK


def _is_ticked(sentence: Sentence, clause: Clause) -> bool:
    return sentence.mark is not None and sentence.mark.role is Role.PASS and clause.place == 0


def _sense(clause: Clause, at: int, is_title: bool) -> Said | None:
    token = clause.tokens[at]
    said = _sense_of(token)
    if said is None or not is_affirmed(clause, at):
        return None
    if token.role is Role.DO and not token.word.endswith("s"):
        return said if is_title and at == 0 else None  # as in a commit's subject
    is_of_a_check = token_at(clause.tokens, at - 1).role in CHECKED
    return None if is_of_a_check and said is Said.COMPLETE else said


def _sense_of(token: Token) -> Said | None:
    if token.sense == "fixed" or token.word in finishing.MENDING:
        return Said.FIXED
    if token.word in finishing.COMPLETING or (token.role is Role.DONE and token.sense != "heading"):
        return Said.COMPLETE
    return Said.ADDED if token.word in finishing.ADDING else None


def _about(clause: Clause, sentence: Sentence) -> list[Token]:
    """The clause with the list that follows it, and without what it goes on to explain."""
    tokens = list(clause.tokens)
    for item in sentence.clauses[clause.place + 1 :]:
        is_listed = item.joint in (Role.AND, Role.COMMA, Role.COLON, Role.OPEN)
        if not is_listed or len(item.tokens) > _LONGEST_ITEM or item.has_any(Role.PASS, Role.NOT):
            break
        tokens += item.tokens
    has_verb = False
    for at, token in enumerate(tokens):
        if has_verb and has_cue([token], finishing.ASIDES):
            return tokens[:at]
        has_verb = has_verb or _sense_of(token) is not None
    return tokens
