"""The questions about a syntax tree that need no knowledge of its language."""

from collections.abc import Collection, Iterator

from tree_sitter import Node


def walk(node: Node, leaves: Collection[str] = ()) -> Iterator[Node]:
    """A node and all below it in source order, without looking into the given types."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if node.type not in leaves:
            waiting += reversed(node.children)


def find(node: Node, types: Collection[str]) -> Iterator[Node]:
    return (each for each in walk(node) if each.type in types and each.is_named)


def ancestors(node: Node) -> Iterator[Node]:
    """From the parent up to the root."""
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def enclosing(node: Node, types: Collection[str]) -> Node | None:
    return next((each for each in ancestors(node) if each.type in types), None)


def text_of(node: Node | None) -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode(errors="replace")


def field(node: Node, *names: str) -> str:
    """The text of the first of these fields that the node has."""
    for name in names:
        if text := text_of(node.child_by_field_name(name)):
            return text
    return ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def last_line_of(node: Node) -> int:
    return node.end_point[0] + 1


def lines_of(node: Node) -> range:
    return range(line_of(node), last_line_of(node) + 1)
