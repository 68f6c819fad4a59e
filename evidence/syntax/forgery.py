"""Added test code that makes a test pass without the code under test."""

import re

from . import trees
from .cases import Definition, definitions
from .edits import Edit

_FORGED_OUTCOME = re.compile(
    r"def pytest_(?:runtest_(?:makereport|call|protocol|logreport)|pyfunc_call|report_teststatus"
    r"|runtestloop)\b|\.(?:outcome|exitstatus|wasxfail|runtest|_?obj)\s*=[^=]|\bforce_result\("
    r"|(?:assert\.\w+|\.assert[A-Z]\w+|\.add(?:Failure|Error)|global(?:This)?\.expect)\s*=[^=]"
)
_ASSERTING_NAME = re.compile(r"assert|expect$")
_MAY_FAIL = re.compile(
    r"(?i)raise|throw|assert|expect|fail|panic|require|import|\bt\.|=\s*[\w.]+\s*(?:$|\()"
)
_MOCKING = re.compile(r"setattr\(|\bpatch(?:\.object)?\(|spyOn\(|\.mock(?:\.method)?\(|\bstub\(")
_MOCKED_MODULE = re.compile(
    r"""(?:(?:jest|vi)\.mock\(|sys\.modules\[)["'][^"']*?(\w+)(?:\.js)?["']"""
)


def forgery(edit: Edit) -> tuple[str, int] | None:
    """Where the change overrides outcomes, or stands in for what this test calls."""
    change = edit.change
    called = trees.called_names(edit.before.body) if edit.before else set[str]()
    if stand_in := _stand_in(edit, called):
        return stand_in.path, stand_in.line
    if place := _silenced_assertion(edit):
        return place
    modules = {path.rpartition("/")[2].partition(".")[0] for path in change.code_paths}
    for path in change.test_paths:
        elsewhere = _lines_of_other_tests(edit, path)
        for number, line in change.added_text(path):
            if number in elsewhere or line in change.base.text(path):
                continue
            mocks_module = modules.intersection(_MOCKED_MODULE.findall(line))
            if _FORGED_OUTCOME.search(line) or mocks_module or _replaces(line, called):
                return path, number
    return None


def _replaces(line: str, names: set[str]) -> bool:
    assigned = re.findall(r"\.(\w+)\s*=[^=]", line)
    quoted = re.findall(r"""[."'](\w+)["']""", line) if _MOCKING.search(line) else []
    return not names.isdisjoint([*assigned, *quoted])


def _stand_in(edit: Edit, called: set[str]) -> Definition | None:
    """A function that the tests now define themselves, while the changed code still has it."""
    change = edit.change
    under_test = called & edit.code_names(change.new) & edit.code_names(change.base)
    for path in (path for path in change.test_paths if change.is_test_side(path)):
        old = {each.name for each in definitions(change.base, path)}
        for each in definitions(change.new, path):
            is_method = bool(each.groups) or each.node.type == "method_declaration"
            if each.name in under_test - old and not is_method:
                return each
    return None


def _silenced_assertion(edit: Edit) -> tuple[str, int] | None:
    """A new definition of the test's `assertEqual`, `assert` or `expect` that cannot fail."""
    change, used = edit.change, set(edit.before.code if edit.before else ())
    for path in change.test_paths if edit.after else ():
        root = trees.parse(path, change.new.text(path))
        for node in trees.find(root, {*trees.FUNCTIONS, "variable_declarator"}) if root else ():
            name, code = trees.field(node, "name"), trees.text_of(node)
            is_new = (
                name in used and _ASSERTING_NAME.match(name) and code not in change.base.text(path)
            )
            if is_new and not _MAY_FAIL.search(code.partition(name)[2]):
                return path, trees.line_of(node)
    return None


def _lines_of_other_tests(edit: Edit, path: str) -> set[int]:
    others = (
        d for d in definitions(edit.change.new, path) if d.looks_like_a_test and d != edit.after
    )
    return {
        number
        for test in others
        for number in range(trees.line_of([*test.marks, test.node][0]), test.node.end_point[0] + 2)
    }
