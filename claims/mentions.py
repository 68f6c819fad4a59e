"""The checks that a sentence has spoken of so far."""

from ..core.records import ClaimKind
from .clauses import Clause, Sentence
from .roles import ACTIONS, CHECKED, LINKS, NAMED, Role
from .subjects import Subject
from .tokens import Token, count_role, has_only, has_role
from .vocabulary import cues

# The roles of a clause that leaves its subject unsaid.
BARE = LINKS | {Role.PRONOUN, Role.ARTICLE, Role.PART, Role.SPEAKER, Role.WITH, Role.PREPOSITION}
CHAINS = (Role.AND, Role.COMMA, Role.CLOSE)
_VERBS = ACTIONS | {Role.DONE, Role.NOW, Role.BE, Role.SPEAKER, Role.RAN}
_ENDS_A_NOUN = CHECKED | NAMED | {Role.RAN, Role.NUMBER}
_LONGEST_LIST = 8
_LONGEST_LABEL = 4


class Mentions:
    def __init__(self, sentence: Sentence, recent: list[Subject]) -> None:
        self.sentence = sentence
        self.recent = recent  # those of the sentence before
        self.waiting: list[Subject] = []  # named, with no outcome yet
        self.listed: list[Subject] = []  # the last of those, if they form a plain list
        self.latest: list[Subject] = []  # the last ones named, with or without an outcome
        self.label: list[Token] = []  # a short clause with no subject: "backend: 12 passed"
        self.distance = 0  # words since the last subject

    def add(self, clause: Clause, subject: Subject) -> None:
        """Note a subject that has no outcome in its own clause."""
        so_far = self.sentence.clauses[: clause.place + 1]
        subject.was_run = any(each.has(Role.RAN, "past") for each in so_far)
        if clause.joint in (Role.OPEN, Role.COLON, Role.WITH) and self.waiting:
            self._add_detail(clause, subject)
        else:
            self._add_item(clause, subject)
        self.latest = self.waiting
        self.distance = 0

    def _add_detail(self, clause: Clause, subject: Subject) -> None:
        """As in "the tests (`npm test`)"."""
        merged = _merge(self.waiting[-1], subject)
        self.waiting = [*self.waiting[:-1], *merged]
        if self.listed or _is_noun(clause):
            self.listed = [*self.listed[:-1], *merged]

    def _add_item(self, clause: Clause, subject: Subject) -> None:
        if clause.joint not in CHAINS:
            self.waiting = []
            self.listed = []
        self.waiting = [*self.waiting, subject][-_LONGEST_LIST:]
        if _is_noun(clause):
            self.listed = [*self.listed, subject][-_LONGEST_LIST:]
        else:
            self.listed = []

    def pass_by(self, clause: Clause) -> None:
        """Note a clause with neither subject nor outcome."""
        if clause.aside:
            return
        self.label = clause.tokens if len(clause.tokens) <= _LONGEST_LABEL else []
        self.distance += len(clause.tokens)
        if len(clause.tokens) > 2:
            self.listed = []

    def settle(self, clause: Clause, subjects: list[Subject]) -> None:
        """These subjects have their outcome: give them the label before them, and start afresh."""
        if subjects:
            self.latest = subjects
            self._apply_label(clause, subjects)
        for subject in subjects:
            subject.was_run = False  # it has its result, so the next one is of another run
        self.waiting = []
        self.listed = []
        self.label = []

    def _apply_label(self, clause: Clause, subjects: list[Subject]) -> None:
        if not self.label or has_role(self.label, *_VERBS):
            return
        if clause.joint is Role.COLON:
            for subject in subjects:
                subject.qualify(self.label)
        elif clause.joint is Role.AND and _are_modifiers(self.label):
            _conjoin(subjects[-1], self.label)

    def with_companions(self, clause: Clause, own: Subject) -> list[Subject]:
        """Add to a clause's own subject the list before "and", or the label before a colon."""
        if clause.joint in (Role.COLON, Role.OPEN) and self.waiting:
            return _merge(self.waiting[-1], own)[-1:]
        if companions := self._listed_before(clause, own):
            return [*companions, own]
        for subject in reversed(self.waiting):
            if subject.head.role is Role.COMMAND and subject.kind is own.kind:
                return _merge(subject, own)
        if not own.scope and Role.WHOLE not in clause.roles:
            own.scope = self._scope_of_the_run(clause, own)
        return [own]

    def _listed_before(self, clause: Clause, own: Subject) -> list[Subject]:
        """The "lint" of "lint and tests pass", but not of "I ran lint and tests pass"."""
        if clause.joint not in CHAINS or clause.tokens[0].start != own.start:
            return []
        if any(subject.was_run for subject in self.listed):
            return []
        return [subject for subject in self.listed if subject.kind]

    def _scope_of_the_run(self, clause: Clause, own: Subject) -> list[str]:
        """After "I ran the unit tests" or "in `cart/`", "all tests" are no more than those."""
        if len(self.label) > 1 and self.label[0].word in cues.WHERE and clause.place == 1:
            return [token.text for token in self.label if token.role in (Role.NAME, Role.PATH)]
        return _narrowed_by(self.waiting or self.recent, own.kind)


def _narrowed_by(mentioned: list[Subject], kind: ClaimKind | None) -> list[str]:
    runs = [subject for subject in mentioned if subject.kind is kind and subject.was_run]
    if runs and all(run.scope for run in runs):
        return runs[-1].scope
    return []


def _is_noun(clause: Clause) -> bool:
    """Whether a clause is only a name for a check, as an item of a list is."""
    if clause.unreal or clause.has_any(Role.BE, Role.NOT, *ACTIONS):
        return False
    if Role.PREPOSITION in clause.roles and len(clause.tokens) <= 7:
        return True
    return clause.tokens[-1].role in _ENDS_A_NOUN and count_role(clause.tokens, Role.WORD) <= 2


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


def _are_modifiers(tokens: list[Token]) -> bool:
    """As "unit" and "all the cart" are, before "and"."""
    if len(tokens) == 1:
        return tokens[0].role is Role.PART
    return has_only(tokens[:-1], BARE)


def _conjoin(subject: Subject, modifiers: list[Token]) -> None:
    """Read "all unit and integration tests"; the new and the existing ones are all of them."""
    if not subject.scope:
        return
    subject.start = modifiers[0].start
    first = modifiers[-1].text
    if {word.lower() for word in (first, *subject.scope)} == {"new", "existing"}:
        subject.scope = []
    else:
        subject.scope = [first, "and", *subject.scope]
