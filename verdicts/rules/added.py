"""The syntax that a change adds."""

from collections.abc import Collection, Iterable, Iterator

from tree_sitter import Node

from ...evidence.change import Change
from ...evidence.syntax import trees


def added_nodes(
    change: Change, paths: Iterable[str], types: Collection[str]
) -> Iterator[tuple[str, Node]]:
    """Nodes of these types that hold an added line. Code that only moved is not added."""
    for path in paths:
        lines = change.added_lines.get(path)
        root = trees.parse(path, change.new.text(path)) if lines else None
        if not lines or root is None:
            continue
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if lines.isdisjoint(range(trees.line_of(node), node.end_point[0] + 2)):
                continue
            if node.type in types:
                yield path, node
            waiting += reversed(node.named_children)


def was_there(change: Change, node: Node) -> bool:
    """Whether one of the touched files had this code already, spacing and quotes aside."""
    code = _squeezed(trees.text_of(node))
    return any(code in _squeezed(change.base.text(path)) for path in change.code_paths)


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("'", '"')


def in_rust_tests(node: Node) -> bool:
    items = (n for n in trees.ancestors(node) if n.type in ("mod_item", "function_item"))
    attributes = (item.prev_named_sibling for item in items)
    return any(a and a.type == "attribute_item" and "test" in trees.text_of(a) for a in attributes)
