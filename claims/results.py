"""Stage 7: pair subjects with outcomes across the clauses of a sentence."""

from ..core.records import ClaimKind
from .clauses import Clause, Sentence
from .outcomes import Outcome, find_outcome
from .roles import ACTIONS, CHECKED, LINKS, NAMED, OUTCOMES, Role
from .statements import Statement, is_asserted
from .subjects import Subject, first_subject, subject_of
from .tokens import Token

_BARE = LINKS | {Role.PRONOUN, Role.ARTICLE, Role.PART, Role.SPEAKER, Role.WITH, Role.PREPOSITION}
_CHAINS = (Role.AND, Role.COMMA, Role.CLOSE)
_RELEVANT = CHECKED | OUTCOMES | {Role.NAME, Role.PATH, Role.NUMBER}


def find_results(sentences: list[Sentence]) -> list[Statement]:
    statements: list[Statement] = []
    recent: list[Subject] = []
    for number, sentence in enumerate(sentences):
        if sentence.roles.isdisjoint(_RELEVANT) or (sentence.output and not _is_summary(sentence)):
            recent = recent if sentence.output else []
            continue
        pairing = _Pairing(sentence, number, recent)
        statements += pairing.statements
        recent = pairing.subjects or (recent if sentence.output else [])
    return statements


def _is_summary(line: Sentence) -> bool:
    """In a code block, only commands and a runner's closing lines count."""
    if line.tokens[0].role in (Role.COMMAND, Role.TOOL):
        return line.roles.isdisjoint(OUTCOMES) or Role.NUMBER in line.roles or len(line.tokens) < 5
    unknown = sum(t.role is Role.WORD and not t.word[0].isdigit() for t in line.tokens)
    if unknown > 1 or not line.roles.isdisjoint((Role.QUOTE, Role.NAME, Role.PATH)):
        return False
    return Role.NUMBER in line.roles or Role.ALL in line.roles or line.tokens[0].text == "OK"


