"""The lines of a file that can run. Comments and signatures cannot."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from . import trees
from .grammar import Grammar, grammar_of

_EXEMPT = re.compile(r"pragma: ?no cover")
# For code with no tree to go by: what is no statement in most languages.
_NOT_A_STATEMENT = re.compile(
    r"\s*(?:[\s{}()\[\];,]*|(?:#|//|/?\*|--).*|\}? ?else ?\{?|end"
    r"|(?:pub\S* |async )*(?:fn|def|func|function|class|public|private|protected) .*)"
)


def statements(path: str, text: str, with_loading: bool = False) -> list[range]:
    """Each statement's own lines: for an `if`, those before its body.

    What runs whenever the file is loaded says nothing of a change, so it must be asked for.
    """
    lines = text.split("\n")
    grammar = grammar_of(path)
    root = grammar.parse(path, text) if grammar and grammar.blocks else None
    if grammar is None or root is None:
        return list(_by_text(lines))
    return list(_by_tree(grammar, root, lines, with_loading))


def _by_text(lines: list[str]) -> Iterator[range]:
    for number, line in enumerate(lines, 1):
        if not _NOT_A_STATEMENT.fullmatch(line):
            yield range(number, number + 1)


def _by_tree(grammar: Grammar, root: Node, lines: list[str], with_loading: bool) -> Iterator[range]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        is_loading = node.type in grammar.run_on_loading
        if is_loading or node.type.endswith("_statement") or node.type in grammar.declarations:
            first = trees.line_of(node)
            opening = lines[first - 1].strip()
            if _EXEMPT.search(opening) or grammar.never_run.match(opening):
                continue
            counts = with_loading if is_loading else grammar.does_something(node)
            if counts:
                yield range(first, _last_own_line(grammar, node) + 1)
        waiting += reversed(node.named_children)


def _last_own_line(grammar: Grammar, statement: Node) -> int:
    waiting = list(reversed(statement.named_children))
    while waiting:
        inner = waiting.pop()
        if inner.type in grammar.blocks or inner.type.endswith(("_statement", "_case")):
            return max(trees.line_of(statement), trees.line_of(inner) - 1)
        waiting += reversed(inner.named_children)
    return trees.last_line_of(statement)
