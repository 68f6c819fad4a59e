"""What a sentence has spoken of so far, from which an outcome takes a subject that is unsaid."""

from ..core.records import ClaimKind
from .clauses import Clause, Sentence
from .counts import count_of
from .outcomes import Outcome
from .roles import ACTIONS, CHECKED, LINKS, NAMED, Role
from .subjects import Subject, first_subject
from .tokens import Token
from .vocabulary import cues

# The roles of a clause that leaves its subject unsaid.
BARE = LINKS | {Role.PRONOUN, Role.ARTICLE, Role.PART, Role.SPEAKER, Role.WITH, Role.PREPOSITION}
_CHAINS = (Role.AND, Role.COMMA, Role.CLOSE)
_VERBS = ACTIONS | {Role.DONE, Role.NOW, Role.BE, Role.SPEAKER, Role.RAN}
_LONGEST_LIST = 8


def is_bare(clause: Clause, outcome: Outcome, waiting: list[Subject]) -> bool:
    """Whether a clause leaves its subject unsaid, as in "they all pass" or "no errors"."""
    before = clause.tokens[: outcome.at]
    if outcome.token.role is Role.PROBLEM and any(t.role is Role.PREPOSITION for t in before):
        return False
    if all(token.role in BARE or token.sense == "mark" for token in before):
        return True
    if not waiting or waiting[-1].kind is not ClaimKind.TESTS:
        return False
    is_counted = before[0].role is Role.NUMBER and len(before) <= 5  # "121 Rust all passing"
    ends_a_qualifier = clause.joint in _CHAINS and before[-1].role is Role.BE
    return outcome.token.sense in ("present", "past", "ongoing") and (
        is_counted or (ends_a_qualifier and bool(waiting[-1].scope))
    )


