"""Which number in a clause counts the tests."""

from ..core.records import ClaimKind
from .clauses import Clause, Sentence
from .outcomes import Outcome
from .roles import ACTIONS, LINKS, Role
from .subjects import Subject
from .tokens import Token

_BETWEEN = LINKS | {Role.PRONOUN, Role.ARTICLE, Role.PART, Role.PREPOSITION}


def count_of(clause: Clause, outcome: Outcome, sentence: Sentence) -> Token | None:
    """The number that an outcome itself carries: "12 passed", "3 of them fail", "passed: 12"."""
    if outcome.token.number is not None:
        return outcome.token
    is_problem = outcome.token.role is Role.PROBLEM
    for token in reversed(clause.tokens[: outcome.at]):
        if token.role is Role.NUMBER:
            return token
        is_modifier = is_problem and token.role in (Role.SUBJECT, Role.WORD)
        if token.role not in _BETWEEN and token.sense != "group" and not is_modifier:
            break
    after = clause.tokens[outcome.at + 1 : outcome.at + 3]
    is_ordinal = outcome.token.word == "pass" and not sentence.output  # "pass 2 of the review"
    if after and after[0].role is Role.NUMBER and not is_ordinal:
        is_of_another = after[1:] and (after[1].role is Role.WORD or after[1].sense == "group")
        return None if is_of_another else after[0]
    following = sentence.after(clause)
    if len(clause.tokens) == 1 and following and following.joint is Role.COLON:
        return following.tokens[0] if following.roles == {Role.NUMBER} else None
    return None


def is_tally(clause: Clause, subject: Subject | None) -> bool:
    """Whether a clause is no more than a count of tests: "(42)", "42 tests"."""
    if Role.NUMBER not in clause.roles or clause.joint in (Role.BUT, Role.SO, Role.STOP):
        return False
    if subject:
        return subject.kind is ClaimKind.TESTS and clause.roles.isdisjoint(ACTIONS)
    return clause.roles <= LINKS | {Role.PRONOUN}


def counts_groups(clause: Clause, subject: Subject) -> bool:
    """Whether the number is of packages or files, and so not of tests."""
    if subject.head.sense == "group":
        return True
    tokens = clause.tokens
    return subject.count is None and any(
        token.sense == "group" and any(t.role is Role.NUMBER for t in tokens[max(0, at - 2) : at])
        for at, token in enumerate(tokens)
    )
