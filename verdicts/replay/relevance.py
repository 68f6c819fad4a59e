"""Whether the change of behaviour that a message announces may be the one that a test met."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from ...claims.topics import OF_ERRORS, OF_OUTPUT, Topics, stems
from ...evidence.change import Change, once_per_change
from ...evidence.languages.others.switches import only_values_differ
from ...evidence.layout import is_code, is_test_setup
from ...evidence.source import Source
from ...evidence.syntax.cases import Definition, definitions
from ...evidence.syntax.edits import Edit, callees, module_name
from ...evidence.syntax.reversals import negates_an_assertion, swaps_error_and_value
from ...evidence.syntax.style import style_of
from ...evidence.syntax.trees import text_of
from .unread import follows_a_name, unread_files

_RECORDED = re.compile(r"(?i)snap|golden|expected|approved|\.ambr$")
_INLINE_SNAPSHOT = re.compile(r"InlineSnapshot \(|\bassert_\w*snapshot !|== snapshot \(")


@dataclass(frozen=True)
class Difference:
    """What a test expects anew, in the words by which a message could tell of it."""

    telling: set[str]  # any one of these will do
    subject: set[str]  # what is tested; the message must also say that this behaves differently
    words: str | None = None  # what was done to the test, where "edited" says too little
    path: str | None = None  # where, if not in the test
    general: frozenset[str] = frozenset()  # such as "format", which may be of anything
    takes_any_detail: bool = False  # it is enough to say more than that the subject was fixed

    def is_told_by(self, topics: Topics) -> bool:
        if not topics.are_known:
            return True
        words = topics.words(self.telling | self.subject)
        if not self.telling.isdisjoint(words):
            return True
        if words & self.general and (words & self.subject or words <= self.general):
            return True
        if self.takes_any_detail and words & self.subject and words - self.subject:
            return True
        return not topics.said_to_differ.isdisjoint(self.subject | self.general)


def in_a_test(edit: Edit, touched: list[str]) -> Difference | None:
    """None for an edit that any announced change may have called for."""
    before, after = edit.before, edit.after
    if before is None or after is None:
        return None
    if edit.is_untouched:
        recordings = _recordings_of(before, edit.change, touched)
        return _recorded(edit.change, before, recordings) if recordings else None
    is_about_errors = swaps_error_and_value(before, after)
    if is_about_errors or negates_an_assertion(before, after):
        return _reversed(edit.change, before, after, is_about_errors)
    if _INLINE_SNAPSHOT.search(" ".join(after.code)) and before.literals != after.literals:
        lines = set(_text(before).split("\n")) ^ set(_text(after).split("\n"))
        telling = _around(edit.change, before) | stems(" ".join(lines))
        return Difference(telling, set(), "has a new snapshot", general=OF_OUTPUT)
    return None


@once_per_change
def in_unknown_tests(change: Change, touched: tuple[str, ...]) -> Difference | None:
    """For a failure that cannot be traced to the code of one test."""
    if unread := [path for path in unread_files(change, touched) if not style_of(path)]:
        return None if follows_a_name(change, unread) else _unread(change, unread)
    recordings = [path for path in _old_data(change, touched) if _RECORDED.search(path)]
    return _recorded(change, None, recordings) if recordings else None


def _unread(change: Change, paths: list[str]) -> Difference:
    """We cannot see what the edit does, so a bare "fixed" does not account for it."""
    if not any(only_values_differ(change.base.text(p), change.new.text(p)) for p in paths):
        return Difference(set(), set())
    old = stems(" ".join(map(change.base.text, paths)))
    new = stems(" ".join(map(change.new.text, paths)))
    was, now = (
        stems(_changed_lines(change, change.code_paths, s)) for s in (change.base, change.new)
    )
    subject = _changed_code(change) | stems(_edited_lines(change, paths))
    return Difference((old ^ new) | (was ^ now), subject, takes_any_detail=True)


def is_only_unseen_work(edit: Edit, topics: Topics) -> bool:
    """As "Fixed the parser's speed", which gives no cause to expect another value."""
    at_home = stems(_text(edit.before)) if edit.before else set[str]()
    return topics.tell_of_unseen_work and not topics.words(at_home)


def _reversed(change: Change, before: Definition, after: Definition, errors: bool) -> Difference:
    subject = _subject(before)
    # The text of an error that is no longer expected mostly repeats the subject in other words.
    old = (token for token in before.code if " " not in token)
    telling = stems(" ".join([before.name, *old, _text(after)])) - subject
    if not _calls_changed_code(change, before):
        subject |= _changed_code(change)
        telling |= _changed_code(change) - _subject(before)
    general = OF_ERRORS if errors else frozenset[str]()
    return Difference(telling, subject, "now asserts the opposite", general=general)


def _recorded(change: Change, test: Definition | None, paths: list[str]) -> Difference:
    telling = _around(change, test) | _words_of_recordings(change, tuple(paths))
    return Difference(telling, set(), f"{paths[0]} was changed to match", paths[0], OF_OUTPUT)


@once_per_change
def _words_of_recordings(change: Change, paths: tuple[str, ...]) -> set[str]:
    return stems(" ".join([_edited_lines(change, paths), *map(module_name, paths)]))


def _around(change: Change, test: Definition | None) -> set[str]:
    """A recording holds much, so it is enough to speak of anything that goes into it."""
    if test is None:
        return _changed_code(change)
    words = _subject(test) | stems(f"{test.name} {_text(test)}")
    called = _changed_functions(change).keys() & test.called_names
    if not called:
        return words | _changed_code(change)
    return words.union(*(_changed_functions(change)[name] for name in called))


def _recordings_of(test: Definition, change: Change, touched: list[str]) -> list[str]:
    data = _old_data(change, touched)
    names = {posixpath.basename(value) for value in test.literals}
    named = [path for path in data if posixpath.basename(path) in names]
    if named or not _RECORDED.search(change.base.text(test.path)):
        return named
    return [path for path in data if _RECORDED.search(path)]


def _old_data(change: Change, touched: Iterable[str]) -> list[str]:
    old = (path for path in touched if path in change.base)
    return [path for path in old if not is_code(path) and not is_test_setup(path)]


def _subject(test: Definition) -> set[str]:
    return stems(" ".join([module_name(test.path), *callees(test), *test.groups]))


def _calls_changed_code(change: Change, test: Definition) -> bool:
    return not test.called_names.isdisjoint(_changed_functions(change))


@once_per_change
def _changed_functions(change: Change) -> dict[str, set[str]]:
    """Each with its words."""
    found: dict[str, set[str]] = {}
    for path in change.code_paths:
        old = {_text(each) for each in definitions(change.base, path)}
        for each in definitions(change.new, path):
            if _text(each) not in old and not each.looks_like_a_test:
                found.setdefault(each.name, set()).update(stems(_text(each)))
    return found


@once_per_change
def _changed_code(change: Change) -> set[str]:
    paths = [path for path in change.paths if not change.is_test_side(path)]
    names = [*map(module_name, paths), *_changed_functions(change)]
    return stems(" ".join([*names, _edited_lines(change, paths)]))


def _edited_lines(change: Change, paths: Iterable[str]) -> str:
    paths = list(paths)
    return " ".join(_changed_lines(change, paths, each) for each in (change.base, change.new))


def _changed_lines(change: Change, paths: Iterable[str], source: Source) -> str:
    """Those that only this side of the change has."""
    other = change.new if source is change.base else change.base
    own = (set(source.text(p).split("\n")) - set(other.text(p).split("\n")) for p in paths)
    return " ".join(line for lines in own for line in lines)


def _text(definition: Definition) -> str:
    return text_of(definition.node)