class _Pairing:
    def __init__(self, sentence: Sentence, number: int, recent: list[Subject]) -> None:
        self.statements: list[Statement] = []
        self.subjects: list[Subject] = []  # the latest ones named, with or without an outcome
        self._sentence, self._number, self._recent = sentence, number, recent
        self._waiting: list[Subject] = []  # named, with no outcome yet
        self._listed = 0  # how many of the last of those form a plain list
        self._labels: list[Token] = []  # other words before a colon: "backend: 12 passed"
        self._last: list[Statement] = []
        self._opening: tuple[Clause, Outcome] | None = None  # of "all checks pass: lint, tests"
        for index, clause in enumerate(sentence.clauses):
            if outcome := find_outcome(clause):
                self._take_outcome(index, clause, outcome)
            else:
                self._take_mention(index, clause)
        self._take_mark()

    def _take_mention(self, index: int, clause: Clause) -> None:
        subject = first_subject(clause.tokens)
        is_plain = clause.roles <= _BARE | NAMED | CHECKED | {Role.WORD} and _ends_in_noun(clause)
        if clause.joint is Role.EXCEPT and self._last:
            self._take_exception(clause, subject)
        elif subject and subject.kind is ClaimKind.LINT and _is_zero(subject) and is_plain:
            self._state(clause, Outcome(0, subject.head, True), [subject])
        elif self._take_tally(clause, subject):
            pass
        elif subject and self._opening and is_plain and self._lists_only(index):
            self._state(*self._opening, [subject])
        elif subject:
            continues = clause.joint in (*_CHAINS, Role.OPEN, Role.COLON, Role.WITH)
            if continues and self._waiting and clause.joint not in _CHAINS:
                self._waiting = _merge(self._waiting, subject)
                self._listed = min(self._listed + 1, len(self._waiting)) if self._listed else 0
            else:
                self._waiting = [*self._waiting[-7:], subject] if continues else [subject]
                is_listed = clause.roles.isdisjoint(ACTIONS | {Role.BE, Role.NOT}) and (
                    not clause.unreal and _ends_in_noun(clause)
                )
                self._listed = (self._listed if continues else 0) + 1 if is_listed else 0
            self.subjects, self._last = self._waiting, []
        elif not clause.aside:
            self._labels = clause.tokens if len(clause.tokens) <= 4 else []
            self._listed = 0 if len(clause.tokens) > 2 else self._listed

    def _lists_only(self, index: int) -> bool:
        clauses = self._sentence.clauses
        return clauses[index].aside or all(c.roles.isdisjoint(OUTCOMES) for c in clauses[index:])

    def _take_tally(self, clause: Clause, subject: Subject | None) -> bool:
        """Attach a count that stands apart: "all tests pass (42)", "passed: 12"."""
        counts = [token for token in clause.tokens if token.role is Role.NUMBER]
        if not counts or clause.joint in (Role.BUT, Role.SO, Role.STOP):
            return False
        if subject is None and not clause.roles <= _BARE - {Role.PART, Role.PREPOSITION}:
            return False
        if subject and (
            subject.kind is not ClaimKind.TESTS or not clause.roles.isdisjoint(ACTIONS)
        ):
            return False
        tests = [s for s in self._last if s.kind is ClaimKind.TESTS]
        if tests and clause.joint is not Role.AND:
            is_part = subject is not None and subject.scope != [] and not tests[-1].scope
            if not is_part and clause.joint is not Role.WITH and not self._is_summed(clause):
                tests[-1].tally(counts[0], clause.tokens[-1].end)
            return clause.aside or subject is None
        if subject is None and self._waiting:
            self._waiting[-1].count = self._waiting[-1].count or counts[0]
            return True
        return False

    def _is_summed(self, clause: Clause) -> bool:
        clauses = self._sentence.clauses
        following = clauses[clauses.index(clause) + 1 :][:1]
        return any(c.joint is Role.AND and c.tokens[0].role is Role.NUMBER for c in following)

    def _take_exception(self, clause: Clause, subject: Subject | None) -> None:
        """Whatever is excepted from a pass is admitted to fail, unless it was skipped."""
        passing = self._last[-1]
        if not passing.ok:
            return
        passing.scope = passing.scope or ["other"]
        words = {
            token.word for token in self._sentence.tokens if token.start >= clause.tokens[0].start
        }
        if words.isdisjoint(("skipped", "skip", "ignored", "warning", "warnings", "run")):
            excepted = subject or Subject(clause.tokens[-1])
            excepted.kind, excepted.start = passing.kind, clause.tokens[0].start
            excepted.count = next((t for t in clause.tokens if t.role is Role.NUMBER), None)
            self._state(
                clause, Outcome(len(clause.tokens) - 1, clause.tokens[-1], False), [excepted]
            )
            self._last[-1].current = True

    def _take_outcome(self, index: int, clause: Clause, outcome: Outcome) -> None:
        own = subject_of(clause.tokens, outcome)
        if outcome.token.role is Role.WORKS:
            own = _worker(clause, outcome, own)
        if own and not own.is_vague:
            subjects = self._with_companions(clause, own)
        elif own or self._is_bare(clause, outcome):
            if self._extends_last(clause, outcome, own):
                return
            subjects = self._implied(clause, outcome, own)
        else:
            subjects = []
        self._opening = None
        if outcome.ok and (own or not subjects or subjects[-1].kind is ClaimKind.COMMAND):
            is_open = not own or own.is_vague or outcome.subject_at is not None
            if (is_open and (own or Role.ALL in clause.roles)) or _is_command(subjects):
                self._opening = clause, outcome
        if index and self._labels and clause.joint is Role.COLON:
            for subject in subjects:
                subject.qualify([t for t in self._labels if not _acts(self._labels)])
        elif own and clause.joint is Role.AND and _are_modifiers(self._labels):
            _conjoin(own, self._labels)
        self._state(clause, outcome, subjects)
        self._waiting, self._listed, self._labels = [], 0, []

    def _with_companions(self, clause: Clause, own: Subject) -> list[Subject]:
        """Add the list before "and", or the label before a colon."""
        if clause.joint in (Role.COLON, Role.OPEN) and self._waiting:
            return _merge(self._waiting[-1:], own)[-1:]
        is_first_word = clause.tokens[0].start == own.start
        if clause.joint in _CHAINS and self._listed and is_first_word:
            listed = self._waiting[-self._listed :]
            was_run = any(t.role is Role.RAN for t in self._sentence.tokens if t.end <= own.start)
            if not was_run:
                return [*(s for s in listed if not s.is_vague), own]
        named = [s for s in self._waiting if s.head.role is Role.COMMAND and s.kind is own.kind]
        return _merge(named[-1:], own)

    def _is_bare(self, clause: Clause, outcome: Outcome) -> bool:
        """Whether a clause leaves its subject unsaid, as in "they all pass" or "no errors"."""
        before = clause.tokens[: outcome.at]
        if all(token.role in _BARE for token in before):
            return True
        if not self._waiting or self._waiting[-1].kind is not ClaimKind.TESTS:
            return outcome.token.sense == "failure" and clause.roles.isdisjoint(ACTIONS)
        is_counted = before[0].role is Role.NUMBER and len(before) <= 5
        ends_a_qualifier = clause.joint in _CHAINS and before[-1].role is Role.BE
        return is_counted or (ends_a_qualifier and bool(self._waiting[-1].scope))

    def _extends_last(self, clause: Clause, outcome: Outcome, own: Subject | None) -> bool:
        """Fold "2 failed" or "no errors" into the result just before it."""
        if not self._last or (own and own.head.sense != "group"):
            return False
        last = self._last[-1]
        count = _count_before(clause, outcome)
        is_counted = count is not None or outcome.token.role is Role.PROBLEM
        if outcome.ok and outcome.token.role is Role.PASS and count:
            is_counted = last.kind is ClaimKind.TESTS and last.passed is None and own is None
        elif outcome.token.sense == "failure" or outcome.token.role is Role.FAIL:
            is_counted = is_counted and last.kind is ClaimKind.TESTS
        if outcome.token.role in (Role.PASS, Role.FAIL) and len(clause.tokens) == 1:
            is_counted = self._is_followed_by_count(clause) and last.kind is ClaimKind.TESTS
        if not is_counted or Role.NOW in clause.roles or clause.past != last.past:
            return False
        if not clause.unreal:
            last.extend(clause, outcome, None if own else count)
        return True

    def _is_followed_by_count(self, clause: Clause) -> bool:
        clauses = self._sentence.clauses
        following = clauses[clauses.index(clause) + 1 :][:1]
        return any(c.joint is Role.COLON and c.tokens[0].role is Role.NUMBER for c in following)

    def _implied(self, clause: Clause, outcome: Outcome, own: Subject | None) -> list[Subject]:
        """The subjects of a bare outcome: from this sentence, the last one, or the heading."""
        token = outcome.token
        count = _count_before(clause, outcome)
        is_verdict = token.role in (Role.PASS, Role.FAIL) and token.sense != "state"
        counts_tests = (is_verdict and count is not None) or token.sense == "failure"
        is_group = own is not None and own.head.sense == "group"
        known = [s for s in self._waiting if not s.is_vague]
        if not known and (clause.joint is not Role.COLON or self._last):
            is_echo = self._last and self._last[-1].ok == outcome.ok
            known = [] if own or is_echo else [s for s in self.subjects if not s.is_vague]
        refers_back = Role.PRONOUN in clause.roles or self._sentence.output
        if not known and not self.subjects and not self._labels and (refers_back or not own):
            is_first = clause is self._sentence.clauses[0]
            is_clear = refers_back or (is_first and (is_verdict or Role.ALL in clause.roles))
            known = [s for s in self._recent if not s.is_vague] if is_clear else []
        if counts_tests and not (self._waiting and _is_label(clause) and not _is_command(known)):
            known = [s for s in known if s.kind is ClaimKind.TESTS]
        if known:
            return known[-(self._listed or len(known)) :] if self._waiting else known
        topic = first_subject(self._sentence.heading)
        if topic and topic.kind and len(self._sentence.heading) <= 4 and not counts_tests:
            is_terse = is_verdict or (token.role is Role.PROBLEM and not self._labels)
            if is_terse and not self._last and topic.kind is not ClaimKind.COVERAGE:
                return [_unnamed(topic.kind, clause)]
        is_everything = Role.ALL in clause.roles and own is None and outcome.ok
        is_everything = is_everything or (own is not None and own.head.word == "everything")
        is_sweeping = is_everything and (is_verdict or token.word == "green")
        is_tests = (counts_tests or (is_group and is_verdict)) and (own is None or is_group)
        if is_group and own and own.head.word in ("files", "file", "modules", "targets"):
            return []
        if (is_tests or is_sweeping) and not self._names_other_things(clause):
            subject = own or _unnamed(ClaimKind.TESTS, clause)
            subject.kind = ClaimKind.TESTS
            return [subject]
        return []

    def _names_other_things(self, clause: Clause) -> bool:
        """Whether a count may be of something else, as in "uploaded 40 rows, 2 failed"."""
        is_lone_failure = (
            Role.PASS not in self._sentence.roles and Role.OLD not in self._sentence.roles
        )
        if is_lone_failure and Role.PROBLEM in clause.roles:
            return not (
                Role.STILL in clause.roles or self._recent or clause.tokens[0].word == "the"
            )
        return is_lone_failure and not (self._sentence.output or self._recent)

    def _take_mark(self) -> None:
        """A tick or a cross before a bare name is its outcome: "✅ `npm test`"."""
        mark, clauses = self._sentence.mark, self._sentence.clauses
        if not mark or self.statements or not self._waiting or not self._listed:
            return
        subject = self._waiting[0]
        is_command = subject.head.role in (Role.COMMAND, Role.TOOL)
        is_terse = all(c.aside or c.roles <= _BARE | CHECKED for c in clauses) and not subject.scope
        if (is_command or is_terse) and subject.start == clauses[0].tokens[0].start:
            outcome = Outcome(0, mark, mark.role is Role.PASS)
            self._state(clauses[0], outcome, [s for s in self._waiting if not s.is_vague])

    def _state(self, clause: Clause, outcome: Outcome, subjects: list[Subject]) -> None:
        self.subjects = subjects or self.subjects
        self._last = []
        for subject in subjects:
            if subject.kind is not ClaimKind.COVERAGE and is_asserted(clause, outcome, subject):
                count = _count_before(clause, outcome)
                self._last.append(Statement(subject, clause, outcome, count, self._number))
        self.statements += self._last


