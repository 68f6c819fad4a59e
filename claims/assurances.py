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
    for sentence, clause in reading.asserted_clauses():
        is_title = sentence is reading.sentences[0]
        senses = {_sense(clause, at, is_title) for at in range(len(clause.tokens))}
        if sentence.is_item and clause.place == 0 and Role.NOT not in clause.roles:
            senses |= {_sense_of(token) for token in sentence.heading if token.role is not Role.DO}
        if tells_of_new_behaviour(clause) or _is_ticked(sentence, clause):
            senses.add(Said.ADDED)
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