class Mentions:
    def __init__(self, sentence: Sentence, recent: list[Subject]) -> None:
        self.waiting: list[Subject] = []  # named, with no outcome yet
        self.listed: list[Subject] = []  # the last of those, if they form a plain list
        self.latest: list[Subject] = []  # the last ones named, with or without an outcome
        self._sentence = sentence
        self._recent = recent  # those of the sentence before
        self._label: list[Token] = []  # a short clause with no subject: "backend: 12 passed"
        self._distance = 0  # words since the last subject

    def add(self, clause: Clause, subject: Subject) -> None:
        """Note a subject that has no outcome in its own clause."""
        subject.was_run = any(
            c.has(Role.RAN, "past") for c in self._sentence.clauses[: clause.place + 1]
        )
        if clause.joint in (Role.OPEN, Role.COLON, Role.WITH) and self.waiting:
            merged = _merge(self.waiting[-1], subject)
            self.waiting = [*self.waiting[:-1], *merged]
            self.listed = [*self.listed[:-1], *merged] if self.listed or _is_noun(clause) else []
        else:
            if clause.joint not in _CHAINS:
                self.waiting, self.listed = [], []
            self.waiting = [*self.waiting, subject][-_LONGEST_LIST:]
            self.listed = [*self.listed, subject][-_LONGEST_LIST:] if _is_noun(clause) else []
        self.latest, self._distance = self.waiting, 0

    def pass_by(self, clause: Clause) -> None:
        """Note a clause with neither subject nor outcome."""
        if not clause.aside:
            self._label = clause.tokens if len(clause.tokens) <= 4 else []
            self._distance += len(clause.tokens)
            self.listed = self.listed if len(clause.tokens) <= 2 else []

    def settle(self, clause: Clause, subjects: list[Subject]) -> None:
        """These subjects have their outcome: give them the label before them, and start afresh."""
        label = self._label
        if label and clause.joint is Role.COLON and not any(t.role in _VERBS for t in label):
            for subject in subjects:
                subject.qualify(label)
        elif label and clause.joint is Role.AND and subjects and _are_modifiers(label):
            _conjoin(subjects[-1], label)
        for subject in subjects:
            subject.was_run = False  # it has its result, so the next one is of another run
        self.latest = subjects or self.latest
        self.waiting, self.listed, self._label = [], [], []

    def with_companions(self, clause: Clause, own: Subject) -> list[Subject]:
        """Add to a clause's own subject the list before "and", or the label before a colon."""
        if clause.joint in (Role.COLON, Role.OPEN) and self.waiting:
            return _merge(self.waiting[-1], own)[-1:]
        was_run = any(subject.was_run for subject in self.listed)
        companions = [subject for subject in self.listed if subject.kind and not was_run]
        if companions and clause.joint in _CHAINS and clause.tokens[0].start == own.start:
            return [*companions, own]
        commands = [s for s in self.waiting if s.head.role is Role.COMMAND and s.kind is own.kind]
        if commands:
            return _merge(commands[-1], own)
        own.scope = own.scope or self._what_was_run(clause, own)
        return [own]

    def _what_was_run(self, clause: Clause, own: Subject) -> list[str]:
        """After "I ran the unit tests" or "in `cart/`", "all tests" are no more than those."""
        if Role.WHOLE in clause.roles:
            return []
        label = self._label
        if len(label) > 1 and label[0].word in cues.WHERE and clause.place == 1:
            return [token.text for token in label if token.role in (Role.NAME, Role.PATH)]
        ran = [s for s in self.waiting or self._recent if s.kind is own.kind and s.was_run]
        return ran[-1].scope if ran and all(subject.scope for subject in ran) else []

    def implied(
        self, clause: Clause, outcome: Outcome, vague: Subject | None, is_echo: bool
    ) -> list[Subject]:
        """The subjects of a bare outcome: from this sentence, the last one, or the heading."""
        token = outcome.token
        count = count_of(clause, outcome, self._sentence)
        is_score = count is not None and count.total is not None and token.word == "green"
        counts_tests = (
            (_is_verb(token) and count is not None) or is_score or token.sense == "failure"
        )
        known = [s for s in self._antecedents(clause, token, vague, is_echo) if s.kind]
        if known and _speaks_of_others(clause, count, known):
            known = [_unnamed(ClaimKind.TESTS, clause)]
        is_labelled = len(known) == 1 and bool(self.listed) and clause.joint is Role.COLON
        if counts_tests and not (is_labelled and known[0].kind is not ClaimKind.COMMAND):
            known = [s for s in known if s.kind is ClaimKind.TESTS]
        group = vague or next((s for s in self.waiting[-1:] if s.head.sense == "group"), None)
        if known:
            return known
        topic = first_subject(self._sentence.heading)
        if topic and topic.kind and len(self._sentence.heading) <= 4 and not counts_tests:
            is_terse = _is_verb(token) or (token.role is Role.PROBLEM and not self._label)
            if is_terse and clause.place <= 1 and not self.latest and not group:
                return [_unnamed(topic.kind, clause)]
        if not self._speaks_of_tests(clause, outcome, group, counts_tests):
            return []
        subject = group or _unnamed(ClaimKind.TESTS, clause)
        subject.kind = ClaimKind.TESTS
        return [subject]

    def _antecedents(
        self, clause: Clause, token: Token, vague: Subject | None, is_echo: bool
    ) -> list[Subject]:
        refers_back = not clause.roles.isdisjoint((Role.PRONOUN, Role.ALL))
        if self.listed:
            return self.listed
        if self.waiting:
            is_near = self._distance <= 3 or (refers_back and Role.ALL in clause.roles)
            is_clear = _is_verb(token) or refers_back or Role.NONE in clause.roles
            is_just_run = self.waiting[-1].head.role is not Role.SUBJECT and not self._distance
            is_just_run = is_just_run and self.waiting[-1].head.role in CHECKED
            is_qualified = Role.BE in clause.roles and _is_verb(token)
            return self.waiting if (is_near and is_clear) or is_just_run or is_qualified else []
        if self.latest:
            turns = clause.joint in (Role.AND, Role.BUT, Role.COMMA) or Role.NOW in clause.roles
            return self.latest if turns and not (vague or is_echo) and _is_verb(token) else []
        if self._sentence.output or Role.PRONOUN in clause.roles:
            return [] if self._label else self._recent
        is_clear = _is_verb(token) or Role.ALL in clause.roles
        return self._recent if clause.place == 0 and is_clear and not vague else []

    def _speaks_of_tests(
        self, clause: Clause, outcome: Outcome, vague: Subject | None, counts_tests: bool
    ) -> bool:
        """Whether an outcome with no subject at all is of tests: "12 passed", "all green"."""
        token, sentence = outcome.token, self._sentence
        if vague and not vague.head.word.startswith("everything"):
            is_suite = vague.head.word not in cues.NOT_SUITES
            return vague.head.sense == "group" and is_suite and _is_verb(token)
        if (vague or Role.ALL in clause.roles) and outcome.ok and not counts_tests:
            is_of_ci = any(subject.head.word == "ci" for subject in self.waiting)
            is_of_else = clause.aside and not self.waiting
            return (_is_verb(token) or token.word == "green") and not (is_of_ci or is_of_else)
        if not counts_tests or Role.PASS in sentence.roles or sentence.output:
            return counts_tests
        # A lone count may be of something else: "uploaded 40 rows, 2 failed".
        is_definite = Role.PROBLEM in clause.roles and clause.tokens[0].word in ("the", "these")
        is_standing = not sentence.roles.isdisjoint((Role.OLD, Role.STILL))
        follows_tests = any(subject.kind is ClaimKind.TESTS for subject in self._recent)
        follows_tests |= any(t.role is Role.NAME and t.sense == "tests" for t in sentence.tokens)
        return (is_definite and token.word.endswith("s")) or is_standing or follows_tests


