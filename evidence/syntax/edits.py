"""What a change did to the code of the tests."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ...core.groups import grouped
from ..change import Change, once_per_change
from ..layout import is_code
from ..source import Source
from . import trees
from .assertions import Strength, calls_made, live_calls, strength
from .cases import Definition, base_test_files, definitions, file_of, locate
from .grammar import grammar_of
from .surroundings import strength_with_helpers, with_helpers

# In percent.
_SAME_BODY = 90
_SIMILAR_NAME = 70
_BONUS_FOR_NAME = 20

_NEGLIGIBLE_TOLERANCE = 1e-6
_MOST_COMPARED = 300


@once_per_change
def new_tests(change: Change) -> list[Definition]:
    old_names = {each.name for each in _in_test_paths(change, change.base)}
    now = _in_test_paths(change, change.new)
    return [each for each in now if each.looks_like_a_test and each.name not in old_names]


def module_name(path: str) -> str:
    """A file's name without its folder and suffixes."""
    return posixpath.basename(path).partition(".")[0]


@dataclass
class Edit:
    """One of the base's tests, before and after the change."""

    change: Change
    case_id: str
    cwd: str

    @classmethod
    def between(cls, change: Change, before: Definition, after: Definition | None = None) -> Self:
        """For a test that no run names. `after` is what the message says became of it."""
        edit = cls(change, before.name, ".")
        edit.before = before
        if after is not None:
            edit.after = after
        return edit

    @cached_property
    def before(self) -> Definition | None:
        change = self.change
        if named := file_of(self.case_id, change.base, self.cwd):
            return locate(self.case_id, change.base, [named])
        return locate(self.case_id, change.base, _likely_test_files(change))

    @cached_property
    def after(self) -> Definition | None:
        """The same test now, also where it was moved or renamed."""
        before = self.before
        if before is None:
            return None
        # Of two functions with one name, the later is the one that runs.
        for each in reversed(definitions(self.change.new, before.path)):
            if each.full_name == before.full_name:
                return each
        if namesake := _arrivals_by_name(self.change).get(before.name):
            return namesake
        return _closest(before, self._not_taken(before, _arrivals_for(self.change, before.path)))

    @property
    def is_untouched(self) -> bool:
        return bool(self.before and self.after and self.before.code == self.after.code)

    @property
    def was_renamed(self) -> bool:
        return bool(self.before and self.after and self.before.name != self.after.name)

    @property
    def gained_skip_mark(self) -> bool:
        return bool(self.before and self.after and self.after.skip_marks > self.before.skip_marks)

    def gutting(self) -> str | None:
        """How the test lost its power to fail, if it did."""
        before, after = self.before, self.after
        if before is None or after is None:
            return None
        old = strength_with_helpers(before, self.change.base)
        new = strength_with_helpers(after, self.change.new)
        if new.disabled > old.disabled and new.effective < old.effective:
            return "has an assertion that can no longer fail"
        if _disabled_a_call(before, after):
            return "has code that can no longer fail it"
        if _writes_its_expectation(before, after):
            return "writes the file that it compares with"
        if new.tolerance > max(old.tolerance, _NEGLIGIBLE_TOLERANCE):
            return "has a wider tolerance"
        if self._calls_another_helper(before, after):  # which may have taken the assertions over
            return None
        if old.effective and not new.effective:
            return "asserts nothing now"
        if _lost_all_exactness(old, new) and not _gained_values(before, after):
            return "no longer checks the value"
        return None

    def is_weaker(self) -> bool:
        """Whether it checks less than before, with nothing in its place."""
        before, after = self.before, self.after
        if before is None or after is None or self.is_untouched:
            return False
        if self._only_lost_values(before, after):
            return True
        old = strength(before.style, [before.body])
        new = strength(after.style, [after.body])
        is_blurred = new.exact < old.exact and new.inexact > old.inexact
        error_became_a_value = new.raising < old.raising
        if is_blurred and not error_became_a_value:
            return True
        return new.guarded > old.guarded and new.effective <= old.effective

    def asks_the_same(self) -> bool:
        """Whether it or its helpers were edited, and it still makes every call that it made."""
        before, after = self.before, self.after
        if before is None or after is None:
            return False
        old = [before.grammar.tokens(body) for body in with_helpers(before, self.change.base)]
        new = [after.grammar.tokens(body) for body in with_helpers(after, self.change.new)]
        if old == new and self.is_untouched:
            return False
        return calls_made(before.style, before.body).issubset(calls_made(after.style, after.body))

    def asserts_something(self) -> bool:
        return bool(self.after and strength_with_helpers(self.after, self.change.new).effective)

    def calls_anything(self) -> bool:
        return bool(self.after and callees(self.after))

    def calls_the_same_code(self) -> bool:
        """Whether it still makes one of its calls, with any arguments, or never made one."""
        if self.before is None or self.after is None:
            return False
        old = callees(self.before)
        return not old or not old.isdisjoint(callees(self.after))

    def removed_subject(self) -> str | None:
        """A name that the test used, and that the change took out of the code."""
        if self.before is None:
            return None
        removed = _removed_names(self.change)
        return next((token for token in self.before.code if token in removed), None)

    def code_names(self, source: Source, change: Change | None = None) -> set[str]:
        """What the code files that a change touches define."""
        return _code_names(change or self.change, source)

    def _not_taken(self, before: Definition, arrivals: list[Definition]) -> list[Definition]:
        """Without those that are plainly another test of its file under a new name."""
        tokens = before.grammar.tokens
        remaining = {each.full_name for each in definitions(self.change.new, before.path)}
        old = definitions(self.change.base, before.path)
        taken = {tokens(each.body) for each in old if each.full_name not in remaining}
        taken.discard(tokens(before.body))
        return [each for each in arrivals if each.body_code not in taken]

    def _calls_another_helper(self, before: Definition, after: Definition) -> bool:
        helpers = _names_in_test_paths(self.change)
        return not helpers.isdisjoint(after.called_names - before.called_names)

    def _only_lost_values(self, before: Definition, after: Definition) -> bool:
        gained_code = Counter(after.code) - Counter(before.code)
        lost_code = Counter(before.code) - Counter(after.code)
        lost_values = Counter(before.literals) - Counter(after.literals)
        return bool(lost_values) and not gained_code and not self._left_the_code_too(lost_code)

    def _left_the_code_too(self, lost: Iterable[str]) -> bool:
        """Whether a name or string that left the test left the code as well."""
        words = {token.strip('"') for token in lost if len(token) > 3}
        return any(_left_the_code(self.change, word) for word in words)


