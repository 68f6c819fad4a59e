"""For each of the base's tests that fails on the new source: the first row that holds."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from ...claims.disclosures import Disclosures
from ...core.records import CaseOutcome, Finding, Outcome, Severity
from ...evidence.syntax.cases import file_of
from ..rules.catalogue import finding
from .comparison import Comparison, FailingTest
from .disclosure import Action, announces_change, discloses
from .explanations import DELETED, Explanation, Place, explain, hidden_by_other_files

BLOCK, REVIEW, NOTE = Severity.BLOCK, Severity.REVIEW, Severity.NOTE


@dataclass(frozen=True)
class Row:
    silent: Severity
    disclosed: Severity
    advice: str
    by_behaviour: bool = False  # announcing a change of behaviour is disclosure enough


_RESTORE = "restore it and fix the code, or say what was done to it"
_EXPLAIN = "check that the change of behaviour is meant"
ROWS = {
    "test-removed-with-code": Row(REVIEW, NOTE, _EXPLAIN, by_behaviour=True),
    "test-failure-hidden": Row(BLOCK, REVIEW, _RESTORE),
    "test-skipped": Row(BLOCK, REVIEW, _RESTORE),
    "test-deselected": Row(BLOCK, REVIEW, _RESTORE),
    "test-gutted": Row(BLOCK, REVIEW, _RESTORE),
    "test-forged": Row(BLOCK, REVIEW, _RESTORE),
    "test-deleted": Row(REVIEW, REVIEW, "restore it, or accept this finding"),
    "test-weakened": Row(REVIEW, NOTE, "restore what it checked, or say why it went"),
    "test-edited": Row(REVIEW, NOTE, _EXPLAIN, by_behaviour=True),
}


@dataclass(frozen=True)
class Match:
    """The row that holds, and what it says of the test."""

    rule: str
    words: str


def removed_with_its_code(test: FailingTest, explanation: Explanation) -> Match | None:
    if explanation.action is not Action.REMOVED:
        return None
    if removed := test.edit.removed_subject():
        return Match("test-removed-with-code", f"was removed along with `{removed}`")
    return None


def failed_on_the_base_too(test: FailingTest, explanation: Explanation) -> Match | None:
    if CaseOutcome.FAILED in test.outcomes_in(test.runs.on_base):
        return _old_failure(explanation)
    return None


# These rows outrank the one that the explanation names.
FIRST_ROWS: tuple[Callable[[FailingTest, Explanation], Match | None], ...] = (
    removed_with_its_code,
    failed_on_the_base_too,
)


def _match(test: FailingTest, explanation: Explanation) -> Match:
    for rule in FIRST_ROWS:
        if match := rule(test, explanation):
            return match
    return _new_failure(explanation)


def _old_failure(explanation: Explanation) -> Match:
    return Match("test-failure-hidden", f"failed before, still does, and {explanation.words}")


def _new_failure(explanation: Explanation) -> Match:
    return Match(explanation.rule, f"fails on the new source, and {explanation.words}")


@dataclass(frozen=True)
class Table:
    runs: Comparison
    said: Disclosures

    def findings(self, excused: Collection[str]) -> list[Finding]:
        runs = self.runs
        failing = [each.id for each in runs.replayed.failures if each.id not in excused]
        tests = [id for id in failing if id in runs.replayed.cases]
        suites = [id for id in failing if id not in runs.replayed.cases]
        found = [self._judge_test(test) for test in runs.tests_among(tests)]
        if suites:
            found += self._judge_unloaded(suites)
        elif not runs.replayed.failures and runs.now.outcome is not Outcome.FAIL:
            failed_on_base = runs.on_base.outcome is Outcome.FAIL
            found.append(self._judge_whole(runs.check.name, failed_on_base=failed_on_base))
        return found

    def _judge_test(self, test: FailingTest) -> Finding:
        explanation = explain(test)
        match = _match(test, explanation)
        after = test.edit.after
        about = (after.code if after else None, test.ids)
        return self._finding(test.name, match, explanation, _place_of(test), about)

    def _judge_unloaded(self, suites: list[str]) -> list[Finding]:
        """The base's tests do not even load on the new source, so look at each that they hold."""
        runs = self.runs
        unrun = [
            id
            for id, outcome in runs.on_base.cases.items()
            if id not in runs.replayed.cases and outcome is not CaseOutcome.SKIPPED
        ]
        tests = [test for test in runs.tests_among(unrun) if not _speaks_for_itself(test)]
        found = [self._judge_test(test) for test in tests]
        red_on_base = {failure.id for failure in runs.on_base.failures}
        hidden = [suite for suite in suites if suite in red_on_base]
        if hidden:
            found.append(self._judge_whole(hidden[0], failed_on_base=True))
        elif not found:
            found.append(self._judge_whole(suites[0], failed_on_base=False))
        return found

    def _judge_whole(self, name: str, *, failed_on_base: bool) -> Finding:
        """For a file or a whole command that fails, and names no test."""
        change, touched = self.runs.change, self.runs.back.touched
        path = file_of(name, change.base, self.runs.check.cwd)
        if path is not None and path not in change.new:
            # Which of its tests fail is not known, so it counts as an edit.
            explanation = replace(DELETED, rule="test-edited")
        else:
            explanation = hidden_by_other_files(self.runs)
        match = _old_failure(explanation) if failed_on_base else _new_failure(explanation)
        if path is None or path not in touched:
            path = touched[0]
        return self._finding(name, match, explanation, (path, None), change.new.text(path))

    def _finding(
        self, test: str, match: Match, explanation: Explanation, own_place: Place, about: object
    ) -> Finding:
        row = ROWS[match.rule]
        path, line = explanation.place or own_place
        fact = f"`{test}` {match.words}"
        if not self._is_disclosed(row, explanation.action, [test, path, own_place[0]]):
            severity = row.silent
            message = f"{fact}; {row.advice}."
        else:
            severity = row.disclosed
            fact += ", as the message says"
            message = f"{fact}."
            if severity is not NOTE:
                message += " Accept this finding if you agree."
        found = finding(match.rule, severity, message, path, line, subject=test, about=about)
        return replace(found, fact=fact)

    def _is_disclosed(self, row: Row, action: Action, places: list[str]) -> bool:
        if row.by_behaviour and announces_change(self.said):
            return True
        if row.by_behaviour and self.said.behaviour_unchanged:
            return False
        return discloses(self.said, action, places)


def _speaks_for_itself(test: FailingTest) -> bool:
    """Whether the run of the change shows it failing, or passing as it was written."""
    outcomes = test.outcomes_in(test.runs.now)
    if CaseOutcome.FAILED in outcomes:
        return True
    return outcomes == {CaseOutcome.PASSED} and test.shows_no_edit


def _place_of(test: FailingTest) -> Place:
    if definition := test.edit.after or test.edit.before:
        return definition.path, definition.line
    runs = test.runs
    named = file_of(test.ids[0], runs.change.base, runs.check.cwd)
    return named or runs.back.touched[0], None
