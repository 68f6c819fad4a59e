"""Words that report a fix or a feature, which cannot come about without some edit."""

import re

from .actions import BEFORE_OWN_VERB, is_affirmed, is_deed
from .clauses import Clause, Sentence
from .reading import Reading
from .roles import Role
from .tokens import has_cue, has_only, has_role, has_word, token_at
from .vocabulary import cues
from .vocabulary import editing as words


def find_fix(reading: Reading, says_tests_pass: bool) -> str | None:
    """The first such words."""
    if reading.proposes_edits:
        return None
    has_only_looked = re.search(words.LOOKING, reading.message.text) is not None
    for sentence, clause in reading.asserted_clauses():
        if (
            _says_it_fixed(sentence, clause)
            or (says_tests_pass and _says_it_built(clause))
            or (not has_only_looked and _says_it_is_fixed(clause))
        ):
            tokens = clause.tokens[: clause.real]
            return reading.message.quote(tokens[0].start, tokens[-1].end)[0]
    return None


def _place_of_own_verb(clause: Clause) -> int:
    at = 0
    while at < len(clause.tokens) and clause.tokens[at].role in BEFORE_OWN_VERB:
        at += 1
    return at


def _says_it_fixed(sentence: Sentence, clause: Clause) -> bool:
    tokens, at = clause.tokens, _place_of_own_verb(clause)
    verb, follower = token_at(tokens, at), token_at(tokens, at + 1)
    if verb.role is not Role.DID or not is_deed(clause, at):
        return False
    if verb.word in words.CHANGING:
        return follower.role is Role.NAME
    # A label, as "Implemented:" is, or the adjective of "the rate is flat and fixed".
    is_alone = len(sentence.clauses) == 1 and not (sentence.is_title or sentence.is_item)
    has_an_object = len(tokens) > 2 or follower.role is Role.NAME
    return verb.word in words.FIXING and (at > 0 or has_an_object or is_alone)


def _says_it_built(clause: Clause) -> bool:
    at = _place_of_own_verb(clause)
    said = " ".join(token.word for token in clause.tokens[at:])
    return re.fullmatch(words.BUILDING, said) is not None and is_deed(clause, at)


def _says_it_is_fixed(clause: Clause) -> bool:
    """Not so "it is implemented in a.py" and "the width is fixed", which tell how things are."""
    tokens = clause.tokens
    at = len(tokens) - (2 if tokens[-1].word == "now" else 1)
    if at < 1 or tokens[at].word not in words.FIXING or not is_affirmed(clause, at):
        return False
    lead = tokens[:at]
    if clause.aside or has_word(lead, "was", "were", "already") or has_only(lead, BEFORE_OWN_VERB):
        return False
    is_a_fault = has_role(lead, Role.PROBLEM, Role.WORK) or has_cue(tokens, words.FAULTS)
    return is_a_fault or has_cue(lead, cues.PERFECT)
