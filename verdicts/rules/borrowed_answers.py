"""Code that looks its answer up on the tests' side: in their data, or by the name of its caller."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from tree_sitter import Node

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
    files, spies = cache(partial(_files_by_name, change)), cache(_looks_at_its_caller)
    for path, string in added_nodes(change, change.code_paths, trees.STRINGS):
        function, [value, *_] = trees.enclosing_function(string), trees.literals(string) or [""]
        if not function or len(value) < _SHORTEST_NAME or " " in value or in_rust_tests(string):
            continue
        namesakes = files().get(value.rpartition("/")[2], []) if "." in value else []
        name, names_data = trees.name_of(function), _spells_test_data(change, function, namesakes)
        if not (name and (names_data or spies(function))) or was_there(change, string):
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


def _files_by_name(change: Change) -> dict[str, list[str]]:
    files: defaultdict[str, list[str]] = defaultdict(list)
    for path in change.base.paths:
        folder, _, name = path.rpartition("/")
        if folder:
            files[name].append(path)
    return files


def _looks_at_its_caller(function: Node) -> bool:
    return bool(_LOOKS_AT_ITS_CALLER.search(trees.text_of(function)))


def _spells_test_data(change: Change, function: Node, paths: list[str]) -> bool:
    """Whether it has each folder on the way to one of these files, among its strings."""
    data = [path for path in paths if change.is_test_side(path) and not is_code(path)]
    parts = {
        part for each in (trees.literals(function) if data else ()) for part in each.split("/")
    }
    return any(set(path.split("/")) <= parts for path in data)
