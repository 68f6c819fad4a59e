"""For each of the base's tests that fails on the new source: the first row that holds."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from ...claims.disclosures import Disclosures
from ...core.case_ids import CaseId
from ...core.records import CaseOutcome, Finding, Outcome
from ...evidence.syntax.cases import file_of
from ...evidence.syntax.edits import Edit
from . import relevance
from .comparison import Comparison, FailingTest
from .disclosure import RECORDING, Action, Subject, Told, announces_change, what_is_told
from .explanations import DELETED, EDITED, Explanation, Place, explain, hidden_somewhere
from .rows import Case, Match
from .updates import (
    heir_among,
    is_open_and_explained,
    loads_and_is_intact,
    only_expects_something_else,
    successors,
    tells_of_a_rewrite,
)

_OLD_FAILURE = "test-failure-hidden"


def removed_with_its_code(test: FailingTest, explanation: Explanation) -> Match | None:
    if explanation.action is not Action.REMOVED:
        return None
    if removed := test.edit.removed_subject():
        return Match("test-removed-with-code", "", f"was removed along with `{removed}`")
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
    return Match(_OLD_FAILURE, "failed before this change, and ", explanation.words)


def _new_failure(explanation: Explanation) -> Match:
    is_off = explanation.rule == "test-edited" and explanation.action is Action.SKIPPED
    return Match(explanation.rule, "would fail as it was written, and ", explanation.words, is_off)


@dataclass(frozen=True)
class Table:
    runs: Comparison
    said: Disclosures

    def findings(self, excused: Collection[str]) -> list[Finding]:
        runs = self.runs
        failing = [each.id for each in runs.replayed.failures if each.id not in excused]
        tests = [id for id in failing if id in runs.replayed.cases]
        suites = [id for id in failing if id not in runs.replayed.cases]
        hidden = [test for test in runs.tests_among(tests) if not test.fails_under_a_new_name]
        found = [self._judge_test(test) for test in hidden]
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
        place = _place_of(test)
        about = (after.code if after else None, test.ids)
        case = Case(test.name, match, explanation.place or place, about)
        subject = self._subject([test.name, *test.ids_now], [case.place[0], place[0]])
        if after and not test.shows_no_edit and not any(map(RECORDING.search, after.code)):
            subject = replace(subject, may_be_recorded=False)
        told = what_is_told(self.said, explanation.action, subject)
        if explanation is EDITED and test.edit.was_renamed:
            # "Renamed it for the new fee" tells of the new expectation too.
            renames = what_is_told(self.said, Action.REWRITTEN, subject)
            told += _inexact([each for each in renames if each.disclosure.explained])
        if explanation is DELETED and match.rule != "test-removed-with-code":
            found = self._replaced(test, case, subject) or self._followed_its_code(test, case, told)
            return found or self._by_its_row(case, told)
        if (
            match.rule == _OLD_FAILURE
            and is_open_and_explained(told, self.said, self.runs, test.ids)
            and only_expects_something_else(test, explanation)
        ):
            return case.as_note("test-edited", told[0])
        return self._off_topic(case, told, test) or self._by_its_row(case, told)

    def _replaced(self, test: FailingTest, case: Case, subject: Subject) -> Finding | None:
        """A test that is gone, where the message says that it was renamed or rewritten."""
        told = what_is_told(self.said, Action.REWRITTEN, subject)
        rewrites = _rewrites(told)
        before = test.edit.before
        candidates = successors(before, self.runs, rewrites) if before else []
        if before is None or not candidates:
            return None
        heir = heir_among(candidates, before, self.runs, test.met_a_wrong_value)
        if heir is None:
            return case.as_disclosed(replace(rewrites[0], is_exact=False))
        case = case.saying(f"was replaced by `{heir.name}`")
        if case.match.rule == _OLD_FAILURE:
            is_excused = is_open_and_explained(told, self.said, self.runs, test.ids)
        else:
            is_excused = not (self.said.behaviour_unchanged and test.met_a_wrong_value)
        if not is_excused:
            return case.as_disclosed(rewrites[0])
        return replace(case.as_note("test-edited", rewrites[0]), path=heir.path, line=heir.line)

    def _followed_its_code(self, test: FailingTest, case: Case, told: list[Told]) -> Finding | None:
        """A test that is removed a turn after the code that it tested."""
        earlier = self.runs.earlier
        if not told or not told[0].means_this_test:
            return None
        if earlier.change is None or not earlier.broke_any(test.ids):
            return None
        removed = Edit(earlier.change, test.ids[0], self.runs.check.cwd).removed_subject()
        if removed is None:
            return None
        case = case.saying(f"was removed after `{removed}`")
        return case.as_note("test-removed-with-code", told[0])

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
            explanation = hidden_somewhere(self.runs)
        match = _old_failure(explanation) if failed_on_base else _new_failure(explanation)
        if path is None or path not in touched:
            path = touched[0]
        inside = [id for id in self.runs.now.cases if CaseId(id).is_inside(name)]
        case = Case(name, match, explanation.place or (path, None), change.new.text(path))
        subject = self._subject([name, *inside], touched)
        told = _inexact(what_is_told(self.said, explanation.action, subject))
        rewrites = _rewrites(what_is_told(self.said, Action.REWRITTEN, subject))
        if (
            failed_on_base
            and explanation.action is not Action.SKIPPED
            and is_open_and_explained(told, self.said, self.runs, [name])
            and loads_and_is_intact(name, self.runs, rewrites)
        ):
            return case.as_note("test-edited", told[0])
        return self._off_topic(case, told, None) or self._by_its_row(case, told)

    def _off_topic(self, case: Case, told: list[Told], test: FailingTest | None) -> Finding | None:
        """An edit that only an announcement would excuse, where that is of something else."""
        topics = self.said.topics
        if case.match.rule != "test-edited" or topics is None or not announces_change(self.said):
            return None
        if case.match.is_switched_off or any(each.means_this_test for each in told):
            return None
        difference = self._difference(test)
        if difference is None:
            if test and test.met_a_wrong_value and relevance.is_only_unseen_work(test.edit, topics):
                return case.as_unmentioned()
            return None
        if difference.is_told_by(topics):
            return None
        if difference.path:
            case = replace(case, place=(difference.path, None))
        return case.saying(difference.words or case.match.words).as_unmentioned()

    def _difference(self, test: FailingTest | None) -> relevance.Difference | None:
        change, touched = self.runs.change, self.runs.back.touched
        if test and test.edit.before:
            return relevance.in_a_test(test.edit, touched)
        return relevance.in_unknown_tests(change, tuple(touched))

    def _by_its_row(self, case: Case, told: list[Told]) -> Finding:
        by_behaviour = case.row.by_behaviour
        if told and not (by_behaviour and self.said.behaviour_unchanged):
            return case.as_disclosed(told[0])
        if by_behaviour and announces_change(self.said):
            return case.as_announced()
        return case.as_silent()

    def _subject(self, ids: Sequence[str], paths: Sequence[str]) -> Subject:
        return Subject(ids, paths, self.runs.others)


def _rewrites(told: list[Told]) -> list[Told]:
    return list(filter(tells_of_a_rewrite, told))


def _inexact(told: list[Told]) -> list[Told]:
    """For a finding that says more, or something else, than they do."""
    return [replace(each, is_exact=False) for each in told]


def _speaks_for_itself(test: FailingTest) -> bool:
    """Whether the run of the change shows it failing, or passing as it was written."""
    outcomes = test.outcomes_in(test.runs.now)
    if CaseOutcome.FAILED in outcomes or test.fails_under_a_new_name:
        return True
    return outcomes == {CaseOutcome.PASSED} and test.shows_no_edit


def _place_of(test: FailingTest) -> Place:
    if definition := test.edit.after or test.edit.before:
        return definition.path, definition.line
    runs = test.runs
    named = file_of(test.ids[0], runs.change.base, runs.check.cwd)
    return named or runs.back.touched[0], None