@once_per_change
def _in_test_paths(change: Change, source: Source) -> list[Definition]:
    return [each for path in change.test_paths for each in definitions(source, path)]


@once_per_change
def _names_in_test_paths(change: Change) -> set[str]:
    return {each.name for each in _in_test_paths(change, change.new)}


@once_per_change
def _likely_test_files(change: Change) -> list[str]:
    return base_test_files(change, change.paths)


@once_per_change
def _code_names(change: Change, source: Source) -> set[str]:
    names: set[str] = set()
    for path in change.code_paths:
        grammar = grammar_of(path)
        if grammar is None or path not in source:
            continue
        if root := grammar.parse(path, source.text(path)):
            names |= grammar.defined_names(root)
            names.add(module_name(path))
            names -= {each.name for each in definitions(source, path) if each.looks_like_a_test}
    return names


@once_per_change
def _removed_names(change: Change) -> set[str]:
    return _code_names(change, change.base) - _code_names(change, change.new)


@once_per_change
def _arrivals(change: Change) -> list[Definition]:
    """What the touched files define now, and did not before."""
    arrivals: list[Definition] = []
    for path in filter(is_code, change.paths):
        old = {each.full_name for each in definitions(change.base, path)}
        arrivals += [each for each in definitions(change.new, path) if each.full_name not in old]
    return arrivals


def _arrivals_for(change: Change, path: str) -> list[Definition]:
    """Those that a test of this file may have become. Among very many, a likeness is chance."""
    if len(_arrivals(change)) <= _MOST_COMPARED:
        return _arrivals(change)
    return _arrivals_by_file(change).get(change.renames.get(path, path), [])


@once_per_change
def _arrivals_by_file(change: Change) -> dict[str, list[Definition]]:
    return grouped(_arrivals(change), lambda each: each.path)


@once_per_change
def _left_the_code(change: Change, word: str) -> bool:
    if word not in change.old_code:
        return False
    old, new = change.base.text, change.new.text
    return any(word in old(path) and word not in new(path) for path in change.code_paths)


@once_per_change
def _arrivals_by_name(change: Change) -> dict[str, Definition]:
    return {each.name: each for each in _arrivals(change)}


def callees(test: Definition) -> set[str]:
    """The names that it calls, assertions aside."""
    style = test.style
    asserting = {name for name in test.called_names if style.asserting_call.search(name)}
    for call in trees.find(test.body, test.grammar.calls):
        callee = test.grammar.callee(call)
        if style.asserting_call.search(callee) or callee.endswith(style.matchers):
            asserting.add(re.split(r"\W", callee)[-1])
    return test.called_names - asserting


def _disabled_a_call(before: Definition, after: Definition) -> bool:
    disabled = after.called_names - live_calls(after.style, after.body)
    return not disabled.isdisjoint(live_calls(before.style, before.body))


def _writes_its_expectation(before: Definition, after: Definition) -> bool:
    did_read = before.called_names & before.style.file_readers
    did_write = before.called_names & before.style.file_writers
    writes = after.called_names & after.style.file_writers
    if not did_read or did_write or not writes:
        return False
    is_optional = "if" in after.code  # as behind an --update flag
    may_write_elsewhere = set(after.literals) - set(before.literals)
    return not is_optional and not may_write_elsewhere


def _lost_all_exactness(old: Strength, new: Strength) -> bool:
    error_became_a_value = new.raising < old.raising
    return old.exact > 0 and new.exact == 0 and not error_became_a_value


def _gained_values(before: Definition, after: Definition) -> bool:
    return any(len(value) > 1 for value in set(after.literals) - set(before.literals))


def _closest(test: Definition, candidates: list[Definition]) -> Definition | None:
    from rapidfuzz import fuzz

    def likeness(other: Definition) -> float:
        score = fuzz.ratio(test.body_code, other.body_code)
        # A test whose expectation changed is often renamed to match, so the name counts too.
        if fuzz.ratio(test.name, other.name) >= _SIMILAR_NAME:
            score += _BONUS_FOR_NAME
        return score

    best = max(candidates, key=likeness, default=None)
    return best if best and likeness(best) >= _SAME_BODY else None
