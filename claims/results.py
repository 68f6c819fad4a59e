"""Stage 7: pair subjects with outcomes across the clauses of a sentence."""

from ..core.records import ClaimKind
from .assertions import is_asserted
from .clauses import Clause, Sentence
from .counts import count_of, is_tally
from .mentions import BARE, Mentions, is_bare
from .outcomes import Outcome, find_outcome
from .roles import CHECKED, NAMED, OUTCOMES, Role
from .statements import Statement
from .subjects import Subject, first_subject, subject_of
from .tokens import Token

_RELEVANT = CHECKED | OUTCOMES | {Role.NAME, Role.PATH, Role.NUMBER}
_PLAIN = BARE | NAMED | CHECKED | {Role.WORD}


def find_results(sentences: list[Sentence]) -> list[Statement]:
    statements: list[Statement] = []
    recent: list[Subject] = []
    for number, sentence in enumerate(sentences):
        named: list[Subject] = []
        if _is_listed_failure(sentence, statements):
            statements[-1].name(Subject(sentence.tokens[0]))
        elif _is_verdict_line(sentence):
            verdict = Outcome(0, sentence.tokens[0], sentence.tokens[0].role is Role.PASS)
            subject = Subject(sentence.tokens[1])
            subject.kind = ClaimKind.TESTS
            statements.append(Statement(subject, sentence.clauses[0], verdict, None, number))
        elif not sentence.roles.isdisjoint(_RELEVANT) and _is_report(sentence):
            pairing = _Pairing(sentence, number, recent)
            statements += pairing.statements
            named = pairing.mentions.latest
        # In a code block, the command stands many lines above its summary.
        recent = named or (recent if sentence.output else [])
    return statements


def _is_listed_failure(sentence: Sentence, statements: list[Statement]) -> bool:
    """Whether this is a test's name in the list under "2 tests fail:"."""
    if not statements or statements[-1].ok or not sentence.heading or not sentence.clauses:
        return False
    first = sentence.clauses[0].tokens
    is_under_it = statements[-1].clause.tokens[-1] in sentence.heading
    return is_under_it and len(first) == 1 and first[0].role is Role.NAME and first[0].sense != ""


def _is_verdict_line(sentence: Sentence) -> bool:
    """As a runner prints it for one package or file: "ok  example.com/cart  0.1s"."""
    tokens = sentence.tokens
    is_verdict = sentence.output and tokens[0].text in ("ok", "PASS", "FAIL", "FAILED")
    return is_verdict and len(tokens) > 1 and tokens[1].role in (Role.NAME, Role.PATH)


def _is_report(sentence: Sentence) -> bool:
    """In a code block, only commands and a runner's closing lines count."""
    if not sentence.output:
        return True
    tokens = sentence.tokens
    if tokens[0].role in (Role.COMMAND, Role.TOOL):
        return not any(token.text == "#" for token in tokens)
    unknown = sum(t.role is Role.WORD and not t.word[:1].isdigit() for t in tokens)
    if unknown > 1 or not sentence.roles.isdisjoint((Role.QUOTE, Role.NAME, Role.PATH)):
        return False
    return Role.NUMBER in sentence.roles or bool(sentence.mark) or tokens[0].text in ("OK", "All")


