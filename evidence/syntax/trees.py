"""Parse a file, and the few questions that mean the same in every language."""

import posixpath
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from importlib import import_module
from itertools import pairwise
from typing import cast

from tree_sitter import Language, Node, Parser

_GRAMMARS = {
    ".py": ("python", "language"),
    ".go": ("go", "language"),
    ".rs": ("rust", "language"),
    ".tsx": ("typescript", "language_tsx"),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript")),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "language")),
}
_MAX_CHARACTERS = 2_000_000

FUNCTIONS = frozenset(
    "function_definition function_declaration method_declaration method_definition function_item "
    "generator_function_declaration arrow_function function_expression".split()
)
CALLS = frozenset({"call", "call_expression", "new_expression", "macro_invocation"})
COMMENTS = frozenset({"comment", "line_comment", "block_comment"})
STRINGS = frozenset(
    "string template_string string_literal interpreted_string_literal raw_string_literal "
    "char_literal rune_literal".split()
)
NUMBERS = frozenset("integer float number int_literal float_literal integer_literal".split())
_DEFINITIONS = FUNCTIONS | frozenset(
    "class_definition class_declaration type_spec struct_item enum_item trait_item const_item "
    "const_spec var_spec variable_declarator field_declaration enum_variant".split()
)


def parse(path: str, text: str) -> Node | None:
    """The root of a file's tree; None for a language that we do not read, or a huge file."""
    grammar = _GRAMMARS.get(posixpath.splitext(path)[1])
    return _parse(grammar, text) if grammar and len(text) < _MAX_CHARACTERS else None


@lru_cache(maxsize=64)
def _parse(grammar: tuple[str, str], text: str) -> Node:
    return Parser(_language(*grammar)).parse(text.encode(errors="replace")).root_node


@cache
def _language(name: str, function: str) -> Language:
    grammar = getattr(import_module(f"tree_sitter_{name}"), function)()
    return Language(cast("object", grammar))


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
    while parent := node.parent:
        yield (node := parent)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def tokens(node: Node) -> tuple[str, ...]:
    """The code without its comments, spacing and style of quotes."""
    return tuple(
        f'"{_unquoted(each)}"' if each.type in STRINGS and each.is_named else text_of(each)
        for each in walk(node, STRINGS | COMMENTS)
        if each.type not in COMMENTS and (each.type in STRINGS or not each.child_count)
    )


def literals(node: Node) -> list[str]:
    return [
        _unquoted(each) if each.type in STRINGS else text_of(each).replace("_", "")
        for each in walk(node, STRINGS)
        if each.is_named and (each.type in STRINGS or each.type in NUMBERS)
    ]


def callee(call: Node) -> str:
    """What a call calls, as written: `os.path.join`."""
    return field(call, "function") or field(call, "constructor") or field(call, "macro")


def called_names(node: Node) -> set[str]:
    """The last part of every name that is called, also inside Rust's macros."""
    code = tokens(node)
    return {name for name, after in pairwise(code) if after == "(" and name.isidentifier()}


def name_of(definition: Node) -> str:
    """A function's name; that of its variable or key where it has none itself."""
    holder = definition.parent
    borrowed = holder and (field(holder, "name") or field(holder, "left") or field(holder, "key"))
    return (field(definition, "name") or borrowed or "").rpartition(".")[2]


def enclosing_function(node: Node) -> Node | None:
    return next((each for each in ancestors(node) if each.type in FUNCTIONS), None)


def defined_names(root: Node) -> set[str]:
    """Functions, classes, members and top-level variables."""
    definitions = (
        node
        for node in walk(root)
        if node.type in _DEFINITIONS or node.type in ("assignment", "assignment_expression")
    )
    return {
        (field(node, "left") or name_of(node)).rpartition(".")[2]
        for node in definitions
        if node.type in FUNCTIONS or not enclosing_function(node)
    } - {""}


def statements(block: Node | None) -> list[Node]:
    children = [c for c in block.named_children if c.type not in COMMENTS] if block else []
    is_go_list = len(children) == 1 and children[0].type == "statement_list"
    return statements(children[0]) if is_go_list else children


def _unquoted(string: Node) -> str:
    return text_of(string).lstrip("rbufRBUF#").rstrip("#").strip("'\"`")
