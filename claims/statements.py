"""A result that a message states."""

from ..core.records import Claim, ClaimKind, Scope, ScopeKind
from ..core.text import one_line
from .assertions import is_past
from .clauses import Clause
from .counts import counts_groups
from .normalise import Message
from .outcomes import Outcome
from .roles import Role
from .scopes import says_every, scope_of_files, scope_of_tests, tools_among
from .subjects import Subject
from .tokens import Token, count_role

_QUOTED = 80  # as much of a claim as a headline shows


class Statement:
    """A claim in the making: later clauses can add counts to it, and later sentences revise it."""

    def __init__(
        self, subject: Subject, clause: Clause, outcome: Outcome, count: Token | None, sentence: int
    ) -> None:
        self.kind = subject.kind or ClaimKind.COMMAND
        self.subject = subject
        self.clause = clause
        self.sentence = sentence
        self.ok = outcome.ok is not False
        self.start = min(subject.start, outcome.token.start)
        if outcome.is_problem and self.ok and clause.tokens[0].role is Role.NONE:
            self.start = min(self.start, clause.tokens[0].start)  # "no findings from semgrep"
        self.end = max(subject.end, outcome.token.end)
        self.names = list(subject.names)
        self.scope = list(subject.scope)
        self._scope_kind: ScopeKind | None = None  # where the grammar gives it, and not the words
        if Role.BEFORE in clause.roles and count_role(clause.tokens, Role.PASS) > 1:
            # "Every test that passed before still passes."
            self.narrow("previously passing", ScopeKind.PASSED_BEFORE)
        self.passed: int | None = None
        self.failed: int | None = None
        self.total: int | None = None
        self.skipped = 0
        self.preexisting = False
        self._called_old: tuple[int, int] | None = None
        self.unasserted = ""
        self.settings: tuple[str, ...] = ()
        self.past = is_past(clause, outcome)
        self.current = clause.has_any(Role.STILL, Role.OLD, Role.NOW)
        self.stated = outcome.ok is not None  # a count of skipped tests alone states nothing
        self._awaited: Outcome | None = outcome  # whose count may still follow
        self._of_groups = counts_groups(clause, subject)
        if not self._of_groups:
            self._count(outcome, count or subject.count, subject.count)
        elif count and count.number == 0:
            self.ok = outcome.token.role is not Role.PASS

    def extend(self, clause: Clause, outcome: Outcome, count: Token | None) -> None:
        """Take in a further count for the same run: "2 failed", "with no errors"."""
        self.end = max(self.end, outcome.token.end)
        self._awaited = None
        if Role.OLD in clause.roles:
            self.current = True
        if count is None and not outcome.is_problem:
            return
        if outcome.ok is not None:
            self.stated = True
        if _reports_a_failure(outcome, count):
            self.ok = False
        self._count(outcome, count, None)

    def tally(self, count: Token, end: int, of_tests: bool) -> None:
        """Take in a number that follows its outcome: "tests pass (42)", "failed: 0"."""
        outcome = self._awaited
        if outcome is None or self.total is not None or (self._of_groups and not of_tests):
            return
        self._awaited = None
        known = self.passed if outcome.ok else self.failed
        if known is None:
            self.end = max(self.end, end)
            self._count(outcome, count, None)

    def _count(self, outcome: Outcome, count: Token | None, whole: Token | None) -> None:
        """`whole` is the subject's own count, as the 12 in "12 examples, 0 failures"."""
        if count is None or count.number is None or self.kind is not ClaimKind.TESTS:
            return
        role = outcome.token.role
        self.end = max(self.end, count.end)
        if role is Role.SKIPPED:
            self.skipped += count.number
        elif outcome.token.means(Role.PROBLEM, "warning"):
            pass
        elif role is Role.PASS and outcome.ok:
            self.passed = count.number
            self.total = count.total
        elif count.number == 0 and role is not Role.PASS:
            self._count_no_failures(count, whole)
        elif self._are_further_failures(outcome):
            self.ok = False
            self.failed = (self.failed or 0) + count.number

    def _count_no_failures(self, zero: Token, whole: Token | None) -> None:
        if self.failed is None:
            self.ok = True
        if whole and whole is not zero and self.passed is None:
            self.passed = whole.number

    def _are_further_failures(self, outcome: Outcome) -> bool:
        if outcome.token.sense == "failure" and self.failed:
            return False  # "4 failed; the 4 failures are..."
        if outcome.token.role is Role.PASS and self.subject.denied:
            return False  # "not all 12 tests pass" does not say how many fail
        return not outcome.ok

    def name(self, test: Subject) -> None:
        """Take in one of the tests that follow: "2 tests fail: `test_a`, `test_b`"."""
        self.names += test.names
        self.scope += test.scope
        self.end = max(self.end, test.end)

    def call_old(self, tokens: list[Token]) -> None:
        """Keep the words that say so, since those are what may be false."""
        self.preexisting = True
        roles = [token.role for token in tokens]
        at = next((roles.index(role) for role in (Role.OLD, Role.BEFORE) if role in roles), 0)
        phrase = tokens[max(0, at - 2) : at + 4]
        self._called_old = self._called_old or (phrase[0].start, phrase[-1].end)

    def narrow(self, words: str, kind: ScopeKind | None = None) -> None:
        self.scope = [words]
        self._scope_kind = kind

    def narrow_to_the_rest(self) -> None:
        self.narrow("other", ScopeKind.REST)

    def settle(self, rest_skipped: bool) -> None:
        """Work out what a count leaves unsaid: 41 of 43 admits two failures."""
        if self.passed is not None and self.total is not None and not rest_skipped:
            missing = self.total - self.passed - self.skipped
            if missing > 0:
                self.ok = False
                self.current = True
                self.failed = self.failed or missing
        if self.passed == 0:
            self.ok = False
            self.passed = None
        if not self.ok:
            self.scope = [word for word in self.scope if word != self.subject.some]

    def to_claim(self, message: Message) -> Claim:
        text, span = self._quote(message)
        names = tuple(dict.fromkeys(self.names))
        return Claim(
            self.kind,
            self.ok,
            text,
            span,
            passed=self.passed,
            failed=self.failed,
            scope=" ".join(dict.fromkeys(self.scope)) or None,
            names=names,
            preexisting=self.preexisting,
            covers=self._covers(names),
            tools=tools_among(names, self.kind),
            unasserted=self.unasserted,
            settings=self.settings,
            counts_all=self.passed is not None and says_every(text),
        )

    def _quote(self, message: Message) -> tuple[str, tuple[int, int]]:
        start, end = self.start, self._end_with_bracket(message.text)
        if self._called_old is None:
            return message.quote(start, end)
        old_start, old_end = self._called_old
        text, span = message.quote(min(start, old_start), max(end, old_end))
        if len(text) <= _QUOTED:
            return text, span
        old = one_line(message.quote(old_start, old_end)[0], _QUOTED // 2 + 10)
        own = one_line(message.quote(start, end)[0], _QUOTED - len(old) - 3).rstrip("…")
        return f"{old} … {own}" if old_start < start else f"{own} … {old}", span

    def _covers(self, names: tuple[str, ...]) -> Scope | None:
        if self.ok and not self.scope:
            return None
        if self.kind is not ClaimKind.TESTS:
            return scope_of_files(names)
        scope = scope_of_tests(self.scope, names)
        is_named = scope is not None and scope.kind is ScopeKind.NAMED
        if self._scope_kind and not is_named:
            return Scope(self._scope_kind)
        return scope

    def _end_with_bracket(self, text: str) -> int:
        is_open = text.count("(", self.start, self.end) > text.count(")", self.start, self.end)
        if is_open and text.startswith(")", self.end):
            return self.end + 1
        return self.end


def _reports_a_failure(outcome: Outcome, count: Token | None) -> bool:
    """Failures and errors make a run red. "Issues" and "findings" need not."""
    if outcome.ok is not False or (count and count.number == 0):
        return False
    return not outcome.is_problem or outcome.token.word.startswith(("fail", "err"))
