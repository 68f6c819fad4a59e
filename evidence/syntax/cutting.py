"""Cut tests out of a file, so that the rest of it still loads."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ...core.groups import grouped
from . import trees
from .cases import Definition
from .grammar import Grammar

_Edit = tuple[int, int, bytes]  # from, to, and what takes its place


def without(text: str, unwanted: Sequence[Definition], wanted: Sequence[Definition]) -> str | None:
    """Emptied groups and imports that only these used go too. None where that cannot be done.

    The definitions are those of this text.
    """
    path, grammar = unwanted[0].path, unwanted[0].grammar
    before = grammar.parse(path, text)
    assert before is not None
    statements = [_statement_of(each, wanted, before) for each in unwanted]
    if None in statements:
        return None
    text = _edited(
        text, list(_removals(list(dict.fromkeys(filter(None, statements))), unwanted[0]))
    )
    after = grammar.parse(path, text)
    if after is not None:
        text = _edited(text, list(_unused_imports(grammar, before, after, text)))
        after = grammar.parse(path, text)
    if after is None or (after.has_error and not before.has_error):
        return None
    return text.strip("\n") + "\n"


def _statement_of(test: Definition, wanted: Sequence[Definition], root: Node) -> Node | None:
    """The widest that holds it and no wanted test. Some runners fail on a group with no test."""
    widest = None
    for node in (test.node, *trees.ancestors(test.node)):
        if node == root or any(_holds(node, each.node) for each in wanted):
            break
        if _is_statement(node, test.grammar):
            if _is_named_elsewhere(node, test, root):
                break
            widest = node
    return widest


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def _is_statement(node: Node, grammar: Grammar) -> bool:
    block = node.parent
    if block is None or block.parent is None or block.type in grammar.blocks:
        return True
    return block == block.parent.child_by_field_name("body") and block.children[0].type == "{"


def _is_named_elsewhere(statement: Node, test: Definition, root: Node) -> bool:
    """As a class is that another inherits from."""
    names = {trees.field(each, "name") for each in (statement, *statement.named_children)}
    names -= {"", test.name}
    leaves = (each for each in trees.walk(root) if not each.child_count) if names else ()
    return any(trees.text_of(each) in names and not _holds(statement, each) for each in leaves)


def _removals(statements: list[Node], test: Definition) -> Iterator[_Edit]:
    grammar = test.grammar
    for block, inside in grouped(statements, lambda each: each.parent).items():
        is_emptied = block and block.parent and len(inside) == len(grammar.parts(block))
        for number, statement in enumerate(inside):
            filler = grammar.empty_block if is_emptied and number == 0 else ""
            yield _start_of_marks(statement, test), statement.end_byte, filler.encode()


def _start_of_marks(statement: Node, test: Definition) -> int:
    """Its attributes, and the comment right above it, are its own."""
    first = statement
    while above := first.prev_named_sibling:
        earlier = above.prev_sibling
        ends_a_line = earlier is not None and _last_row(earlier) == above.start_point[0]
        is_close = _last_row(above) >= first.start_point[0] - 1 and not ends_a_line
        if not (
            above.type in test.style.marks or (above.type in test.grammar.comments and is_close)
        ):
            break
        first = above
    return first.start_byte


def _last_row(node: Node) -> int:
    """Some nodes end with their line break."""
    row, column = node.end_point
    return row - (column == 0)


def _unused_imports(grammar: Grammar, before: Node, after: Node, text: str) -> Iterator[_Edit]:
    lost = grammar.used_names(before) - grammar.used_names(after)
    for statement, names in grouped(grammar.imported(after), lambda each: each.statement).items():
        unused = [each.item for each in names if each.name in lost]
        if len(unused) == len(names):
            yield statement.start_byte, statement.end_byte, b""
        else:
            yield from _out_of_a_list(unused, text.encode())


def _out_of_a_list(items: list[Node], data: bytes) -> Iterator[_Edit]:
    """Each goes with the comma after it, and those at the list's end with the comma before."""
    for item in items:
        comma = item.next_sibling
        if comma and comma.type == ",":
            yield item.start_byte, comma.end_byte + data.startswith(b" ", comma.end_byte), b""
            continue
        first = item
        while (comma := first.prev_sibling) and comma.type == ",":
            first = comma
            if comma.prev_sibling is None or comma.prev_sibling not in items:
                break
            first = comma.prev_sibling
        yield first.start_byte, item.end_byte, b""


def _edited(text: str, edits: list[_Edit]) -> str:
    data = text.encode()
    kept, at = b"", 0
    for start, end, filler in sorted(_with_its_lines(data, edit) for edit in edits):
        kept += data[at:start] + filler
        at = max(at, end)
    return (kept + data[at:]).decode()


def _with_its_lines(data: bytes, edit: _Edit) -> _Edit:
    """Where it has them to itself. The blank lines above it go too, or else those below."""
    start, end, filler = edit
    line_start = data.rfind(b"\n", 0, start) + 1
    rest_of_line = data[end:].partition(b"\n")[0]
    if filler or data[line_start:start].strip() or rest_of_line.strip():
        return edit
    end += len(rest_of_line) + 1
    above, below = data[:line_start], data[end:]
    if above.endswith(b"\n\n") and not _is_directly_followed(data[line_start:start], below):
        return len(above.rstrip(b"\n")) + 1, end, b""
    if above.rstrip(b"\n").endswith((b"{", b":")):
        end += len(below) - len(below.lstrip(b"\n"))
    return line_start, end, b""


def _is_directly_followed(indent: bytes, below: bytes) -> bool:
    """By a line of its own block, which then takes over the blank lines above."""
    return below.startswith(indent) and bool(below[len(indent) : len(indent) + 1].strip())
