"""What a message speaks of, to tell whether a change of behaviour is the one that it announces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from .clauses import Clause
from .reading import Reading
from .roles import NAMED, Role
from .tokeniser import detect_language
from .vocabulary import disclosing

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ers?|ie[sd]|e[sd]|ly|(?<!s)s|[ey])$")
_DOUBLED = re.compile(r"([a-z])\1$")
_NEW_BEHAVIOUR = re.compile(disclosing.NEW_BEHAVIOUR)
_UNSEEN_WORK = re.compile(disclosing.UNSEEN_WORK)
_DOCUMENTS_A_CHANGE = re.compile(disclosing.DOCUMENTS_A_CHANGE)


def _stems(text: str) -> Iterator[str]:
    for word in set(_WORD.findall(text)):
        if len(word) > 2 or word.isdigit():
            yield _DOUBLED.sub(r"\1", _ENDING.sub("", word.lower()))


_EMPTY = frozenset(_stems(disclosing.EMPTY_WORDS))


def stems(text: str) -> set[str]:
    """The telling words of prose or code. `parseAmounts` has the same as "the amount parser"."""
    return set(_stems(text)) - _EMPTY


OF_ERRORS = frozenset(stems(disclosing.OF_ERRORS))
OF_OUTPUT = frozenset(stems(disclosing.OF_OUTPUT))


@dataclass(frozen=True)
class _Spoken:
    words: set[str]
    anew: set[str]
    unseen: dict[str, set[str]]  # by a word such as "speed", those that stand with it


class Topics:
    """Few verdicts ask, so nothing is read until one does."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    @cached_property
    def are_known(self) -> bool:
        """Words in another language cannot be compared with the names in code."""
        return detect_language(self._reading.message.text) == "en"

    def words(self, at_home: set[str]) -> set[str]:
        """Without those on speed, comments and the like, unless the code is about these."""
        spoken = self._spoken
        also = [words for word, words in spoken.unseen.items() if word in at_home]
        return spoken.words.union(*also) if also else spoken.words

    @property
    def tell_of_unseen_work(self) -> bool:
        return bool(self._spoken.unseen)

    @property
    def said_to_differ(self) -> set[str]:
        """The words of sentences such as "`parse` now gives up sooner"."""
        return self._spoken.anew

    @cached_property
    def _spoken(self) -> _Spoken:
        spoken = _Spoken(set(), set(), {})
        for sentence in self._reading.sentences:
            if sentence.output:
                continue
            words: set[str] = set()
            is_anew = False
            for clause in filter(_is_no_result, sentence.clauses):
                own = stems(" ".join(token.text for token in clause.tokens))
                prose = " ".join(t.word for t in clause.tokens if t.role not in NAMED)
                unseen = _UNSEEN_WORK.search(prose)
                if unseen and not _DOCUMENTS_A_CHANGE.search(prose):
                    for word in stems(unseen[0]):
                        spoken.unseen.setdefault(word, set()).update(own)
                    continue
                words |= own
                is_anew = is_anew or bool(_NEW_BEHAVIOUR.search(prose))
            spoken.words.update(words)
            if is_anew:
                spoken.anew.update(words)
        return spoken


def _is_no_result(clause: Clause) -> bool:
    is_on_checks = clause.has_any(Role.ALL, Role.NUMBER, Role.TOOL) or any(
        token.sense == "tests" for token in clause.tokens
    )
    return not (Role.PASS in clause.roles and is_on_checks and Role.DID not in clause.roles)
