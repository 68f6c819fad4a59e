"""How a language's tests are written: how they are declared, skipped, made to assert and faked."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ..languages import language_to_read
from . import trees
from .grammar import Grammar, types
from .patterns import NOTHING, either

NUMBER = r"(\d[\d.]*(?:e-?\d+)?)"
NOT_NEGATED = r"(?<![nN]ot)(?<!not_)(?<!not \. )"
TRULY = r"(?:\( )?(?:True|true|1)(?: [,)].*)?$"  # the rest of an assertion of a constant


class Declared(NamedTuple):
    name: str
    body: Node
    is_titled: bool = False  # its name is free text, and not an identifier


class TestStyle:
    """The defaults are the words that test libraries share. A language's subclass adds its own.

    Patterns on assertions are for `Grammar.spelling`, and the others for text as it is written.
    """

    grammar: Grammar

    # Tests, and what they draw on.
    marks = types()  # what stands before a function and changes how it runs
    skip_mark = either(r"\b(?:skip|todo|ignore)\b")
    asserting_marks: tuple[str, ...] = ()  # with one of these, a test needs no assertion
    shared_files: tuple[str, ...] = ()  # loaded for all tests in their folder and below it
    file_readers: frozenset[str] = frozenset()
    file_writers: frozenset[str] = frozenset()

    # Assertions.
    assert_statements = types()
    asserting_call = either(
        r"(?i:(?:^|[._])(?:assert|expect|verify|require|should))",
        r"(?:^|\.)(?:fail|panic)$",
        r"(?:[eE]quals?|ok|throws|rejects)$",
    )
    matchers: tuple[str, ...] = ()  # calls that only describe an expected value
    commented_assertion = either(r"assert|expect")
    exact = either(rf"==|{NOT_NEGATED}[eE]qual|assert_eq|[rR]aises|[tT]hrow|[sS]napshot|Close")
    loose = either(r" \|\| |\bnot\b.*[eE]qual|(?:[nN]ot|Less|Greater)\w*Equal")
    expects_error = either(r"[rR]aises|[tT]hrow|rejects")
    tautology = either(
        rf"(?:assert|assertTrue|expect) {TRULY}",
        r".* (?:\|\| true|&& false)\b",
        r"[\w .!]+ \( (?P<argument>.+) , (?P=argument) \)$",
        r"assert\w*(?: !| \. ok)? \( (?P<operand>.+) ===? (?P=operand) \)$",
        r"expect \( (?P<subject>.+) \) \. \w+ \( (?P=subject) \)$",
    )
    # Each choice has the number as a group.
    margin = either(
        rf"\b(?:rel|abs|delta|[ar]tol|(?:rel|abs)_tol|epsilon) = {NUMBER}",
        rf"\b[aA]bs \(.*\) [<>]=? {NUMBER}",
        rf"(?:approx|closeTo) \(.* , {NUMBER} \)",
    )
    decimal_places = NOTHING  # what comes before the number of places
    never: tuple[str, ...] = ("false", "0", "(false)", "(0)")  # conditions
    assignments = types()  # of a variable that a test may go on to use
    handlers = types()
    catches_failures = NOTHING  # the start of such a handler

    # Forgery.
    forged_outcome = either(r"(?:assert\.\w+|\.assert[A-Z]\w+)\s*=[^=]")
    mocking = either(r"\.mock\(|\bstub\(")
    mocked_name = NOTHING  # its group is a function that is replaced, and not named by a string
    mocked_module = NOTHING  # its group is the last part of the module's name

    def declared_by(self, node: Node) -> Declared | None:
        """The function or test that this node declares, if any."""
        if node.type not in self.grammar.functions:
            return None
        name = self.grammar.name_of(node)
        body = node.child_by_field_name("body")
        return Declared(name, body) if name and body else None

    def is_test(self, name: str, marks: Sequence[Node]) -> bool:
        """Whether a runner would take a function for a test."""
        return name.startswith(("test", "Test"))

    def inner_marks(self, node: Node) -> list[Node]:
        """Marks that are a part of a function's node, and do not stand before it."""
        return []

    def is_inline_test_code(self, node: Node) -> bool:
        """Whether a node of a source file belongs to the tests that the file holds."""
        return False

    def group_title(self, node: Node) -> str | None:
        """The title that this node gives to the tests inside it."""
        return None

    def group_marks(self, node: Node) -> str:
        """The words by which this node may skip the tests inside it."""
        return self.grammar.callee(node) if node.type in self.grammar.calls else ""

    def full_title(self, node: Node, name: str) -> str:
        """The last part of a titled test's id, into which a runner may join its groups' titles."""
        return name

    def title_pattern(self, title: str) -> str:
        """What a title may look like once its runner has filled in the parameters."""
        return re.escape(title)

    def files_of_module(self, name: str) -> Iterator[str]:
        """The files that the start of a test's id may mean, where that is not a path."""
        return iter(())

    def asserted(self, assertion: Node) -> str:
        """What an assertion says must hold."""
        return self.grammar.spelling(assertion)

    def wants_an_error(self, asserted: str) -> bool:
        """Also where an error is a value, and not thrown."""
        is_denied = re.search(r"(?i)not(?:_to| \.)? ?(?:to)?_?(?:raise|throw|reject)", asserted)
        return bool(self.expects_error.search(asserted)) and not is_denied

    def needs_condition(self, assertion: Node) -> bool:
        """Whether it fails whenever it is reached, so that the `if` around it is a part of it."""
        return False

    def is_toothless(self, assertion: Node, asserted: str) -> bool:
        """Whether its form keeps it from failing the test, whatever it asserts."""
        return False

    def is_body(self, part: Node, statement: Node) -> bool:
        """Whether the statement's handlers, if it has any, see an error in this part."""
        return part == statement.child_by_field_name("body")

    def swallows_failures(self, statement: Node) -> bool:
        """Whether an assertion that fails in this statement's body goes unnoticed."""
        for child in statement.children:
            if child.type in self.handlers and self._swallows(trees.text_of(child)):
                return True
        return False

    def _swallows(self, handler: str) -> bool:
        body = handler.partition(":")[2] or handler
        fails_too = re.search(r"\b(?:raise|throw|fail|assert|expect|done)", body)
        return bool(self.catches_failures.match(handler)) and not fails_too


def style_of(path: str) -> TestStyle | None:
    language = language_to_read(path)
    return language.test_style() if language else None