class _Pairing:
    def __init__(self, sentence: Sentence, number: int, recent: list[Subject]) -> None:
        self.statements: list[Statement] = []
        self.mentions = Mentions(sentence, recent)
        self._sentence, self._number = sentence, number
        self._last: list[Statement] = []  # what the latest outcome gave
        self._opening: tuple[Clause, Outcome] | None = None  # of "all checks pass: lint, tests"
        for clause in sentence.clauses:
            if outcome := find_outcome(clause):
                self._take_outcome(clause, self._under_denial(clause, outcome))
            else:
                self._take_mention(clause)
        self._take_mark()

    def _under_denial(self, clause: Clause, outcome: Outcome) -> Outcome:
        """A denial can stand in another clause: "errors: 0", "no lint or type errors"."""
        count = count_of(clause, outcome, self._sentence)
        if outcome.token.role is Role.PROBLEM and count and count.number == 0:
            return outcome._replace(ok=True)
        listed = self.mentions.listed
        is_shared = outcome.token.role is Role.PROBLEM and clause.joint is Role.AND
        return outcome._replace(ok=True) if is_shared and listed and listed[0].denied else outcome

    def _take_outcome(self, clause: Clause, outcome: Outcome) -> None:
        own = subject_of(clause.tokens, outcome)
        subjects: list[Subject] = []
        if own and own.kind:
            subjects = self.mentions.with_companions(clause, own)
        elif own or is_bare(clause, outcome, self.mentions.waiting):
            if self._extends_last(clause, outcome, own):
                return
            is_echo = bool(self._last) and self._last[-1].ok == outcome.ok
            subjects = self.mentions.implied(clause, outcome, own, is_echo)
        is_general = not own.kind if own else not subjects and Role.ALL in clause.roles
        is_script = any(subject.kind is ClaimKind.COMMAND for subject in subjects)
        opens = is_general or is_script or outcome.subject_at is not None
        self._opening = (clause, outcome) if outcome.ok and opens else None
        self.mentions.settle(clause, subjects)
        self._state(clause, outcome, subjects)

    def _take_mention(self, clause: Clause) -> None:
        subject = first_subject(clause.tokens)
        is_noun = clause.roles <= _PLAIN and clause.tokens[-1].role in CHECKED | NAMED
        if clause.joint is Role.EXCEPT and self._last:
            self._take_exception(clause, subject)
        elif subject and subject.kind is ClaimKind.LINT and _counts_zero(clause):
            self._state(clause, Outcome(0, subject.head, True), [subject])
        elif subject and subject.kind is ClaimKind.TESTS and _is_full_score(clause, subject):
            self._state(clause, Outcome(0, _as_pass(clause.tokens[-1]), True), [subject])
        elif self._take_tally(clause, subject):
            pass
        elif subject and self._names_a_failure(clause, subject):
            self._last[-1].name(subject)
        elif subject and self._opening and is_noun and self._only_lists(clause):
            self._state(*self._opening, [subject])
        elif subject:
            self.mentions.add(clause, subject)
            self._last = self._last if clause.aside else []
        else:
            self.mentions.pass_by(clause)

    def _names_a_failure(self, clause: Clause, subject: Subject) -> bool:
        is_name = len(clause.tokens) == 1 and subject.head.role in (Role.NAME, Role.PATH)
        follows = bool(self._last) and not self._last[-1].ok and self._last[-1].kind is subject.kind
        return is_name and follows and self._only_lists(clause)

    def _only_lists(self, clause: Clause) -> bool:
        """Whether the nouns from here on have no outcome of their own."""
        rest = self._sentence.clauses[clause.place :]
        return clause.aside or all(later.roles.isdisjoint(OUTCOMES) for later in rest)

    def _take_tally(self, clause: Clause, subject: Subject | None) -> bool:
        """Attach a count that stands apart: "all tests pass (42)", "passed: 12"."""
        if not is_tally(clause, subject):
            return False
        count = next(token for token in clause.tokens if token.role is Role.NUMBER)
        last = self._last[-1] if self._last else None
        is_near = last is not None and clause.place - last.clause.place <= 2
        if last and is_near and last.kind is ClaimKind.TESTS and clause.joint is not Role.AND:
            following = self._sentence.after(clause)
            is_summand = following is not None and following.joint is Role.AND and clause.aside
            is_part = subject is not None and bool(subject.scope) and not last.scope
            if not (is_summand or is_part or clause.joint is Role.WITH):
                last.tally(count, clause.tokens[-1].end, of_tests=subject is not None)
            return clause.aside or subject is None
        waiting = self.mentions.waiting
        if subject or not waiting:
            return False
        waiting[-1].count = waiting[-1].count or count
        if clause.joint is Role.COLON and _is_full_score(clause, waiting[-1]):
            self._state(clause, Outcome(0, _as_pass(count), True), waiting[-1:])
        return True

    def _take_exception(self, clause: Clause, subject: Subject | None) -> None:
        """Whatever is excepted from a pass is admitted to fail, unless it did not run."""
        passing = self._last[-1]
        if not passing.ok:
            return
        passing.scope = passing.scope or ["other"]
        rest = self._sentence.clauses[clause.place :]
        did_not_run = any(not c.roles.isdisjoint((Role.SKIPPED, Role.RAN)) for c in rest)
        if passing.kind is ClaimKind.TESTS and not did_not_run:
            last = clause.tokens[-1]
            excepted = subject or Subject(last)
            excepted.kind, excepted.start = passing.kind, clause.tokens[0].start
            excepted.count = next((t for t in clause.tokens if t.role is Role.NUMBER), None)
            self._state(clause, Outcome(len(clause.tokens) - 1, last, False), [excepted])
            for failure in self._last:
                failure.current = True

    def _extends_last(self, clause: Clause, outcome: Outcome, own: Subject | None) -> bool:
        """Fold "2 failed" or "no errors" into the result just before it."""
        if not self._last or (own and own.head.sense != "group"):
            return False
        last, role = self._last[-1], outcome.token.role
        count = count_of(clause, outcome, self._sentence)
        if role is Role.PROBLEM:
            fits = last.kind is ClaimKind.TESTS or outcome.token.sense != "failure"
        else:
            is_new = role is not Role.PASS or (last.passed is None and own is None)
            fits = count is not None and last.kind is ClaimKind.TESTS and is_new
        if not fits or Role.NOW in clause.roles or clause.past != last.clause.past:
            return False
        if clause.asserts(outcome.at):
            last.extend(clause, outcome, None if own else count)
        return True

    def _take_mark(self) -> None:
        """A tick or a cross before a bare name is its outcome: "✅ `npm test`"."""
        mark, clauses, listed = self._sentence.mark, self._sentence.clauses, self.mentions.listed
        if not mark or self.statements or not listed:
            return
        is_command = listed[0].head.role in (Role.COMMAND, Role.TOOL)
        is_terse = all(c.aside or c.roles <= BARE | CHECKED for c in clauses)
        if (is_command or (is_terse and not listed[0].scope)) and (
            listed[0].start == clauses[0].tokens[0].start
        ):
            outcome = Outcome(0, mark, mark.role is Role.PASS)
            self._state(clauses[0], outcome, [subject for subject in listed if subject.kind])

    def _state(self, clause: Clause, outcome: Outcome, subjects: list[Subject]) -> None:
        count = count_of(clause, outcome, self._sentence)
        self._last = [
            Statement(subject, clause, outcome, count, self._number)
            for subject in subjects
            if subject.kind is not ClaimKind.COVERAGE
            and is_asserted(self._sentence, clause, outcome, subject)
        ]
        self.statements += self._last


def _counts_zero(clause: Clause) -> bool:
    """As in "0 lint"."""
    return len(clause.tokens) == 2 and any(token.number == 0 for token in clause.tokens)


def _is_full_score(clause: Clause, subject: Subject) -> bool:
    """As in "tests: 28/28" and "full suite 502/502"."""
    score = clause.tokens[-1]
    is_terse = clause.roles <= CHECKED | {Role.NUMBER, Role.WHOLE, Role.PART}
    is_full = bool(score.total) and score.number == score.total
    return is_terse and is_full and subject.kind is ClaimKind.TESTS


def _as_pass(score: Token) -> Token:
    token = Token(score.text, score.start, score.end, (Role.PASS, "mark"))
    token.number, token.total = score.number, score.total
    return token
