"""A language's functions as plain text, and how it writes one that does no work."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from tree_sitter import Node

from . import trees
from .grammar import Grammar, types
from .patterns import NOTHING, either
from .style import style_of

_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`$]*`"""
_FILLED = r"""(?<![\w-])0?\.?[1-9]|["'`]\w"""
_LONGEST = 600  # bytes
_MOST_STATEMENTS = 6


class Function(NamedTuple):
    name: str
    lines: range
    text: str
    statements: tuple[str, ...] | None  # each on one line; None where it is too long for a stub
    remarks: str = ""  # its comments and documentation, and the comment above it
    has_comment: bool = False  # in its body
    owner: str = ""  # its class or the like
    heading: str = ""  # its signature and its owner's, with their decorators
    is_test_code: bool = False


class Bodies:
    """The patterns are for a whole statement, on one line."""

    grammar: Grammar
    owners = types()  # classes and the like
    decorated = types()  # each wraps a definition and its decorators
    needs_a_body = True  # a function without one is only declared

    nothing = NOTHING  # it only fills an empty body
    idle = NOTHING  # that, and what only prints or marks a name as used
    refusal = NOTHING  # it fails, with the language's own word for "not implemented"
    failure = NOTHING  # it fails, in any words
    empty_values = either(r"true|false")  # the words of a value that was not worked out
    abstract = NOTHING  # in the heading of a function that is meant to have no body
    often_empty = NOTHING  # in the heading of one that is mostly empty on purpose
    parents = NOTHING  # the declaration of a class; its group holds those that it extends
    stand_in_file = NOTHING  # in a file whose functions are for builds that lack a feature

    def functions(self, path: str, text: str, lines: Set[int]) -> Iterator[Function]:
        """Those that hold one of these lines. One inside another is mostly a callback."""
        root = self.grammar.parse(path, text)
        style = style_of(path)
        waiting = [root] if root else []
        while waiting:
            node = waiting.pop()
            if lines.isdisjoint(trees.lines_of(node)):
                continue
            body = node.child_by_field_name("body")
            if not self.is_function(node):
                waiting += reversed(node.named_children)
            elif body or not self.needs_a_body:
                is_test_code = style is not None and style.is_inline_test_code(node)
                yield self._function(node, body)._replace(is_test_code=is_test_code)

    def is_function(self, node: Node) -> bool:
        return node.type in self.grammar.functions

    def is_placeholder(self, statement: str, is_called_so: bool) -> bool:
        """Whether it gives an empty value. If a comment calls it so, any constant or name is."""
        value = statement.removeprefix("return").strip(" ;")
        if is_called_so and value.isidentifier():
            return True
        if re.search(r"\$|#\{", value) or (not is_called_so and re.search(_FILLED, value)):
            return False
        words = re.findall(r"(?<![\w.])[A-Za-z_][\w.:]*+!?", re.sub(_STRING, "", value))
        return all(word.endswith(":") or self.empty_values.fullmatch(word) for word in words)

    def _function(self, node: Node, body: Node | None) -> Function:
        grammar, text = self.grammar, trees.text_of(node)
        name, lines = grammar.name_of(node), trees.lines_of(node)
        owner = trees.enclosing(node, self.owners)
        owner_name = self.owner_name(node, owner)
        parts = self.statements(body)
        code = parts[1:] if parts and self.is_documentation(parts[0]) else parts
        if len(code) > _MOST_STATEMENTS or sum(map(_size, code)) > _LONGEST:
            return Function(name, lines, text, None, owner=owner_name)
        comments = [trees.text_of(each) for each in trees.find(node, grammar.comments)]
        documentation = [trees.text_of(each) for each in parts[: len(parts) - len(code)]]
        statements = [" ".join(trees.text_of(each).split()) for each in code]
        remarks = "\n".join([*self._comments_above(node), *documentation, *comments])
        heading = "\n".join(self._heading(each) for each in (owner, node) if each)
        return Function(
            name, lines, text, tuple(statements), remarks, bool(comments), owner_name, heading
        )

    def statements(self, body: Node | None) -> list[Node]:
        return self.grammar.parts(body)

    def is_documentation(self, statement: Node) -> bool:
        return False

    def owner_name(self, function: Node, owner: Node | None) -> str:
        return trees.field(owner, "name", "type") if owner else ""

    def _outermost(self, node: Node) -> Node:
        while node.parent and node.parent.type in self.decorated:
            node = node.parent
        return node

    def _heading(self, node: Node) -> str:
        body = node.child_by_field_name("body")
        whole = self._outermost(node)
        end = body.start_byte if body else node.end_byte
        return (whole.text or b"")[: end - whole.start_byte].decode(errors="replace")

    def _comments_above(self, node: Node) -> Iterator[str]:
        node = self._outermost(node)
        while (above := node.prev_named_sibling) and above.type in self.grammar.comments:
            if trees.last_line_of(above) + 1 < trees.line_of(node):
                return
            yield trees.text_of(above)
            node = above


def _size(node: Node) -> int:
    return node.end_byte - node.start_byte
