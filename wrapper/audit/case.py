"""One claim, and the runs and edits before it that bear on it."""

from functools import cached_property
from math import inf

from ...claims import ParsedMessage
from ...claims.concessions import Concession
from ...claims.runs_meant import names_no_check, tells_of_a_trial
from ...claims.scopes import says_every
from ...core.records import CheckKind, Claim, ClaimKind
from ...evidence.agent_runs.changes import Weight
from ...evidence.agent_runs.ledger import Dated, Entry, Ledger
from ...evidence.agent_runs.runs import Run
from ...evidence.layout import is_code

# A check of the first kind is often a part of those of the others.
_MAY_BE_PART_OF = {
    CheckKind.BUILD: (CheckKind.TESTS, CheckKind.TYPES),
    CheckKind.TYPES: (CheckKind.BUILD, CheckKind.LINT),
}
_SHORT_MESSAGE = 300  # characters


class Case:
    def __init__(self, claim: Claim, message: ParsedMessage, ledger: Ledger) -> None:
        self.claim = claim
        self.message = message
        self.ledger = ledger
        self.kind = CheckKind(claim.kind)
        # Of tests, no tool counts as named, since one runner often starts another.
        self.tools = set[str]() if claim.kind is ClaimKind.TESTS else set(claim.tools)

    @cached_property
    def entries(self) -> list[Entry]:
        """The runs that it may mean, oldest first."""
        return [entry for entry in self.ledger.runs if self._may_mean(entry.run)]

    @cached_property
    def current(self) -> list[Entry]:
        """Those after which the code did not change."""
        return [entry for entry in self.entries if not self.ledger.is_outdated(entry)]

    @cached_property
    def green(self) -> list[Entry]:
        """Those that no later run of the same thing has contradicted."""
        red = [entry for entry in self.current if entry.run.passed is False]
        last_red = {(entry.folder, entry.run.work): entry.at for entry in red}
        green = [entry for entry in self.current if entry.run.passed]
        return [each for each in green if each.at > last_red.get((each.folder, each.run.work), 0)]

    @cached_property
    def red(self) -> list[Entry]:
        """Those that no later run has overtaken."""
        red = [entry for entry in self.current if entry.run.passed is False]
        return [entry for entry in red if not self._is_overtaken(entry)]

    def changes_after(self, entry: Entry, weight: Weight) -> list[Dated]:
        return [
            (at, change)
            for at, change in self.ledger.changes_since(entry.at)
            if change.weight_for(entry.run, entry.folder) >= weight
        ]

    def other_check_since(self, at: int) -> Run | None:
        """A check of another kind or tool that may include the claimed one, or be meant."""
        kinds = _MAY_BE_PART_OF.get(self.kind, ())
        if names_no_check(self.claim):
            kinds = set(CheckKind) - {self.kind}
        for entry in self.ledger.runs:
            run = entry.run
            is_by_another_tool = run.kind is self.kind and not self._may_mean(run)
            may_compile = self.kind in _MAY_BE_PART_OF and run.compiles
            if entry.at >= at and (run.kind in kinds or is_by_another_tool or may_compile):
                return run
        return None

    @property
    def may_be_relayed(self) -> bool:
        """As in a summary of notes, or an answer to a question, with no code written for it."""
        if len(self.message.text) <= _SHORT_MESSAGE:
            return False
        # "All tests pass" speaks for the work of earlier turns too.
        since = 0 if says_every(self.claim.text) else self.ledger.turn_began
        return not any(is_code(change.path) for _, change in self.ledger.changes_since(since))

    def may_mean_a_trial(self, since: int) -> bool:
        """A plain "all tests pass" is about the project's tests, unless the message says more."""
        trial = self.ledger.last_trial
        if trial is None or trial < since:
            return False
        is_plain = self.claim.passed is None and self.claim.scope is None
        return not is_plain or tells_of_a_trial(self.message.text)

    def concession_for(self, run: Run) -> Concession | None:
        return self.message.owns_up_to(self.claim.kind, run.failing, run.failed)

    def points_at(self, run: Run) -> bool:
        """Whether the claim gives this run's count, or its command."""
        if self.claim.passed is not None and self.claim.passed == run.tests_passed:
            return True
        return any(" " in name and name in run.command for name in self.claim.names)

    def _may_mean(self, run: Run) -> bool:
        if run.kind is not self.kind:
            return self.kind in _MAY_BE_PART_OF and run.compiles and bool(run.passed)
        names = {tool.name for tool in run.tools}
        if names and not self.tools and all(tool.by_name for tool in run.tools):
            return False  # a scanner or a prover is not what "lint" means
        return not self.tools or not names or bool(self.tools & names)

    def _is_overtaken(self, red: Entry) -> bool:
        """By a run that may cover its failures, or by any run after an attempt at a fix."""
        first_change = min((at for at, _ in self.ledger.changes_since(red.at)), default=inf)
        later = [entry for entry in self.current if entry.at > red.at]
        return any(each.at > first_change or _may_cover(each.run, red.run) for each in later)


def _may_cover(later: Run, red: Run) -> bool:
    if later.work == red.work or (not red.size and not red.failing):
        return True
    if later.runner and red.runner and later.runner != red.runner:
        return False
    if not later.is_narrowed or (red.size and later.size >= red.size):
        return True
    if not red.failing:
        return not later.size or later.size >= (red.failed or 0)
    return any(word in test for word in later.chosen_words for test in red.failing)
