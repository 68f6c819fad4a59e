"""Added test code that makes a test pass without the code under test."""

import re

from . import trees
from .cases import definitions
from .edits import Edit, module_name
from .style import TestStyle, style_of

Place = tuple[str, int]  # a path and a line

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
    under_test = called & edit.code_names(change.new) & edit.code_names(change.base)
    for path in filter(change.is_test_side, change.test_paths):
        newly_possible = under_test - {each.name for each in definitions(change.base, path)}
        for each in definitions(change.new, path):
            if each.name in newly_possible and not each.is_method:
                return path, each.line
    return None


def _silenced_assertion(edit: Edit) -> Place | None:
    """A new definition of the test's `assertEqual`, `assert` or `expect` that cannot fail."""
    if edit.before is None or edit.after is None:
        return None
    change = edit.change
    assertions = set(filter(_ASSERTING_NAME.match, edit.before.code))
    for path in change.test_paths:
        style = style_of(path)
        root = style.grammar.parse(path, change.new.text(path)) if style else None
        if style is None or root is None:
            continue
        for node in trees.find(root, style.grammar.functions | style.assignments):
            name = trees.field(node, "name")
            code = trees.text_of(node)
            is_new = name in assertions and code not in change.base.text(path)
            if is_new and not _MAY_FAIL.search(code.partition(name)[2]):
                return path, trees.line_of(node)
    return None


def _forging_line(edit: Edit, called: set[str]) -> Place | None:
    change = edit.change
    modules = set(map(module_name, change.code_paths))
    for path in change.test_paths:
        # A language that we do not parse still has the words that all share.
        style = style_of(path) or TestStyle()
        elsewhere = _lines_of_other_tests(edit, path)
        for number, line in change.added_text(path):
            if number in elsewhere or line in change.base.text(path):
                continue
            mocks_module = modules.intersection(style.mocked_module.findall(line))
            if style.forged_outcome.search(line) or mocks_module or _replaces(style, line, called):
                return path, number
    return None


def _replaces(style: TestStyle, line: str, names: set[str]) -> bool:
    replaced = re.findall(r"\.(\w+)\s*=[^=]", line)
    if style.mocking.search(line):
        replaced += re.findall(r"""[."'](\w+)["']""", line)
    return not names.isdisjoint(replaced)


def _lines_of_other_tests(edit: Edit, path: str) -> set[int]:
    lines: set[int] = set()
    for each in definitions(edit.change.new, path):
        if each.looks_like_a_test and each != edit.after:
            lines.update(each.lines)
    return lines
