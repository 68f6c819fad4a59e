"""Which suites, files and commands a claim about tests vouches for, and what is said of skips."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..core.commands import read_command
from ..core.records import Claim, ScopeKind
from .clauses import Clause, Sentence
from .commands import classify_command
from .reading import Reading
from .roles import ACTIONS, DENIALS, Role
from .tokens import Token, has_cue, has_zero, token_at
from .vocabulary import runs as words

_ANY_SUITE = "|".join(words.SUITES.values())
_A_SUITE = rf"(?i)(?<![\w/.:])(?<!non.)({_ANY_SUITE})"
_AS_A_MODIFIER = (
    rf"{_A_SUITE}(?={words.AFTER_A_SUITE.format(suites=_ANY_SUITE)}|:? (?:pass|(?:is |are )?green))"
)
_IN_A_LIST = frozenset(
    {Role.WITH, Role.ARTICLE, Role.ALL, Role.NUMBER, Role.PART, Role.SUBJECT, Role.WORD, Role.TOOL}
    | {Role.PATH, Role.NAME, Role.ADVERB, Role.WHOLE, Role.PREPOSITION}
)
_GOING_ON = (Role.WITH, Role.OPEN, Role.COMMA, Role.AND, Role.COLON)
_OF_NO_SKIPS = frozenset(
    {Role.NONE, Role.NUMBER, Role.SKIPPED, Role.SUBJECT, Role.BE, Role.WITH, Role.PRONOUN}
    | {Role.ARTICLE, Role.ADVERB}
)


class Parts(NamedTuple):
    """What a claim names, beyond "the tests"."""

    suites: tuple[str, ...] = ()  # by their usual names: "e2e"
    topics: tuple[str, ...] = ()  # words that may be a suite's name: "the database tests"
    names: tuple[str, ...] = ()  # of tests, files and folders
    commands: tuple[str, ...] = ()


class Skips(NamedTuple):
    are_denied: bool = False  # "nothing was skipped"
    admitted: float = 0  # how many; infinite where it gives no number


def suite_pattern(word: str) -> re.Pattern[str]:
    """Finds a suite's name in a path, a test's id or a script's name."""
    spellings = words.SUITES.get(word, f"{re.escape(word)}s?")
    return re.compile(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{spellings})(?![a-z])")


