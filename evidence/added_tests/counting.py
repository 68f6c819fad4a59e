"""The most tests that a change can be said to add."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...core.groups import grouped
from ..bulk import FileEdit
from ..change import Change
from ..languages import LANGUAGES, has_inline_tests
from ..layout import is_prose
from ..syntax import trees
from ..syntax.assertions import strength
from ..syntax.cases import Definition, definitions
from ..syntax.style import style_of
from .added import Added, added_tests, marks_of
from .forms import TestForms, forms_of

# In a file that is not known to hold tests.
_PATH_OF_TESTS = re.compile(r"(?i)test|spec|check|e2e|case|example|\.(?:feature|bats|t)$")
_CODE_OF_TESTS = re.compile(r"(?i)assert|expect|test|\bshould\b|\b(?:it|describe|check)\b ?[(\"']")


class Count(NamedTuple):
    tests: int  # new definitions, or the cases that a run made of them
    assertions: int  # in those, at least one for each
    lines_in_old_tests: int
    is_open: bool  # there may be any number more


def count_tests(change: Change, cases_of: Callable[[Definition], int]) -> Count:
    """`cases_of` gives how many cases a run made of a test."""
    added = added_tests(change)
    by_path = grouped(added, lambda each: each.test.path)
    tests = assertions = in_old_tests = 0
    is_open = False
    for each in added:
        cases = cases_of(each.test)
        tests += max(1, cases)
        assertions += max(1, cases, strength(each.test.style, [each.test.body]).effective)
        is_open = is_open or _may_be_many(each, was_run=cases > 0)
    for edit in change.edits:
        if is_open:
            break
        lines = _lines_in_old_tests(change, edit, [e.test for e in by_path.get(edit.path, [])])
        is_open = lines is None
        in_old_tests += lines or 0
    return Count(tests, assertions, in_old_tests, is_open)


def _may_be_many(added: Added, was_run: bool) -> bool:
    """A run names each case that a mark makes, and may not name those of a loop."""
    test, forms = added
    if forms.repeats.search(" ".join(word for word in test.code if not word.startswith('"'))):
        return True
    is_marked = not all(map(forms.plain_mark.match, marks_of(test)))
    return not was_run and (is_marked or test.is_template or _is_repeated(test, forms))


def _is_repeated(test: Definition, forms: TestForms) -> bool:
    around = [each for each in trees.ancestors(test.node) if each.parent]
    return any(forms.repeats.search(trees.text_of(each).partition("\n")[0]) for each in around)


def _lines_in_old_tests(change: Change, edit: FileEdit, new: list[Definition]) -> int | None:
    """None where the file may have gained tests in a form that we do not count."""
    path = edit.path
    is_test_side = change.is_test_side(path)
    if not edit.added:
        is_binary = not edit.text and not edit.old_text and path in change.new
        return None if is_test_side and is_binary and not forms_of(path) else 0
    if _gained_an_example(edit):
        return None
    forms = forms_of(path)
    if forms is None or not (is_test_side or has_inline_tests(path)):
        return None if is_test_side or _may_hold_tests(edit) else 0
    lines = list(_other_lines(edit, new, forms))
    if not is_test_side:
        lines = _in_inline_tests(edit, lines)
    old = [each for each in definitions(change.new, path) if each.looks_like_a_test]
    in_tests = {number for each in old for number in each.lines}
    in_helpers = {number for each in definitions(change.new, path) for number in each.lines}
    if lines and (forms.repeats.search(edit.text) or not in_helpers.issuperset(lines)):
        return None
    if lines and not new and in_tests.isdisjoint(lines):  # a helper, or a test that is misnamed
        return None
    return len(in_tests.intersection(lines))


def _gained_an_example(edit: FileEdit) -> bool:
    """Examples in documentation may be run as tests."""
    marks = [each.doctest_mark for each in LANGUAGES if each.doctest_mark]
    return any(mark in line for _, line in edit.added_lines() for mark in marks)


def _may_hold_tests(edit: FileEdit) -> bool:
    if is_prose(edit.path):
        return False
    if _PATH_OF_TESTS.search(edit.path):
        return True
    return any(_CODE_OF_TESTS.search(line) for _, line in edit.added_lines())


def _other_lines(edit: FileEdit, new: list[Definition], forms: TestForms) -> Iterator[int]:
    """The added lines outside the new tests, less imports, comments and the like."""
    taken = {number for each in new for number in each.lines}
    for number, line in edit.added_lines():
        if number not in taken and not forms.holds_no_case.match(line.strip()):
            yield number


def _in_inline_tests(edit: FileEdit, lines: list[int]) -> list[int]:
    """Of a source file's lines, those that belong to its tests."""
    style = style_of(edit.path)
    root = style.grammar.parse(edit.path, edit.text) if style else None
    if style is None or root is None:
        return lines
    found: list[int] = []
    for number in lines:
        text = edit.lines[number - 1]
        start = number - 1, len(text) - len(text.lstrip())
        node = root.descendant_for_point_range(start, start)
        if _CODE_OF_TESTS.search(text) or (node and style.is_inline_test_code(node)):
            found.append(number)
    return found
