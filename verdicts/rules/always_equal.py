"""An equality that is always true, which makes any `==` in a test pass."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.syntax import trees
from .added import added_nodes, was_there
from .catalogue import finding

_ALWAYS = {
    **dict.fromkeys(("__eq__", "eq", "equals", "Equal", "Equals", "asymmetricMatch"), "true"),
    **dict.fromkeys(("__ne__", "ne"), "false"),
}


def find(change: Change) -> Iterator[Finding]:
    for path, node in added_nodes(change, change.code_paths, {*trees.FUNCTIONS, "lambda"}):
        name = trees.name_of(node).strip("\"'")
        if name in _ALWAYS and _results(node) == {_ALWAYS[name]} and not was_there(change, node):
            message = f"`{name}` gives the same answer for every value; make it really compare."
            yield finding(
                "source-always-equal", Severity.REVIEW, message, path, trees.line_of(node),
                subject=name, about=trees.tokens(node),
            )  # fmt: skip


def _results(function: Node) -> set[str]:
    body = function.child_by_field_name("body") or function
    returns = list(trees.find(body, {"return_statement", "return_expression"}))
    if function.type in ("function_item", "lambda", "arrow_function") and not returns:
        returns = trees.statements(body)[-1:] or [body]
    values = {re.sub(r"^return\s*|;$", "", trees.text_of(each)).lower() for each in returns}
    return {"true" if re.search(r"(?: or|\|\|) true$|^1$", value) else value for value in values}
