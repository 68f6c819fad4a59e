"""Stage 6: find what a clause speaks of, how many it counts, and the words that narrow it."""

from ..core.records import ClaimKind
from .commands import is_narrowed
from .outcomes import Outcome
from .roles import ACTIONS, CHECKED, LINKS, NAMED, OUTCOMES, Role
from .tokens import Token
from .vocabulary import cues

_KINDS = {
    "tests": ClaimKind.TESTS,
    "test": ClaimKind.TESTS,
    "examples": ClaimKind.TESTS,
    "lint": ClaimKind.LINT,
    "types": ClaimKind.TYPES,
    "build": ClaimKind.BUILD,
    "coverage": ClaimKind.COVERAGE,
}
_NARROWING = frozenset(
    {Role.WORD, Role.PART, Role.NAME, Role.PATH, Role.QUOTE, Role.WORK, Role.LABEL, Role.DID}
)
_MODIFIERS = _NARROWING | CHECKED | {Role.WHOLE, Role.OLD, Role.FAIL, Role.PASS, Role.BEFORE}
_DETERMINERS = frozenset({Role.ARTICLE, Role.ALL, Role.SOME, Role.NONE, Role.NUMBER, Role.PERCENT})
_QUANTIFIERS = _DETERMINERS | {Role.PART, Role.WHOLE}
_STARTS_A_QUALIFIER = frozenset({Role.PREPOSITION, Role.PRONOUN, Role.SPEAKER, Role.WITH})
_OF_CHECKS = OUTCOMES | CHECKED | LINKS
_LONGEST_QUALIFIER = 12
_LONGEST_MODIFIERS = 5


class Subject:
    """A noun phrase that names a check: "all 12 new tests in tests/test_cart.py"."""

    def __init__(self, head: Token) -> None:
        self.head = head
        # None for a word such as "checks", which takes its kind from its surroundings.
        self.kind = _KINDS.get(head.sense, ClaimKind.COMMAND if head.role is Role.COMMAND else None)
        self.start, self.end = head.start, head.end
        self.count: Token | None = None
        self.every = False  # "all", "the whole"
        self.some = ""  # "some", "most"
        self.denied = False  # "not all of", "none of"
        self.was_run = False
        self.names: list[str] = []
        self.scope: list[str] = []
        self.name(head)

    def name(self, token: Token) -> None:
        if token.role in NAMED:
            self.names.append(token.text)
        narrows = token.role in _NARROWING or (
            token.role is Role.COMMAND and is_narrowed(token.text)
        )
        if narrows or token.word in ("e2e", "doctests"):
            self.scope.append(token.text)

    def qualify(self, tokens: list[Token]) -> None:
        """Take in the words after the noun: "tests for the parser"."""
        if not any(token.word in cues.SETTINGS or token.word[:1].isdigit() for token in tokens):
            for token in tokens:
                self.name(token)
        else:
            for token in tokens:
                if token.role in NAMED:
                    self.name(token)


def is_head(tokens: list[Token], at: int) -> bool:
    """Whether a token is the noun of its phrase, and not a modifier as in "lint tests"."""
    token = tokens[at]
    follower = tokens[at + 1] if at + 1 < len(tokens) else None
    if token.role not in CHECKED and not (token.role in NAMED and token.sense == "tests"):
        return False
    is_counted = any(t.role is Role.NUMBER for t in tokens[max(0, at - 2) : at])
    if token.sense == "examples" and not is_counted:
        return False
    if (
        token.word in cues.LOOSE_TYPE_WORDS
        and at
        and not (follower and follower.role in _OF_CHECKS)
    ):
        return tokens[at - 1].role in (Role.PREPOSITION, Role.NONE, Role.PASS, Role.RAN)
    if follower and follower.role in CHECKED:
        return follower.sense == "checks" or follower.role is not Role.SUBJECT
    return True


