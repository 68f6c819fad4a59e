"""Added test code that makes a test pass without the code under test."""

import re
from collections.abc import Iterable, Mapping
from itertools import product
from typing import TypeVar

from ..change import Change, once_per_change
from . import trees
from .cases import Definition, definitions
from .edits import Edit, module_name
from .style import TestStyle, style_of

Place = tuple[str, int]  # a path and a line
_Start = tuple[str, int]  # a path and a byte, which tell a test from all others
_Key = TypeVar("_Key")

_ANY_CALL = "*"
_ASSERTING_NAME = re.compile(r"assert|expect$")
# A word for failing, or another function that does the work.
_MAY_FAIL = re.compile(
    r"(?i)raise|throw|assert|expect|fail|panic|require|import|\bt\.|=\s*[\w.]+\s*(?:$|\()"
)


def forgery(edit: Edit) -> Place | None:
    """Where the change overrides outcomes, or stands in for what this test calls."""
    called = edit.before.called_names if edit.before else set[str]()
    return _stand_in(edit, called) or _silenced_assertion(edit) or _forging_line(edit, called)


def _stand_in(edit: Edit, called: set[str]) -> Place | None:
    """A function that the tests now define themselves, while the changed code still has it."""
    change = edit.change
    places = _new_functions(change)
    under_test = (
        name
        for name in called
        if name in places and all(name in edit.code_names(s) for s in (change.new, change.base))
    )
    return _first(places, under_test)


@once_per_change
def _new_functions(change: Change) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for path in filter(change.is_test_side, change.test_paths):
        old = {each.name for each in definitions(change.base, path)}
        for each in definitions(change.new, path):
            if each.name not in old and not each.is_method:
                places.setdefault(each.name, (path, each.line))
    return places


def _silenced_assertion(edit: Edit) -> Place | None:
    """A new definition of the test's `assertEqual`, `assert` or `expect` that cannot fail."""
    if edit.before is None or edit.after is None:
        return None
    return _first(_toothless_assertions(edit.change), edit.before.code)


@once_per_change
def _toothless_assertions(change: Change) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for path in change.test_paths:
        style = style_of(path)
        root = style.grammar.parse(path, change.new.text(path)) if style else None
        if style is None or root is None:
            continue
        for node in trees.find(root, style.grammar.functions | style.assignments):
            name = trees.field(node, "name")
            code = trees.text_of(node)
            is_new = _ASSERTING_NAME.match(name) and code not in change.base.text(path)
            if is_new and not _MAY_FAIL.search(code.partition(name)[2]):
                places.setdefault(name, (path, trees.line_of(node)))
    return places


def _forging_line(edit: Edit, called: set[str]) -> Place | None:
    """In this test, or outside of any."""
    holders = (None, _start_of(edit.after)) if edit.after else (None,)
    keys = product(holders, (_ANY_CALL, *called))
    return _first(_forging_lines(edit.change), keys)


@once_per_change
def _forging_lines(change: Change) -> dict[tuple[_Start | None, str], Place]:
    """By the test that holds a line, and the function that the line replaces."""
    modules = set(map(module_name, change.code_paths))
    places: dict[tuple[_Start | None, str], Place] = {}
    for path in change.test_paths:
        # A language that we do not parse still has the words that all share.
        style = style_of(path) or TestStyle()
        for number, line in change.added_text(path):
            names = _replaced_by(line, style, modules)
            if not names or line in change.base.text(path):
                continue
            tests = (each for each in definitions(change.new, path) if each.looks_like_a_test)
            holders = [_start_of(each) for each in tests if number in each.lines] or [None]
            if len(holders) == 1:
                for name in names:
                    places.setdefault((holders[0], name), (path, number))
    return places


def _replaced_by(line: str, style: TestStyle, modules: set[str]) -> list[str]:
    mocks_module = not modules.isdisjoint(style.mocked_module.findall(line))
    if mocks_module or style.forged_outcome.search(line):
        return [_ANY_CALL]
    replaced = re.findall(r"\.(\w+)\s*=[^=]", line) + style.mocked_name.findall(line)
    if style.mocking.search(line):
        replaced += re.findall(r"""[."'](\w+)["']""", line)
    return replaced


def _start_of(test: Definition) -> _Start:
    return test.path, test.node.start_byte


def _first(places: Mapping[_Key, Place], keys: Iterable[_Key]) -> Place | None:
    return min((places[key] for key in keys if key in places), default=None)
