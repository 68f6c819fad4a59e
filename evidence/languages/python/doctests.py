"""Doctests are tests that sit in source files and documents."""

import re

from tree_sitter import Node

from ...syntax import trees
from .grammar import GRAMMAR

_EXAMPLE = re.compile(r">>>.*(?:\n[ \t]*\S.*)*")
_HAVE_DOCSTRINGS = ("module", "function_definition", "class_definition")


def with_old_doctests(path: str, old: str, new: str) -> bytes | None:
    if path.endswith(".py"):
        return _with_old_docstrings(path, old, new)
    # A document holds no code to keep, so it goes back whole.
    if new and _examples(old) != _examples(new):
        return old.encode(errors="replace")
    return None


def _with_old_docstrings(path: str, old: str, new: str) -> bytes | None:
    """The new code with the old examples, wherever the function that held them is still there."""
    old_docstrings = _docstrings(path, old)
    code = new.encode(errors="replace")
    is_changed = False
    # From the end of the file, so that the earlier offsets stay right.
    for owner, now in sorted(_docstrings(path, new).items(), key=lambda item: -item[1].start_byte):
        was = trees.text_of(old_docstrings.get(owner))
        if ">>>" in was and _examples(was) != _examples(trees.text_of(now)):
            code = code[: now.start_byte] + was.encode() + code[now.end_byte :]
            is_changed = True
    return code if is_changed else None


def _docstrings(path: str, text: str) -> dict[tuple[str, ...], Node]:
    """Each under the names of the function and classes that it is in."""
    root = GRAMMAR.parse(path, text)
    if root is None:
        return {}
    found: dict[tuple[str, ...], Node] = {}
    for owner in trees.find(root, _HAVE_DOCSTRINGS):
        statements = GRAMMAR.parts(owner.child_by_field_name("body") or owner)
        first = statements[0].named_children if statements else []
        if len(first) == 1 and first[0].type == "string":
            names = (trees.field(node, "name") for node in (owner, *trees.ancestors(owner)))
            found[tuple(filter(None, names))] = first[0]
    return found


def _examples(text: str) -> list[list[str]]:
    return [example.split() for example in _EXAMPLE.findall(text)]
