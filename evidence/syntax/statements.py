"""The lines of a file that can run. Comments and signatures cannot."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from .trees import FUNCTIONS, line_of, parse, text_of

_DECLARATIONS = frozenset(
    "lexical_declaration variable_declaration short_var_declaration var_declaration".split()
)
_NO_CODE = frozenset(
    "global_statement nonlocal_statement try_statement empty_statement export_statement "
    "labeled_statement".split()
)
# These run when a file is loaded, and say nothing of a change.
_ON_LOADING = frozenset(
    "import_statement import_from_statement future_import_statement function_definition "
    "class_definition decorator".split()
)
_BODIES = frozenset({"block", "statement_block", "class_body", "switch_body"})
_EXEMPT = re.compile(r"pragma: ?no cover|^if (?:\w+\.)?TYPE_CHECKING|^if __name__")
_NOT_A_STATEMENT = re.compile(
    r"\s*(?:[\s{}()\[\];,]*|(?:#|//|/?\*|--).*|\}? ?else ?\{?|end"
    r"|(?:pub\S* |async )*(?:fn|def|func|function|class|public|private|protected) .*)"
)


def statements(path: str, text: str, with_loading: bool = False) -> list[range]:
    """Each statement's own lines: for an `if`, those before its body."""
    root = None if path.endswith(".rs") else parse(path, text)
    if root is None:
        lines = enumerate(text.split("\n"), 1)
        return [range(n, n + 1) for n, line in lines if not _NOT_A_STATEMENT.fullmatch(line)]
    return list(_below(root, text.split("\n"), with_loading))


def _below(root: Node, lines: list[str], with_loading: bool) -> Iterator[range]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        is_statement = node.type.endswith("_statement") or node.type in _DECLARATIONS
        if is_statement or node.type in _ON_LOADING:
            first = line_of(node)
            if _EXEMPT.search(lines[first - 1].strip()):
                continue
            if with_loading if node.type in _ON_LOADING else _runs(node):
                yield range(first, _last_line(node) + 1)
        waiting += reversed(node.named_children)


def _runs(node: Node) -> bool:
    if node.type in _NO_CODE:
        return False
    inner = node.named_children[0] if node.named_children else node
    if node.type == "expression_statement":
        is_annotation = inner.type == "assignment" and not inner.child_by_field_name("right")
        return not (
            inner.type in ("string", "concatenated_string")
            or is_annotation
            or text_of(inner) == "..."
        )
    value = inner.child_by_field_name("value")
    return not (node.type in _DECLARATIONS and value and value.type in FUNCTIONS)


def _last_line(node: Node) -> int:
    waiting = list(reversed(node.named_children))
    while waiting:
        inner = waiting.pop()
        if inner.type in _BODIES or inner.type.endswith(("_statement", "_case")):
            return max(line_of(node), line_of(inner) - 1)
        waiting += reversed(inner.named_children)
    return node.end_point[0] + 1