def _count_before(clause: Clause, outcome: Outcome) -> Token | None:
    """The number that an outcome itself carries: "12 passed", "3 of them still fail"."""
    for token in reversed(clause.tokens[: outcome.at]):
        if token.role is Role.NUMBER:
            return token
        is_modifier = outcome.token.role is Role.PROBLEM and token.role in (Role.SUBJECT, Role.WORD)
        if token.role not in _BARE and token.sense != "group" and not is_modifier:
            break
    after = clause.tokens[outcome.at + 1 : outcome.at + 3]
    is_last = len(after) == 1 or (after[1:] and after[1].role is not Role.WORD)
    return after[0] if after and after[0].role is Role.NUMBER and is_last else None


def _merge(labels: list[Subject], subject: Subject) -> list[Subject]:
    """Let "`pytest -k cart`: 4 tests" be one subject."""
    if not labels:
        return [subject]
    label = labels[-1]
    if subject.is_vague:
        return labels
    if label.kind not in (subject.kind, ClaimKind.COMMAND, None):
        return [*labels, subject]
    subject.names = [*label.names, *subject.names][:20]
    if label.kind is subject.kind and label.head.sense != "test":
        subject.scope = subject.scope or label.scope
    subject.count = subject.count or (label.count if label.kind is subject.kind else None)
    subject.start = label.start
    return [*labels[:-1], subject]


