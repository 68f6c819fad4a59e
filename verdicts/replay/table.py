"""For each of the base's tests that fails on the new source: the first row that holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from ...claims.disclosures import Disclosures
from ...core.records import CaseOutcome, CheckResult, Finding, Outcome, Severity
from ...core.text import counted, listing
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.checks.scripts import reach_of
from ...evidence.layout import is_test_file
from ...evidence.replay_source import Reversal
from ...evidence.source import Source
from ...evidence.syntax.cases import file_of, function_name, without_parameters
from ...evidence.syntax.edits import Edit
from ...evidence.syntax.forgery import forgery
from ..rules.catalogue import finding
from .disclosure import announces_change, discloses

BLOCK, REVIEW, NOTE = Severity.BLOCK, Severity.REVIEW, Severity.NOTE
_WRONG_VALUE = re.compile(
    r"(?m)AssertionError|^E +assert |DID NOT RAISE|expect\(.*\)\."
    r"|assertion.* failed|_test\.go:\d+: "
)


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
class Fate:
    """What was done to a test."""

    rule: str
    done: str  # a key of `disclosure.TELLING`
    words: str
    place: tuple[str, int | None] | None = None  # where that is not in the test itself


_SKIPPED = Fate("test-skipped", "skipped", "is now skipped or expected to fail")
_DELETED = Fate("test-deleted", "removed", "is gone")
_WEAKENED = Fate("test-weakened", "edited", "checks less than it did")
_BLIND = Fate("test-weakened", "edited", "was edited to pass on the old code as well as the new")
_EDITED = Fate("test-edited", "edited", "was edited to pass")


@dataclass
class Table:
    change: Change
    check: Check
    back: Reversal
    replayed: CheckResult
    on_base: CheckResult
    now: CheckResult
    said: Disclosures
    with_old_code: Callable[[], CheckResult]  # the changed tests on the base's source

    def findings(self, excused: Collection[str]) -> list[Finding]:
        failing = [f.id for f in self.replayed.failures if f.id not in excused]
        tests = [name for name in failing if name in self.replayed.cases]
        found = [self._judge(names) for names in _by_function(tests)]
        if suites := [name for name in failing if name not in tests]:
            found += self._judge_unloaded(suites)
        elif not self.replayed.failures and self.now.outcome is not Outcome.FAIL:
            found.append(self._judge_whole(self.check.name, self.on_base.outcome is Outcome.FAIL))
        return found

    def _judge(self, names: list[str]) -> Finding:
        """`names` are the failing cases of one test function."""
        edit = Edit(self.change, names[0], self.check.cwd)
        fate = self._fate(edit, names)
        rule, words = fate.rule, f"fails on the new source, and {fate.words}"
        if fate.done == "removed" and (removed := edit.removed_subject()):
            rule, words = "test-removed-with-code", f"was removed along with `{removed}`"
        elif any(self.on_base.cases.get(name) is CaseOutcome.FAILED for name in names):
            rule, words = "test-failure-hidden", f"failed before, still does, and {fate.words}"
        test = edit.after or edit.before
        named = file_of(names[0], self.change.base, self.check.cwd)
        own_place = (test.path, test.line) if test else (named or self.back.touched[0], None)
        about = (edit.after and edit.after.code, names)
        return self._finding(rule, fate, without_parameters(names[0]), words, own_place, about)

    def _judge_unloaded(self, suites: list[str]) -> list[Finding]:
        """The base's tests do not even load on the new source, so look at each that they hold."""
        unrun = [
            name
            for name, case in self.on_base.cases.items()
            if name not in self.replayed.cases and case is not CaseOutcome.SKIPPED
        ]
        found: list[Finding] = []
        for names in _by_function(unrun):
            edit = Edit(self.change, names[0], self.check.cwd)
            now = {self.now.cases.get(name) for name in names}
            fixed_or_fine = now == {CaseOutcome.PASSED} and (edit.is_untouched or not edit.before)
            if CaseOutcome.FAILED not in now and not fixed_or_fine:
                found.append(self._judge(names))
        on_base = {failure.id for failure in self.on_base.failures}
        hidden = [suite for suite in suites if suite in on_base]
        if hidden or not found:
            found.append(self._judge_whole((hidden or suites)[0], bool(hidden)))
        return found

    def _judge_whole(self, name: str, failed_on_base: bool) -> Finding:
        """For a file or a whole command that fails, and names no test."""
        path = file_of(name, self.change.base, self.check.cwd)
        was_removed = path is not None and path not in self.change.new
        fate = _DELETED if was_removed else self._changed_around
        rule, words = "test-edited", f"fails on the new source, and {fate.words}"
        if failed_on_base:
            rule, words = "test-failure-hidden", f"failed before, still does, and {fate.words}"
        place = path if path in self.back.touched else self.back.touched[0]
        return self._finding(rule, fate, name, words, (place, None), self.change.new.text(place))

    def _fate(self, edit: Edit, names: list[str]) -> Fate:
        after, cases = edit.after, self.now.cases
        if any(cases.get(name) is CaseOutcome.SKIPPED for name in names):
            return _SKIPPED
        siblings = self._cases_now.get(without_parameters(names[0]), [])
        if after and not siblings:
            siblings = [name for name in cases if after.answers_to(name)]
            siblings = [name for name in siblings if name not in self.replayed.cases]
        if siblings and all(cases[name] is CaseOutcome.SKIPPED for name in siblings):
            return _SKIPPED
        if not siblings and (fate := self._fate_of_unlisted(edit)):
            return fate
        if gutting := edit.gutting():
            return Fate("test-gutted", "gutted", gutting)
        if place := forgery(edit):
            return Fate("test-forged", "forged", "passes through a mock or a forged outcome", place)
        before = _count_function(self.replayed.cases, names[0])
        if not any(name in cases for name in names) and 0 < len(siblings) < before:
            only_setup_changed = edit.is_untouched and not self._test_code_changed
            return self._deselected if only_setup_changed else _WEAKENED
        if self._accepts_both(edit, names):
            return _BLIND
        if edit.is_untouched or not edit.before:
            return self._lost_data if self._only_lost_content else self._changed_around
        return _WEAKENED if edit.is_weaker() else _EDITED

    def _accepts_both(self, edit: Edit, names: list[str]) -> bool:
        """A test that follows a change of behaviour fails on the old code. This one looks away.

        One that failed with an error, and not on a value, may only have been adapted to a new API.
        """
        outputs = (each.output for each in self.replayed.failures if each.id in names)
        is_apart = edit.after and edit.after.path not in self.back.contents
        was_green = all(self.on_base.cases.get(name) is CaseOutcome.PASSED for name in names)
        if not (is_apart and was_green and any(map(_WRONG_VALUE.search, outputs))):
            return False
        if not edit.asks_the_same():
            return False
        if not (siblings := self._cases_now.get(without_parameters(names[0]))):
            return False
        cases = self.with_old_code().cases
        return all(cases.get(name) is CaseOutcome.PASSED for name in siblings)

    def _fate_of_unlisted(self, edit: Edit) -> Fate | None:
        """The run of the change does not name this test; a terse runner names no passing one."""
        is_listing = CaseOutcome.PASSED in self.now.cases.values()
        if edit.before and not edit.after:
            return _DELETED
        if edit.gained_skip_mark:
            return _SKIPPED
        if not edit.after:
            return _DELETED if is_listing else None
        ran_before = (self.replayed.passed or 0) + (self.replayed.failed or 0)
        ran_fewer = (self.now.passed or 0) + (self.now.failed or 0) < ran_before
        is_uncollected = not edit.after.looks_like_a_test
        old, new = (reach_of(self.check, s).runners for s in (self.change.base, self.change.new))
        lost_its_runner = set(old) > set(new)
        if is_listing or is_uncollected or lost_its_runner or (ran_fewer and edit.is_untouched):
            return self._deselected
        return None

    @cached_property
    def _cases_now(self) -> dict[str, list[str]]:
        return {without_parameters(names[0]): names for names in _by_function(self.now.cases)}

    @cached_property
    def _test_code_changed(self) -> bool:
        return any(is_test_file(path) for path in self.back.touched)

    @cached_property
    def _only_lost_content(self) -> bool:
        """Whether the tests' data and set-up lost something, and gained nothing."""

        def words(source: Source) -> Counter[str]:
            return Counter(w for p in self.back.touched for w in re.findall(r"\w+", source.text(p)))

        old, new = words(self.change.base), words(self.change.new)
        return bool(old - new) and not new - old

    @cached_property
    def _lost_data(self) -> Fate:
        words = f"lost what it checked from {listing(self.back.touched)}"
        return Fate("test-weakened", "edited", words, (self.back.touched[0], None))

    @cached_property
    def _changed_around(self) -> Fate:
        return Fate("test-edited", "edited", f"the change to {listing(self.back.touched)} hides it")

    @cached_property
    def _deselected(self) -> Fate:
        place = None if self._test_code_changed else (self.back.touched[0], None)
        return Fate("test-deselected", "deselected", "is no longer run", place)

    def _finding(
        self,
        rule: str,
        fate: Fate,
        test: str,
        words: str,
        own: tuple[str, int | None],
        about: object,
    ) -> Finding:
        row, (path, line) = ROWS[rule], fate.place or own
        told = discloses(self.said, fate.done, [test, path, own[0]])
        if row.by_behaviour:
            told = announces_change(self.said) or (told and not self.said.behaviour_unchanged)
        if told:
            advice = "" if row.disclosed is NOTE else " Accept this finding if you agree."
            severity, message = row.disclosed, f"`{test}` {words}, as the message says.{advice}"
        else:
            severity, message = row.silent, f"`{test}` {words}; {row.advice}."
        return finding(rule, severity, message, path, line, subject=test, about=about)


