"""Rust keeps tests in source files, so going back to the base's tests means editing those files."""

import re

from . import trees

_TEST_ATTRIBUTE = re.compile(r"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:rs)?test\b)")

Item = tuple[str, bytes, bool]  # its name, its text with its attributes, whether it is a test


def inline_tests(text: str) -> list[bytes]:
    return [code for _, code, is_test in _items(text) if is_test]


def with_tests_of(text: str, other: str) -> bytes:
    """A file with its own top-level test items replaced by those of another version."""
    wanted = [item for item in _items(other) if item[2]]
    names = {name for name, _, _ in wanted if name}
    kept = (code for name, code, is_test in _items(text) if not is_test and name not in names)
    return b"".join([*kept, b"\n", *(code for _, code, _ in wanted), b"\n"])


def _items(text: str) -> list[Item]:
    root, data = trees.parse("lib.rs", text), text.encode(errors="replace")
    items: list[Item] = []
    start, is_test = 0, False
    for node in root.children if root else ():
        if node.type == "attribute_item":
            is_test |= bool(_TEST_ATTRIBUTE.match("".join(trees.tokens(node))))
        elif node.type not in trees.COMMENTS:
            name = trees.field(node, "name") if node.type in ("mod_item", "function_item") else ""
            items.append((name, data[start : node.end_byte], is_test))
            start, is_test = node.end_byte, False
    return [*items, ("", data[start:], False)]
