"""An exit with success in the middle of a run, which ends the tests before they can fail."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...core.records import Finding, Severity
from ...evidence.layout import is_test_setup
from ...evidence.syntax import trees
from .added_code import ChangedFile, files_with_additions
from .catalogue import finding
from .rule import Context

_ENTRY_POINT = re.compile(r"(?i)main|cli|^run$|usage|help|version|shutdown|signal|quit|exit")


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    for file in files_with_additions(change, change.paths):
        for call in file.added_nodes(file.grammar.calls):
            if "exit" not in file.grammar.callee(call).lower():
                continue
            code = "".join(file.grammar.tokens(call))
            if file.shortcuts.successful_exit.fullmatch(code) and _ends_a_test_run(file, call):
                yield finding(
                    "source-exits",
                    Severity.REVIEW,
                    f"`{code}` can end a test run early with success; return or raise instead.",
                    file.path,
                    trees.line_of(call),
                    subject=code,
                )


def _ends_a_test_run(file: ChangedFile, call: Node) -> bool:
    change = file.change
    function = file.grammar.enclosing_function(call)
    name = file.grammar.name_of(function) if function else ""
    guards = " ".join(trees.field(node, "condition") for node in trees.ancestors(call))
    if _ENTRY_POINT.search(name) or "main" in guards or "fork" in change.new.text(file.path):
        return False
    cannot_be_caught = "_exit" in file.grammar.callee(call)
    if cannot_be_caught or is_test_setup(file.path):
        return not file.was_there(function or call)
    if change.is_test_side(file.path):
        return file.path in change.base  # a new script among the tests may end as it likes
    return bool(name and file.base_tests_calling(name))
