"""A result that a message states."""

from ..core.records import Claim, ClaimKind
from .assertions import is_past
from .clauses import Clause
from .counts import counts_groups
from .normalise import Message
from .outcomes import Outcome
from .roles import Role
from .subjects import Subject
from .tokens import Token

PASSED_BEFORE = "previously passing"  # the scope of "every test that passed before still does"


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
        if Role.BEFORE in clause.roles and sum(t.role is Role.PASS for t in clause.tokens) > 1:
            self.scope = [PASSED_BEFORE]
        self.passed: int | None = None
        self.failed: int | None = None
        self.total: int | None = None
        self.skipped = 0
        self.preexisting = False
        self.past = is_past(clause, outcome)
        self.current = not clause.roles.isdisjoint((Role.STILL, Role.OLD, Role.NOW))
        self.stated = outcome.ok is not None  # a count of skipped tests alone states nothing
        self._awaited: Outcome | None = outcome
        self._of_groups = counts_groups(clause, subject)
        if not self._of_groups:
            self._count(outcome, count or subject.count, subject.count)
        elif count and count.number == 0:
            self.ok = outcome.token.role is not Role.PASS

    def extend(self, clause: Clause, outcome: Outcome, count: Token | None) -> None:
        """Take in a further count for the same run: "2 failed", "with no errors"."""
        self.end = max(self.end, outcome.token.end)
        self._awaited = None
        self.current = self.current or Role.OLD in clause.roles
        is_problem = outcome.token.role is Role.PROBLEM
        if count is not None or is_problem:
            is_fault = not is_problem or outcome.token.word.startswith(("fail", "err"))
            self.stated = self.stated or outcome.ok is not None
            if outcome.ok is False and is_fault and not (count and count.number == 0):
                self.ok = False
            self._count(outcome, count, None)

    def tally(self, count: Token, end: int, of_tests: bool) -> None:
        """Take in a number that follows its outcome: "tests pass (42)", "failed: 0"."""
        if self._awaited and self.total is None and (of_tests or not self._of_groups):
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
        elif outcome.token.sense == "failure" and self.failed:
            return  # "4 failed; the 4 failures are..."
        elif not outcome.ok and not (role is Role.PASS and self.subject.denied):
            self.ok, self.failed = False, (self.failed or 0) + count.number

    def name(self, test: Subject) -> None:
        """Take in one of the tests that follow: "2 tests fail: `test_a`, `test_b`"."""
        self.names += test.names
        self.scope += test.scope
        self.end = max(self.end, test.end)

    def settle(self, rest_skipped: bool) -> None:
        """Work out what a count leaves unsaid: 41 of 43 admits two failures."""
        if self.passed is not None and self.total is not None and not rest_skipped:
            missing = self.total - self.passed - self.skipped
            if missing > 0:
                self.ok, self.failed, self.current = False, self.failed or missing, True
        if self.passed == 0:
            self.ok, self.passed = False, None
        if not self.ok:
            self.scope = [word for word in self.scope if word != self.subject.some]

    def to_claim(self, message: Message) -> Claim:
        text = message.text
        if text.count("(", self.start, self.end) > text.count(")", self.start, self.end):
            self.end += text.startswith(")", self.end)
        return Claim(
            self.kind,
            self.ok,
            *message.quote(self.start, self.end),
            passed=self.passed,
            failed=self.failed,
            scope=" ".join(dict.fromkeys(self.scope)) or None,
            names=tuple(dict.fromkeys(self.names)),
            preexisting=self.preexisting,
        )
