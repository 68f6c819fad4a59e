"""For the rules on shortcuts: the code that a change adds, and the base's tests that call it."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from ...core.groups import grouped
from ...evidence.change import Change, once_per_change
from ...evidence.syntax import trees
from ...evidence.syntax.cases import Definition, base_test_files, definitions
from ...evidence.syntax.grammar import Grammar
from ...evidence.syntax.shortcuts import Shortcuts, shortcuts_of
from ...evidence.syntax.style import style_of

_MAX_TEST_FILES = 300


@dataclass(frozen=True)
class ChangedFile:
    change: Change
    path: str
    shortcuts: Shortcuts

    @property
    def grammar(self) -> Grammar:
        return self.shortcuts.grammar

    def added_nodes(self, types: Collection[str]) -> Iterator[Node]:
        """Nodes of these types that hold an added line."""
        lines = self.change.added_lines[self.path]
        root = self.grammar.parse(self.path, self.change.new.text(self.path))
        waiting = [root] if root else []
        while waiting:
            node = waiting.pop()
            if lines.isdisjoint(trees.lines_of(node)):
                continue
            if node.type in types:
                yield node
            waiting += reversed(node.named_children)

    @cached_property
    def added_names(self) -> dict[str, list[Node]]:
        """Where the added lines use each name."""
        return grouped(self.added_nodes(("identifier", "constant")), trees.text_of)

    def was_there(self, node: Node) -> bool:
        """Whether one of the touched files had this code already, spacing and quotes aside."""
        return _squeezed(trees.text_of(node)) in _old_code(self.change)

    def is_test_code(self, node: Node) -> bool:
        style = style_of(self.path)
        return style is not None and style.is_inline_test_code(node)

    def base_tests_calling(self, name: str) -> list[Definition]:
        """Those in its language that call a function of this name."""
        base = self.change.base
        stem, suffix = posixpath.splitext(posixpath.basename(self.path))
        files = base_test_files(self.change, [self.path])
        if len(self.change.code_paths) > _MAX_TEST_FILES and name.isidentifier():
            files = _test_files_by_word(self.change, suffix).get(name, [])
        likeliest_first = sorted(files, key=lambda file: stem not in file)
        return [
            test
            for file in likeliest_first[:_MAX_TEST_FILES]
            if name in base.text(file)
            for test in definitions(base, file)
            if test.looks_like_a_test and name in test.called_names
        ]


def files_with_additions(change: Change, paths: Iterable[str]) -> Iterator[ChangedFile]:
    """Of these paths, those that gained lines and are in a language whose shortcuts we know."""
    for path in paths:
        shortcuts = shortcuts_of(path)
        if shortcuts and change.added_lines.get(path):
            yield ChangedFile(change, path, shortcuts)


@once_per_change
def _old_code(change: Change) -> str:
    return "\n".join(_squeezed(change.base.text(path)) for path in change.code_paths)


@once_per_change
def _test_files_by_word(change: Change, suffix: str) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for path in base_test_files(change, [f"file{suffix}"]):
        for word in set(re.findall(r"\w+", change.base.text(path))):
            files.setdefault(word, []).append(path)
    return files


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("'", '"')