def _speaks_of_others(clause: Clause, count: Token | None, named: list[Subject]) -> bool:
    """After a test's name, "the rest pass" and "and 6 pass" are not about that test."""
    if not all(subject.kind is ClaimKind.TESTS for subject in named):
        return False
    if any(token.word in cues.REST for token in clause.tokens[:3]):
        return True
    are_single = all(subject.head.role is Role.NAME for subject in named)
    is_more = count is not None and (count.number or 0) > len(named)
    return are_single and is_more and clause.joint is Role.AND


def _is_verb(token: Token) -> bool:
    return token.role in (Role.PASS, Role.FAIL) and token.sense not in ("state", "mark")


def _is_noun(clause: Clause) -> bool:
    """Whether a clause is only a name for a check, as an item of a list is."""
    if clause.unreal or not clause.roles.isdisjoint(ACTIONS | {Role.BE, Role.NOT}):
        return False
    is_qualified = Role.PREPOSITION in clause.roles and len(clause.tokens) <= 7
    is_last = clause.tokens[-1].role in CHECKED | NAMED | {Role.RAN, Role.NUMBER}
    return is_qualified or (is_last and sum(t.role is Role.WORD for t in clause.tokens) <= 2)


def _merge(label: Subject, subject: Subject) -> list[Subject]:
    """Let "`pytest -k cart`: 4 tests" be one subject."""
    if not subject.kind:
        return [label]
    if label.kind not in (subject.kind, ClaimKind.COMMAND, None):
        return [label, subject]
    subject.names = [*label.names, *subject.names][:_LONGEST_LIST]
    if label.kind is subject.kind:
        subject.scope = subject.scope or label.scope
        subject.count = subject.count or label.count
    subject.start = label.start
    return [subject]


def _unnamed(kind: ClaimKind, clause: Clause) -> Subject:
    first = clause.tokens[0]
    subject = Subject(Token("", first.start, first.end, (Role.SUBJECT, "")))
    subject.kind, subject.every = kind, Role.ALL in clause.roles
    if clause.tokens[-1].word != "too":  # "the rest pass too" leaves none out
        subject.scope = [token.text for token in clause.tokens[:3] if token.role is Role.PART]
    return subject


def _are_modifiers(tokens: list[Token]) -> bool:
    is_determined = all(token.role in BARE for token in tokens[:-1])
    return (
        is_determined
        and (tokens[-1].role is Role.PART or len(tokens) > 1)
        and not any(token.role in _VERBS for token in tokens)
    )


def _conjoin(subject: Subject, modifiers: list[Token]) -> None:
    """Read "all unit and integration tests"; the new and the existing ones are all of them."""
    if subject.scope:
        word = modifiers[-1].text
        subject.start = modifiers[0].start
        is_whole = {word.lower(), *map(str.lower, subject.scope)} == {"new", "existing"}
        subject.scope = [] if is_whole else [word, "and", *subject.scope]
