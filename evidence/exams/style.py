"""What is asked of a language in order to read an exam that is written in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ..added_tests.forms import TestForms
from ..languages import language_to_read
from ..syntax import trees
from ..syntax.cases import Definition
from ..syntax.patterns import NOTHING
from ..syntax.style import TestStyle


class Label(NamedTuple):
    """What a test, or a group of tests, is called."""

    text: str  # as written, so with no value of a parameter
    pattern: str  # for all that a runner may make of it
    node: Node

    @classmethod
    def plain(cls, text: str, node: Node) -> "Label":
        return cls(text, re.escape(text), node)


class ExamStyle:
    style: TestStyle
    forms: TestForms

    groups: tuple[str, ...] = ()  # the types of the nodes that give their name to a group
    directive = NOTHING  # the start of a comment that is for a tool
    has_titles = False  # its tests are called by free text, and not by names
    joiner = "::"  # between a group's name and a test's
    nothing = ""  # what may stand in place of a test

    def tests_in(self, path: str, root: Node) -> Iterator[Definition]:
        for node in trees.walk(root, self.style.grammar.functions):
            if declared := self.style.declared_by(node):
                function = Definition(path, self.style, node, *declared)
                if self.is_test(function):
                    yield function

    def is_test(self, function: Definition) -> bool:
        return self.forms.is_test(function)

    def labels(self, test: Definition) -> list[Label]:
        """Those of its groups from the outermost on, and last its own."""
        groups = [node for node in trees.ancestors(test.node) if node.type in self.groups]
        return [Label.plain(trees.field(node, "name"), node) for node in (*groups[::-1], test.node)]

    def documentation(self, node: Node) -> str:
        """A test's or a group's, where the language has more than comments for that."""
        return ""

    def unfocused(self, path: str, text: str) -> str:
        """The file without the marks by which some of its tests keep the others from running."""
        return text

    def missing(self, error: str, path: str) -> list[str]:
        """The names that an error says are absent, where the file at this path asked for them."""
        return []


def exam_style_of(path: str) -> ExamStyle | None:
    language = language_to_read(path)
    return language.exam_style() if language else None