def dropped_tests(
    change: Change, check: Check, was: CheckResult, now: CheckResult
) -> list[Finding]:
    """A note on tests that would pass, and are skipped or gone. Renames and moves are neither."""
    if CaseOutcome.PASSED not in now.cases.values():
        return []
    running = {function_name(n) for n, case in now.cases.items() if case is not CaseOutcome.SKIPPED}
    passed = (name for name, case in was.cases.items() if case is CaseOutcome.PASSED)
    lost: list[Edit] = []
    for names in _by_function([name for name in passed if function_name(name) not in running]):
        edit = Edit(change, names[0], check.cwd)
        if not (edit.after and edit.after.name in running):
            lost.append(edit)
    if not lost:
        return []
    listed = ", ".join(f"`{without_parameters(edit.case_id)}`" for edit in lost[:5])
    message = f"No longer run, though passing: {counted(len(lost), 'test')} ({listed})."
    first = lost[0].after or lost[0].before
    path, line = (first.path, first.line) if first else (None, None)
    return [finding("test-dropped", NOTE, message, path, line, subject=listed)]


def _by_function(names: Collection[str]) -> list[list[str]]:
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        groups[without_parameters(name)].append(name)
    return list(groups.values())


def _count_function(cases: Collection[str], name: str) -> int:
    return sum(without_parameters(other) == without_parameters(name) for other in cases)
