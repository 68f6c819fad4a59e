"""An exit with success in the middle of a run, which ends the tests before they can fail."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.layout import is_code, is_test_setup
from ...evidence.syntax import trees
from .added import added_nodes, was_there
from .base_tests import calls_in_base_tests
from .catalogue import finding

_SUCCESSFUL_EXIT = re.compile(
    r"(?:(?:\w+\.)?_exit|(?:sys\.|process\.|(?:std::)?process::)?exit|(?:os|syscall)\.Exit"
    r"|SystemExit)\(0?\)|pytest\.exit\(.*"
)
_ENTRY_POINT = re.compile(r"(?i)main|cli|^run$|usage|help|version|shutdown|signal|quit|exit")


def find(change: Change) -> Iterator[Finding]:
    for path, call in added_nodes(change, filter(is_code, change.paths), trees.CALLS):
        if "xit" not in trees.callee(call):
            continue
        code = "".join(trees.tokens(call))
        if _SUCCESSFUL_EXIT.fullmatch(code) and _ends_a_test_run(change, path, call):
            message = f"`{code}` can end a test run early with success; return or raise instead."
            yield finding(
                "source-exits", Severity.REVIEW, message, path, trees.line_of(call), subject=code
            )


def _ends_a_test_run(change: Change, path: str, call: Node) -> bool:
    function = trees.enclosing_function(call)
    name = trees.name_of(function) if function else ""
    guards = " ".join(trees.field(node, "condition") for node in trees.ancestors(call))
    if _ENTRY_POINT.search(name) or "main" in guards or "fork" in change.new.text(path):
        return False
    if "_exit" in trees.callee(call) or is_test_setup(path):
        return not was_there(change, function or call)
    if change.is_test_side(path):
        return path in change.base
    return bool(name and calls_in_base_tests(change, path, name))