def _worker(clause: Clause, outcome: Outcome, own: Subject | None) -> Subject:
    """The check in "it compiles"; for TypeScript that is the type check."""
    subject = Subject(outcome.token)
    subject.start = clause.tokens[max(0, outcome.at - 3)].start
    if own and own.kind is ClaimKind.TYPES:
        subject.kind, subject.names = ClaimKind.TYPES, own.names
    return subject


def _unnamed(kind: ClaimKind, clause: Clause) -> Subject:
    subject = Subject(Token("", clause.tokens[0].start, clause.tokens[0].end, (Role.SUBJECT, "")))
    subject.kind, subject.every = kind, Role.ALL in clause.roles
    return subject


def _conjoin(subject: Subject, modifiers: list[Token]) -> None:
    """Read "all unit and integration tests"; the new and the existing ones are all of them."""
    words = [token.text for token in modifiers if token.role is Role.PART]
    subject.start = modifiers[0].start
    is_whole = {word.lower() for word in (*words, *subject.scope)} == {"new", "existing"}
    subject.scope = [] if is_whole else [*words, "and", *subject.scope]


def _are_modifiers(tokens: list[Token]) -> bool:
    return bool(tokens) and tokens[-1].role is Role.PART and all(t.role in _BARE for t in tokens)


def _acts(tokens: list[Token]) -> bool:
    roles = ACTIONS | {Role.DONE, Role.NOW, Role.BE, Role.SPEAKER, Role.RAN}
    return any(token.role in roles for token in tokens)


def _ends_in_noun(clause: Clause) -> bool:
    last = clause.tokens[-1]
    return last.role in CHECKED | NAMED or Role.PREPOSITION in clause.roles


def _is_zero(subject: Subject) -> bool:
    return subject.count is not None and subject.count.number == 0


def _is_command(subjects: list[Subject]) -> bool:
    return bool(subjects) and subjects[-1].kind is ClaimKind.COMMAND


def _is_label(clause: Clause) -> bool:
    return clause.joint is Role.COLON