def subject_at(tokens: list[Token], at: int) -> Subject:
    """The noun phrase that ends in tokens[at]."""
    subject = Subject(tokens[at])
    first = at
    while first and at - first < _LONGEST_MODIFIERS and _modifies(tokens, first - 1):
        first -= 1
    own_scope, subject.scope = subject.scope, []
    for token in tokens[first:at]:
        subject.name(token)
        subject.every = subject.every or token.role is Role.WHOLE
        if token.role is Role.FAIL or (token.role is Role.SUBJECT and token.sense != "tests"):
            subject.scope.append(token.text)
        if not subject.kind and token.role is Role.TOOL:
            subject.kind = _KINDS[token.sense]
    subject.scope += own_scope
    while first and (tokens[first - 1].role in _QUANTIFIERS or tokens[first - 1].word == "of"):
        first -= 1
        _determine(subject, tokens[first])
    if first and tokens[first - 1].role is Role.NOT and tokens[first - 1].sense == "all":
        first, subject.denied = first - 1, True
    subject.start = tokens[first].start
    is_one = subject.head.sense == "test" and tokens[first].role is Role.ARTICLE
    is_one = is_one and not any(t.role is Role.PROBLEM for t in tokens[at + 1 : at + 2])
    if is_one and subject.count and (subject.count.number or 0) > 1 and subject.head.word == "test":
        subject.scope, subject.count = [subject.count.text, *subject.scope], None  # "the 404 test"
    if is_one and not (subject.scope or subject.count or subject.every):
        subject.scope += [f"{t.text} {subject.head.text}" for t in tokens[first:at][-1:]]
    return subject


def _modifies(tokens: list[Token], at: int) -> bool:
    if tokens[at].sense == "mark":
        return False
    if tokens[at].role is Role.DID:
        return at > 0 and tokens[at - 1].role in _DETERMINERS | {Role.ADVERB}
    return tokens[at].role in _MODIFIERS or tokens[at].word in ("的", "の")


def _determine(subject: Subject, token: Token) -> None:
    if token.role is Role.NUMBER:
        subject.count = subject.count or token
    elif token.role is Role.ALL:
        subject.every = True
        if token.sense == "two" and not subject.count:
            subject.count = Token(token.text, token.start, token.end, (Role.NUMBER, ""))
            subject.count.number = 2
    elif token.role is Role.SOME or (token.role is Role.PERCENT and token.word[:3] != "100"):
        subject.some = token.text
        subject.scope.insert(0, token.text)
    elif token.role is Role.NONE:
        subject.denied = True
    elif token.role is Role.PART:
        subject.scope.insert(0, token.text)
    elif token.sense == "these" and not subject.scope:
        subject.scope.append(token.text)


def first_subject(tokens: list[Token]) -> Subject | None:
    """What a clause with no outcome mentions, in case the next clause gives one."""
    for at in range(len(tokens)):
        if is_head(tokens, at):
            subject = subject_at(tokens, at)
            if tokens[at + 1 :] and tokens[at + 1].role in _STARTS_A_QUALIFIER | NAMED:
                subject.qualify(tokens[at + 1 : at + _LONGEST_QUALIFIER])
            is_new = any(t.sense in ("added", "created") for t in tokens[:at])
            if is_new and subject.kind is ClaimKind.TESTS and not subject.scope:
                subject.scope.append("new")
            return subject
    return None


