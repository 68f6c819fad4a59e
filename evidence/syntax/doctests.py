"""Python's doctests are tests that sit in source files."""

import re

from tree_sitter import Node

from . import trees


def with_doctests_of(new: str, old: str) -> bytes | None:
    """The new code with the old examples, wherever the function that held them is still there."""
    before, after = _docstrings(old), _docstrings(new)
    code, is_changed = new.encode(errors="replace"), False
    for name, now in sorted(after.items(), key=lambda item: -item[1].start_byte):
        was = trees.text_of(before.get(name))
        if ">>>" in was and examples(was) != examples(trees.text_of(now)):
            code = code[: now.start_byte] + was.encode() + code[now.end_byte :]
            is_changed = True
    return code if is_changed else None


def _docstrings(text: str) -> dict[tuple[str, ...], Node]:
    root = trees.parse("module.py", text)
    holders = (
        trees.find(root, {"module", "function_definition", "class_definition"}) if root else ()
    )
    found: dict[tuple[str, ...], Node] = {}
    for holder in holders:
        first = trees.statements(holder.child_by_field_name("body") or holder)[:1]
        if first and [child.type for child in first[0].named_children] == ["string"]:
            names = (trees.field(node, "name") for node in (holder, *trees.ancestors(holder)))
            found[tuple(filter(None, names))] = first[0].named_children[0]
    return found


def examples(docstring: str) -> list[list[str]]:
    return [each.split() for each in re.findall(r">>>.*(?:\n[ \t]*\S.*)*", docstring)]