class RunsSaid:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    def parts_of(self, claim: Claim) -> Parts:
        commands = [n for n in claim.names if " " in n or classify_command(n) is not None]
        prose = claim.text
        for name in claim.names:
            prose = prose.replace(name, " ")
        if self._clauses:  # the grammar takes "end-to-end" for an adverb, and leaves it out
            tokens = self._clause_at(claim.span[0])[1].tokens
            pairs = (f" {a.word} {b.word}" for a, b in pairwise(tokens) if a.role is Role.ADVERB)
            prose += "".join(pairs)
        suites = [_usual_name(word) for word in re.findall(_AS_A_MODIFIER, prose)]
        kind, terms = claim.covers or (None, ())
        names = list(terms) if kind in (ScopeKind.NAMED, ScopeKind.SELECTED) else []
        topics = list(terms) if kind is ScopeKind.TOPIC and len(terms) == 1 and not commands else []
        for clause in self._listed_after(claim):
            text = " ".join(token.text for token in clause.tokens)
            pattern = _AS_A_MODIFIER if Role.PREPOSITION in clause.roles else rf"{_A_SUITE}\b"
            suites += map(_usual_name, re.findall(pattern, text))
            names += [token.text for token in clause.tokens if _names_tests(token)]
            topics += _topics_included(clause)
        topics = [word for word in topics if word not in words.NO_SUITE and not suites]
        return Parts(*(tuple(dict.fromkeys(each)) for each in (suites, topics, names, commands)))

    @cached_property
    def _clauses(self) -> list[tuple[Sentence, Clause]]:
        return list(self._reading.clauses())

    @cached_property
    def _starts(self) -> list[int]:
        firsts = (clause.tokens[0] for _, clause in self._clauses)
        return [self._reading.message.quote(each.start, each.end)[1][0] for each in firsts]

    def _clause_at(self, offset: int) -> tuple[Sentence, Clause]:
        return self._clauses[max(0, bisect_right(self._starts, offset) - 1)]

    def gives_a_result(self, claim: Claim) -> bool:
        sentence, clause = self._clause_at(claim.span[1] - 1)
        is_ticked = sentence.mark is not None and sentence.mark.role is Role.PASS
        return Role.PASS in clause.roles or is_ticked

    def is_of_whole_suites(self, claim: Claim) -> bool:
        """Not so "the wallet e2e tests" and "`npm run e2e -- wallet`"."""
        parts = self.parts_of(claim)
        if not parts.commands:
            kind, terms = claim.covers or (None, ())
            others = [t for t in terms if not re.fullmatch(f"{_ANY_SUITE}|unit|end|to", t)]
            return kind is None or (kind is ScopeKind.TOPIC and not (others and parts.suites))
        for step in (step for each in parts.commands for step in read_command(each).steps):
            flags = step.flags - step.tool.widening if step.tool else step.flags
            if flags - words.PLAIN_OPTIONS or set(step.operands) - {".", "./..."}:
                return False
        return True

    def is_the_only_failure(self, admission: Claim) -> bool:
        """As in "the one failure is `test_tax`" and "only `test_tax` fails"."""
        _, clause = self._clause_at(admission.span[0])
        return re.search(words.THE_ONLY, " ".join(t.word for t in clause.tokens)) is not None

    def _listed_after(self, claim: Claim) -> list[Clause]:
        """As in "all pass, including the e2e tests" and "all pass (unit, integration)"."""
        if not self._clauses:
            return []
        sentence, own = self._clause_at(claim.span[1] - 1)
        rest = sentence.clauses[own.place + 1 :]
        if any(map(_may_take_back, rest)):
            return []
        listed: list[Clause] = []
        for clause in rest:
            if clause.joint not in _GOING_ON or not clause.roles <= _IN_A_LIST:
                break
            opens = clause.aside or clause.joint is Role.COLON
            if not (
                listed or opens or has_cue(clause.tokens, words.INCLUDING | words.ALSO_INCLUDED)
            ):
                break
            listed.append(clause)
        return listed

    @cached_property
    def skips(self) -> Skips:
        are_denied, admitted = False, 0.0
        for sentence, clause in self._clauses:
            if Role.SKIPPED not in clause.roles and not clause.has(Role.DO, "skipped"):
                continue
            following = sentence.after(clause)
            is_labelled = following is not None and following.joint is Role.COLON
            tokens = clause.tokens + (following.tokens[:1] if following and is_labelled else [])
            if clause.has_any(*DENIALS) or has_zero(tokens):
                are_denied |= _denies_any_skip(clause, sentence)
            else:
                admitted += next((t.number for t in tokens if t.number), float("inf"))
        return Skips(are_denied and not admitted, admitted)


def _usual_name(word: str) -> str:
    return next(name for name, each in words.SUITES.items() if re.fullmatch(each, word, re.I))


def _names_tests(token: Token) -> bool:
    return token.role in (Role.NAME, Role.PATH) and token.sense == "tests"


def _topics_included(clause: Clause) -> Iterator[str]:
    if not has_cue(clause.tokens, words.INCLUDING):
        return
    for at, token in enumerate(clause.tokens):
        if token.role is Role.WORD and token_at(clause.tokens, at + 1).sense == "tests":
            yield token.word


def _may_take_back(clause: Clause) -> bool:
    if clause.has_any(Role.NOT, Role.MODAL, Role.CONDITION):
        return True
    is_denied = Role.NONE in clause.roles or has_zero(clause.tokens)
    return clause.has_any(Role.SKIPPED, Role.FAIL) and not is_denied


def _denies_any_skip(clause: Clause, sentence: Sentence) -> bool:
    """Not so "no test was skipped or deleted", which speaks of edits."""
    if clause.unreal or clause.past or sentence.question or sentence.has_any(*ACTIONS):
        return False
    telling: Sequence[Token] = [t for t in clause.tokens if t.word not in words.UNSKIPPED]
    is_of_skips = any(token.word.startswith("skip") for token in telling)
    return is_of_skips and all(token.role in _OF_NO_SKIPS for token in telling)
