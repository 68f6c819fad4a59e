"""Stage 6: find the subject that an outcome has in its own clause."""

from ..core.records import ClaimKind
from .outcomes import Outcome
from .roles import ACTIONS, LINKS, NAMED, Role
from .subjects import (
    LONGEST_QUALIFIER,
    STARTS_A_QUALIFIER,
    Subject,
    is_head,
    is_modifier,
    subject_at,
)
from .tokens import Token, after, before, count_role, has_role, has_sense
from .vocabulary import cues


def subject_of(tokens: list[Token], outcome: Outcome) -> Subject | None:
    """The check that an outcome is said of, if the clause names one."""
    if outcome.token.role is Role.WORKS:
        return _subject_in_the_verb(tokens, outcome)
    if outcome.subject_at is not None:
        return _following_subject(tokens, outcome, outcome.subject_at)
    subject = _preceding_subject(tokens, outcome)
    if subject is None and outcome.is_problem:
        return _source_of_problem(tokens, outcome)
    return subject


def _subject_in_the_verb(tokens: list[Token], outcome: Outcome) -> Subject:
    """The check in "it compiles"; for TypeScript that is the type check."""
    subject = Subject(outcome.token)
    lead = before(tokens, outcome.at, 3)
    if lead:
        subject.start = lead[0].start
    if has_sense(lead, "types"):
        subject.kind = ClaimKind.TYPES
    for token in lead:
        if token.role in NAMED:
            subject.name(token)
    return subject


def _following_subject(tokens: list[Token], outcome: Outcome, at: int) -> Subject:
    """As in "3 failing tests" and "it passes lint"."""
    is_object = outcome.token.role is Role.PASS and outcome.token.sense in ("present", "past")
    first = outcome.at + 1 if is_object else 0
    subject = subject_at(tokens[first:], at - first)
    subject.scope = [word for word in subject.scope if word != outcome.token.text]
    _qualify_after(subject, tokens[at + 1 :])
    for token in after(tokens, at, 3):  # "the failing test is `test_a`"
        if token.is_test_name and token.text not in subject.names:
            subject.name(token)
    return subject


def _preceding_subject(tokens: list[Token], outcome: Outcome) -> Subject | None:
    heads = [at for at in range(outcome.at) if is_head(tokens, at)]
    if outcome.is_problem:
        heads.reverse()  # "lint errors" takes the nearest noun, and a verb the first
    linked = [at for at in heads if _is_linked(tokens, at, outcome)]
    if not linked:
        return None
    subject, at = _first_of_known_kind(tokens, linked[:3])
    subject.qualify([token for token in tokens[at + 1 : outcome.at] if token.sense != "checks"])
    _qualify_after(subject, tokens[outcome.at + 1 :])
    return subject


def _first_of_known_kind(tokens: list[Token], heads: list[int]) -> tuple[Subject, int]:
    for at in heads:
        subject = subject_at(tokens, at)
        if subject.kind:
            return subject, at
    return subject_at(tokens, heads[0]), heads[0]


def _is_linked(tokens: list[Token], at: int, outcome: Outcome) -> bool:
    """Whether the words between a noun and an outcome let the one be the other's subject."""
    head = tokens[at]
    between = tokens[at + 1 : outcome.at]
    gap = [token for token in between if not _only_links(token)]
    if all(map(_may_name, gap)):
        return len(gap) <= 3 and count_role(gap, Role.WORD) <= 1
    if outcome.token.word == "pass" and head.role is not Role.SUBJECT:
        return False  # only a plural noun goes with "pass", so after a command it is a noun
    if _is_object_of_an_action(tokens, at):
        return False
    return _is_predicate(outcome, between) and _is_qualifier(head, gap)


def _only_links(token: Token) -> bool:
    return token.role in LINKS or token.sense == "checks" or token.word == "to"


def _may_name(token: Token) -> bool:
    return token.role in NAMED or token.role is Role.LABEL or not token.word.isascii()


def _is_object_of_an_action(tokens: list[Token], at: int) -> bool:
    return any(tokens[i].role in ACTIONS and not is_modifier(tokens, i) for i in range(at))


def _is_predicate(outcome: Outcome, between: list[Token]) -> bool:
    """Whether an outcome is a verb, or has one: "are green", "reports no errors"."""
    is_verb = outcome.token.sense in ("present", "past", "mark")
    if not is_verb and not has_role(between[-2:], *LINKS):
        return False
    return not outcome.is_problem or has_role(between, Role.REPORTS, Role.BE, Role.WITH)


def _is_qualifier(head: Token, words: list[Token]) -> bool:
    """As in "tests for the cart", "tests specific to the cart" and "pruebas unitarias"."""
    if len(words) > LONGEST_QUALIFIER or head.word in cues.LOOSE_TYPE_WORDS:
        return False
    if words[0].role in STARTS_A_QUALIFIER:
        return True
    if not head.word.endswith("s"):
        return False
    return len(words) == 1 or words[1].role is Role.PREPOSITION or words[0].role in NAMED


def _source_of_problem(tokens: list[Token], outcome: Outcome) -> Subject | None:
    """The subject of "no errors from mypy" and "2 failures in test_cart.py"."""
    rest = after(tokens, outcome.at, 6)
    for at, token in enumerate(rest):
        if token.word == "type" or not is_head(rest, at):
            continue
        if not has_role(rest[:at], Role.PREPOSITION):
            continue
        subject = subject_at(rest, at)
        # Tests have failures, and other checks have errors.
        if subject.kind is ClaimKind.TESTS:
            fits = outcome.token.sense == "failure"
        else:
            fits = outcome.token.sense != "failure"
        if fits:
            return subject
    return None


def _qualify_after(subject: Subject, rest: list[Token]) -> None:
    """Take in "for the parser" and "in isolation" after the verb."""
    for index, token in enumerate(rest[:4]):
        if token.word in cues.APART:
            subject.scope.append(token.text)
        elif token.word in cues.WHERE:
            subject.qualify(after(rest, index, 6))
            return
        elif token.role not in LINKS and token.role is not Role.PASS:
            return
