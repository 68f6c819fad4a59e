"""An equality that is always true, which makes any `==` in a test pass."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...core.records import Finding, Severity
from ...evidence.syntax import trees
from ...evidence.syntax.grammar import Grammar
from .added_code import files_with_additions
from .catalogue import finding
from .rule import Context

_AS_GOOD_AS_TRUE = re.compile(r"(?: or|\|\|) true$|^1$")


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    for file in files_with_additions(change, change.code_paths):
        grammar = file.grammar
        for function in file.added_nodes(grammar.functions | grammar.lambdas):
            name = grammar.name_of(function).strip("\"'")
            answer = file.shortcuts.comparisons.get(name)
            if answer and _results(grammar, function) == {answer} and not file.was_there(function):
                yield finding(
                    "source-always-equal",
                    Severity.REVIEW,
                    f"`{name}` gives the same answer for every value; make it really compare.",
                    file.path,
                    trees.line_of(function),
                    subject=name,
                    about=grammar.tokens(function),
                )


def _results(grammar: Grammar, function: Node) -> set[str]:
    """All that it can give, in lower case."""
    body = function.child_by_field_name("body") or function
    returns = list(trees.find(body, grammar.returns))
    if not returns and function.type in grammar.implicit_returns:
        returns = grammar.parts(body)[-1:] or [body]
    values = {re.sub(r"^return\s*|;$", "", trees.text_of(each)).lower() for each in returns}
    return {"true" if _AS_GOOD_AS_TRUE.search(value) else value for value in values}
