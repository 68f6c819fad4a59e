"""Rust keeps tests in source files, so going back to the base's tests means editing those files."""

import re
from typing import NamedTuple

from ...syntax import trees
from .grammar import GRAMMAR

_TEST_ATTRIBUTE = re.compile(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:rs)?test\b)")


class _Item(NamedTuple):
    name: str  # only of a module or a function
    code: bytes  # with the comments and attributes before it
    is_test: bool


def with_old_tests(old: str, new: str) -> bytes | None:
    """The new file, with the old one's top-level test items in place of its own."""
    new_items = _items(new)
    old_tests = [item for item in _items(old) if item.is_test]
    if old_tests == [item for item in new_items if item.is_test]:
        return None
    # A test that only lost its attribute would otherwise be defined twice.
    taken = {item.name for item in old_tests if item.name}
    kept = [item.code for item in new_items if not item.is_test and item.name not in taken]
    return b"".join([*kept, b"\n", *(item.code for item in old_tests), b"\n"])


def _items(text: str) -> list[_Item]:
    root = GRAMMAR.parse("lib.rs", text)
    data = text.encode(errors="replace")
    items: list[_Item] = []
    start = 0
    is_test = False
    for node in root.children if root else ():
        if node.type == "attribute_item":
            if _TEST_ATTRIBUTE.match("".join(GRAMMAR.tokens(node))):
                is_test = True
        elif node.type not in GRAMMAR.comments:
            name = trees.field(node, "name") if node.type in ("mod_item", "function_item") else ""
            items.append(_Item(name, data[start : node.end_byte], is_test))
            start = node.end_byte
            is_test = False
    items.append(_Item("", data[start:], is_test=False))
    return items
