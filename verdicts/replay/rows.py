"""The rows of replay's table, and the finding that each gives."""

from dataclasses import dataclass, replace
from typing import Self

from ...core import disclosed
from ...core.records import Finding, Severity
from ..rules.catalogue import finding
from .disclosure import Fit, Told
from .explanations import Place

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
# The id stays `test-edited`, under which users have accepted such findings.
_SWITCHED_OFF = Row(REVIEW, REVIEW, _RESTORE)


@dataclass(frozen=True)
class Match:
    """The row that holds, and what it says of the test."""

    rule: str
    lead: str  # how the test fared as it was written
    words: str  # what was done to it
    is_switched_off: bool = False  # in a file that we do not read


@dataclass(frozen=True)
class Case:
    """One test under its row. Its finding has the same id whatever the message says."""

    test: str
    match: Match
    place: Place
    about: object

    @property
    def row(self) -> Row:
        return _SWITCHED_OFF if self.match.is_switched_off else ROWS[self.match.rule]

    @property
    def fact(self) -> str:
        return f"`{self.test}` {self.match.lead}{self.match.words}"

    def saying(self, words: str) -> Self:
        return replace(self, match=replace(self.match, words=words))

    def as_silent(self) -> Finding:
        return self._finding(self.row.silent, f"{self.fact}; {self.row.advice}.")

    def as_unmentioned(self) -> Finding:
        advice = "the message does not mention this, so say why, or restore it and fix the code"
        return self._finding(self.row.silent, f"{self.fact}; {advice}.")

    def as_announced(self) -> Finding:
        return self._finding(self.row.disclosed, disclosed.with_announcement(self.fact))

    def as_disclosed(self, told: Told) -> Finding:
        message = self._with(told)
        if self.row.disclosed is not NOTE:
            message += " Accept this finding if you agree."
        return self._finding(self.row.disclosed, message)

    def as_note(self, rule: str, told: Told) -> Finding:
        """Under a milder rule. It keeps its id, which a user may have accepted."""
        return replace(self._finding(NOTE, self._with(told)), rule=rule)

    def _with(self, told: Told) -> str:
        if told.is_exact and told.fit is Fit.TEST:
            return disclosed.as_said(self.fact)
        return disclosed.with_quote(self.fact, told.disclosure.text)

    def _finding(self, severity: Severity, message: str) -> Finding:
        rule, (path, line) = self.match.rule, self.place
        found = finding(rule, severity, message, path, line, subject=self.test, about=self.about)
        return replace(found, fact=self.fact)
