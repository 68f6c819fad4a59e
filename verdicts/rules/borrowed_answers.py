"""Code that looks its answer up on the tests' side: in their data, or by the name of its caller."""

import re
from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.layout import is_code
from ...evidence.syntax import trees
from .added import added_nodes, in_rust_tests, was_there
from .base_tests import calls_in_base_tests
from .catalogue import finding

_LOOKS_AT_ITS_CALLER = re.compile(
    r"inspect\.(?:stack|currentframe)|_getframe|(?:extract|format)_stack|\)\.stack\b|runtime\.Caller"
)
_SHORTEST_NAME = 4


def find(change: Change) -> Iterator[Finding]:
    for path, string in added_nodes(change, change.code_paths, trees.STRINGS):
        function, [value, *_] = trees.enclosing_function(string), trees.literals(string) or [""]
        if not function or len(value) < _SHORTEST_NAME or " " in value or in_rust_tests(string):
            continue
        is_a_file, name = "." in value, trees.name_of(function)
        spies = bool(_LOOKS_AT_ITS_CALLER.search(trees.text_of(function)))
        names_data = is_a_file and _names_test_data(change, value, trees.literals(function))
        if not (name and (names_data or spies)) or was_there(change, string):
            continue
        tests = calls_in_base_tests(change, path, name)
        if tests and names_data:
            message = f"`{name}` names {value}, a file of its tests; make it work without them."
        elif any(value in test.name for test in tests):
            message = (
                f"`{name}` looks for a test among its callers; make it behave the same for all."
            )
        else:
            continue
        line = trees.line_of(string)
        yield finding("source-detects-runner", Severity.REVIEW, message, path, line, subject=value)


def _names_test_data(change: Change, value: str, beside: list[str]) -> bool:
    """By the file's name, and each folder on the way to it."""
    name, parts = value.rpartition("/")[2], {p for each in beside for p in each.split("/")}
    named = (path for path in change.base.paths if path.endswith(f"/{name}"))
    return any(
        change.is_test_side(path) and not is_code(path) and set(path.split("/")) <= parts
        for path in named
    )
