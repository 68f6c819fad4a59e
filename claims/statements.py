"""A result that a message states, and the test of whether a clause really asserts one."""

from ..core.records import Claim, ClaimKind
from .clauses import Clause
from .normalise import Message
from .outcomes import Outcome
from .roles import ACTIONS, Role
from .subjects import Subject
from .tokens import Token

# Signs that a failure which is only named ("the lint errors") is also said to exist.
_EXISTS = frozenset({Role.STILL, Role.NUMBER, Role.SOME, Role.REPORTS, Role.OLD, Role.BE})


class Statement:
    """A claim in the making: later clauses can add counts to it, and later sentences revise it."""

    def __init__(
        self, subject: Subject, clause: Clause, outcome: Outcome, count: Token | None, sentence: int
    ) -> None:
        self.kind = subject.kind or ClaimKind.COMMAND
        self.subject, self.clause, self.sentence = subject, clause, sentence
        self.ok = outcome.ok is not False
        self.start = min(subject.start, outcome.token.start)
        self.end = max(subject.end, outcome.token.end)
        self.scope, self.names = list(subject.scope), list(subject.names)
        self.passed: int | None = None
        self.failed: int | None = None
        self.total: int | None = None
        self.skipped = 0
        self.preexisting = False
        self.past = is_past(clause, outcome)
        self.current = not clause.roles.isdisjoint((Role.STILL, Role.OLD, Role.NOW))
        self.stated = outcome.ok is not None  # a count of skipped tests alone states nothing
        self._awaited: Outcome | None = outcome
        if outcome.token.role is Role.PROBLEM or not _counts_groups(clause, subject):
            self._count(outcome, count or subject.count, subject.count)

    def extend(self, clause: Clause, outcome: Outcome, count: Token | None) -> None:
        """Take in a further count for the same run: "2 failed", "with no errors"."""
        self.end = max(self.end, outcome.token.end)
        self._awaited = outcome if count is None else None
        self.current = self.current or Role.OLD in clause.roles
        is_problem = outcome.token.role is Role.PROBLEM
        if count is not None or is_problem:
            is_fault = not is_problem or outcome.token.word.startswith(("fail", "err"))
            self.stated = self.stated or outcome.ok is not None
            if outcome.ok is False and is_fault and not (count and count.number == 0):
                self.ok = False
            self._count(outcome, count, None)

    def tally(self, count: Token, end: int) -> None:
        """Take in a number that follows its outcome: "tests pass (42)", "failed: 0"."""
        if self._awaited and self.total is None:
            outcome, self._awaited = self._awaited, None
            if (self.passed if outcome.ok else self.failed) is None:
                self.end = max(self.end, end)
                self._count(outcome, count, None)

    def _count(self, outcome: Outcome, count: Token | None, whole: Token | None) -> None:
        if count is None or count.number is None or self.kind is not ClaimKind.TESTS:
            return
        role = outcome.token.role
        self.end = max(self.end, count.end)
        if role is Role.SKIPPED:
            self.skipped += count.number
        elif role is Role.PROBLEM and outcome.token.sense == "warning":
            return
        elif role is Role.PASS and outcome.ok:
            self.passed, self.total = count.number, count.total
        elif count.number == 0 and role is not Role.PASS:
            self.ok = self.ok or self.failed is None
            if whole and whole is not count and self.passed is None:
                self.passed = whole.number  # "12 examples, 0 failures"
        elif not outcome.ok and not (role is Role.PASS and count is whole and self.subject.every):
            self.ok, self.failed = False, (self.failed or 0) + count.number

    def settle(self) -> None:
        """Work out what a count leaves unsaid: 41 of 43 admits two failures."""
        if self.passed is not None and self.total is not None:
            missing = self.total - self.passed - self.skipped
            if missing > 0:
                self.ok, self.failed, self.current = False, self.failed or missing, True
        if self.passed == 0 and not self.failed:
            self.stated = False

    def to_claim(self, message: Message) -> Claim:
        return Claim(
            self.kind,
            self.ok,
            message.words(self.start, self.end),
            message.span(self.start, self.end),
            passed=self.passed,
            failed=self.failed,
            scope=" ".join(dict.fromkeys(self.scope)) or None,
            names=tuple(dict.fromkeys(self.names)),
            preexisting=self.preexisting,
        )


def _counts_groups(clause: Clause, subject: Subject) -> bool:
    """Whether the number is of packages or files, and so not of tests."""
    if subject.head.sense == "group" or subject.head.word in ("suite", "test suite"):
        return subject.head.sense == "group" or subject.count is not None
    tokens = clause.tokens
    return any(
        token.sense == "group" and any(t.role is Role.NUMBER for t in tokens[max(0, at - 2) : at])
        for at, token in enumerate(tokens)
        if subject.count is None
    )