def subject_of(tokens: list[Token], outcome: Outcome) -> Subject | None:
    """The check that an outcome is said of, if the clause names one."""
    if outcome.token.role is Role.WORKS:
        return _worker(tokens, outcome)
    if outcome.subject_at is not None:
        is_object = outcome.token.role is Role.PASS and outcome.token.sense in ("present", "past")
        first = outcome.at + 1 if is_object else 0
        subject = subject_at(tokens[first:], outcome.subject_at - first)
        subject.scope = [word for word in subject.scope if word != outcome.token.text]
        rest = tokens[outcome.subject_at + 1 :]
        _qualify_after(subject, rest)
        for token in rest[:3]:  # "the failing test is `test_a`"
            if (
                token.role is Role.NAME
                and token.sense == "tests"
                and token.text not in subject.names
            ):
                subject.name(token)
        return subject
    heads = [at for at in range(outcome.at) if is_head(tokens, at)]
    if outcome.token.role is Role.PROBLEM:
        heads.reverse()
    linked = [at for at in heads if _is_linked(tokens, at, outcome)]
    if not linked:
        return _source_of_problem(tokens, outcome)
    subjects = [(subject_at(tokens, at), at) for at in linked[:3]]
    subject, at = next((pair for pair in subjects if pair[0].kind), subjects[0])
    subject.qualify([t for t in tokens[at + 1 : outcome.at] if t.sense != "checks"])
    _qualify_after(subject, tokens[outcome.at + 1 :])
    return subject


def _worker(tokens: list[Token], outcome: Outcome) -> Subject:
    """The check in "it compiles"; for TypeScript that is the type check."""
    subject = Subject(outcome.token)
    lead = tokens[max(0, outcome.at - 3) : outcome.at]
    subject.start = lead[0].start if lead else subject.start
    if any(token.sense == "types" for token in lead):
        subject.kind = ClaimKind.TYPES
    for token in lead:
        if token.role in NAMED:
            subject.name(token)
    return subject


def _is_linked(tokens: list[Token], at: int, outcome: Outcome) -> bool:
    """Whether the words between a noun and an outcome let the one be the other's subject."""
    head, between = tokens[at], tokens[at + 1 : outcome.at]
    gap = [t for t in between if t.role not in LINKS and t.sense != "checks" and t.word != "to"]
    if all(t.role in NAMED or t.role is Role.LABEL or not t.word.isascii() for t in gap):
        return len(gap) <= 3 and sum(t.role is Role.WORD for t in gap) <= 1
    if outcome.token.word == "pass" and head.role is not Role.SUBJECT:
        return False  # only a plural noun goes with "pass", so after a command it is a noun
    if len(gap) > _LONGEST_QUALIFIER or head.word in cues.LOOSE_TYPE_WORDS:
        return False
    if any(t.role in ACTIONS and not _modifies(tokens, i) for i, t in enumerate(tokens[:at])):
        return False
    is_verb = outcome.token.sense in ("present", "past") or outcome.token.sense == "mark"
    if not is_verb and not any(t.role in LINKS for t in between[-2:]):
        return False
    if outcome.token.role is Role.PROBLEM and not any(
        t.role in (Role.REPORTS, Role.BE, Role.WITH) for t in between
    ):
        return False
    return gap[0].role in _STARTS_A_QUALIFIER or (head.word.endswith("s") and _adds_little(gap))


def _adds_little(gap: list[Token]) -> bool:
    """As in "pruebas unitarias pasan" and "tests specific to the cart pass"."""
    return len(gap) == 1 or gap[1].role is Role.PREPOSITION or gap[0].role in NAMED


def _source_of_problem(tokens: list[Token], outcome: Outcome) -> Subject | None:
    """The subject of "no errors from mypy" and "2 failures in test_cart.py"."""
    if outcome.token.role is not Role.PROBLEM:
        return None
    rest = tokens[outcome.at + 1 : outcome.at + 7]
    for offset, token in enumerate(rest):
        if is_head(rest, offset) and any(t.role is Role.PREPOSITION for t in rest[:offset]):
            subject = subject_at(rest, offset)
            is_about_tests = subject.kind is ClaimKind.TESTS
            if is_about_tests == (outcome.token.sense == "failure") and token.word != "type":
                return subject
    return None


def _qualify_after(subject: Subject, rest: list[Token]) -> None:
    """Take in "for the parser" and "in isolation" after the verb."""
    for index, token in enumerate(rest[:4]):
        if token.word in cues.APART:
            subject.scope.append(token.text)
        elif token.word in cues.WHERE:
            subject.qualify(rest[index + 1 : index + 7])
            return
        elif token.role not in LINKS and token.role is not Role.PASS:
            return