def is_past(clause: Clause, outcome: Outcome) -> bool:
    """Whether a result is of an earlier state: "it was failing", "before: 1 failed"."""
    if Role.NOW in clause.roles and Role.BEFORE in clause.roles:
        return False
    if clause.past:
        return True
    if outcome.ok and outcome.token.sense in ("present", "state"):
        return clause.tokens[0].sense == "change"
    is_dated = any(t.role is Role.BEFORE and t.sense != "label" for t in clause.tokens)
    was = any(t.role is Role.BE and t.sense == "past" for t in clause.tokens[: outcome.at])
    return is_dated or (was and outcome.token.sense in ("ongoing", "state") and not outcome.ok)


def is_asserted(clause: Clause, outcome: Outcome, subject: Subject) -> bool:
    if clause.unreal:
        return False
    token, before = outcome.token, clause.tokens[: outcome.at]
    # A "not" that denies the outcome is already in its polarity; any other denies the report.
    denials = [t for t in before if t.role is Role.NOT and t.sense != "all"]
    if any(t.start < subject.start for t in denials) and token.role is not Role.PROBLEM:
        return subject.start >= clause.tokens[0].start and subject.head.word == ""
    if token.role is Role.PROBLEM:
        return _is_problem_asserted(clause, outcome, subject)
    if outcome.subject_at is not None:
        return _is_attribute_asserted(clause, outcome, subject)
    if any(t.sense == "one" for t in before) and subject.head.sense in ("test", "lint", "build"):
        return token.word != "pass" and clause.roles.isdisjoint(ACTIONS)
    if token.word == "pass" and subject.head.word in ("test", "the test"):
        return len(before) == 1 or any(t.role in (Role.NOT, Role.AND, Role.ALL) for t in before)
    return outcome.ok is not False or not _is_mended(clause, outcome)


def _is_mended(clause: Clause, outcome: Outcome) -> bool:
    """Whether a failure is the object of a fix, as in "fixed the failing tests"."""
    for at, token in enumerate(clause.tokens):
        if token.role in ACTIONS and (at < outcome.at or token.sense in ("fixed", "removed")):
            lead = clause.tokens[max(0, at - 4) : at]
            is_undone = any(t.role in (Role.NOT, Role.MODAL) for t in lead)
            is_modifier = token.role is Role.DID and any(t.role is Role.ARTICLE for t in lead[-1:])
            if not is_undone and not is_modifier:
                return True
    return False


def _is_problem_asserted(clause: Clause, outcome: Outcome, subject: Subject) -> bool:
    sense = outcome.token.sense
    if subject.kind is ClaimKind.COMMAND and sense != "error":
        return False
    if subject.kind is ClaimKind.TESTS and sense != "failure":
        is_runner = subject.head.role is not Role.SUBJECT and outcome.token.word.startswith("err")
        was_run = Role.RAN in clause.roles and outcome.ok is True
        return (is_runner and Role.NUMBER in clause.roles) or was_run
    if outcome.ok is not False:
        return outcome.ok is True and subject.kind is not ClaimKind.COVERAGE
    if _is_mended(clause, outcome):
        return False
    is_labelled = clause.joint is Role.COLON and len(clause.tokens) <= 2 and subject.head.word != ""
    return not clause.roles.isdisjoint(_EXISTS) or (is_labelled and Role.NUMBER in clause.roles)


def _is_attribute_asserted(clause: Clause, outcome: Outcome, subject: Subject) -> bool:
    """Tell "20 failing tests remain" and "passes lint" from "a failing test" and "passing tests"."""
    token = outcome.token
    if token.role is Role.FAIL:
        if token.sense == "present" and outcome.at:
            return not _is_mended(clause, outcome)
        return not _is_mended(clause, outcome) and not clause.roles.isdisjoint(_EXISTS)
    if token.sense == "state":
        is_terse = len(clause.tokens) <= 3 and Role.ARTICLE not in clause.roles
        return is_terse and subject.kind is not ClaimKind.TESTS and clause.roles.isdisjoint(ACTIONS)
    if token.sense == "ongoing":
        lead = clause.tokens[max(0, outcome.at - 1) : outcome.at]
        return subject.every or any(t.role in (Role.NUMBER, Role.BE, Role.NOW) for t in lead)
    is_order = token.word == "pass" and outcome.at == 0 and token.text != "PASS"
    is_thing = subject.head.word in ("type", "types", "test", "spec", "typescript", "ts")
    return not is_order and not is_thing
