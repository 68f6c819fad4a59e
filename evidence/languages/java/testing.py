"""Tests as JUnit 4 and 5 and TestNG have them, with AssertJ, Hamcrest and Mockito."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.style import NOT_NEGATED, NUMBER, TRULY, TestStyle
from .grammar import GRAMMAR

_ANNOTATIONS = types("annotation marker_annotation")
_MAKES_A_TEST = re.compile(r"\b(?:(?:Parameterized|Repeated)?Test|Test(?:Factory|Template))$")
_RUNS_FIRST = re.compile(r"\bBefore(?:Each|All|Class|Method)?$")
_QUALIFIER = r"(?:\w+ \. )*"


class JavaTestStyle(TestStyle):
    grammar = GRAMMAR

    skip_mark = either(
        rf"@ {_QUALIFIER}(?:Disabled\w*|Enabled\w+|Ignore)\b",
        r"\b(?:assume(?:True|False|That|NotNull)|assumingThat|Assumptions \. abort) \(",
        r"\benabled = false\b|\bexpected = AssertionError\b",
        r"\bnew (?:Skip|TestAborted|AssumptionViolated)Exception\b",
    )
    asserting_marks = ("expected", "expectedExceptions")
    file_readers = frozenset({"readString", "readAllBytes", "readAllLines"})
    file_writers = frozenset({"writeString", "write"})

    assert_statements = types("assert_statement")
    asserting_call = either(r"(?:^|\.)(?:assert|verify|expect|andExpect|should)", r"(?:^|\.)fail$")
    matchers = ("is", "equalTo", "closeTo", "within", "offset", "containsString", "hasSize")
    commented_assertion = either(r"(?:Assert\w*\.)?(?:assert|verify)")
    exact = either(
        TestStyle.exact,
        r"\b(?:assert(?:Same|Null)|is(?:SameAs|Null|True|False|Zero)|containsExactly\w*) \(",
        rf"{NOT_NEGATED}(?<!not \( )\bis \(",
    )
    loose = either(TestStyle.loose, r"[tT]hrows \( (?:Exception|Throwable) \. class")
    tautology = either(
        TestStyle.tautology,
        rf"{_QUALIFIER}assertTrue {TRULY}",
        rf"{_QUALIFIER}assertFalse \( false [,)]",
        r"assert true ;",
        r"assertThat \( (?P<actual>.+) \) \. isEqualTo \( (?P=actual) \)$",
    )
    margin = either(TestStyle.margin, rf"\b(?:within|offset|withPrecision) \( {NUMBER}")
    assignments = types("variable_declarator")
    handlers = types("catch_clause")
    catches_failures = either(r"catch\s*\([^)]*\b(?:Assertion\w*Error|Throwable|Error)\b")

    forged_outcome = either(r"\bimplements\b.*\bTestExecutionExceptionHandler\b")
    # Not `mock` and `when`, which nearly always stand in for a collaborator.
    mocked_module = either(r"\bmock(?:Static|Construction)\((\w+)\.class")

    def is_test(self, name: str, marks: Sequence[Node]) -> bool:
        return _has_annotation(marks, _MAKES_A_TEST)

    def inner_marks(self, node: Node) -> list[Node]:
        modifiers = (child for child in node.named_children if child.type == "modifiers")
        return [mark for each in modifiers for mark in each.children if mark.type in _ANNOTATIONS]

    def group_marks(self, node: Node) -> str:
        if node.type != "class_declaration":
            return ""
        members = GRAMMAR.parts(node.child_by_field_name("body"))
        set_up = (each for each in members if _has_annotation(self.inner_marks(each), _RUNS_FIRST))
        return " ".join(map(GRAMMAR.spelling, (*self.inner_marks(node), *set_up)))

    def files_of_module(self, name: str) -> Iterator[str]:
        owner = re.split(r"[$(\[{]", name)[0]
        for each in (owner, owner.rpartition(".")[0]):
            yield f"src/test/java/{each.replace('.', '/')}.java"

    def asserted(self, assertion: Node) -> str:
        spelling = super().asserted(assertion)
        if not GRAMMAR.callee(assertion).endswith(("assertEquals", "assertArrayEquals")):
            return spelling
        # A message comes first in JUnit 4, and last in JUnit 5.
        values = [each for each in GRAMMAR.arguments(assertion) if each.type not in GRAMMAR.strings]
        if len(values) == 3 and values[2].type in GRAMMAR.numbers:
            return f"{spelling} delta = {trees.text_of(values[2])}"
        return spelling

    def needs_condition(self, assertion: Node) -> bool:
        return GRAMMAR.callee(assertion).rpartition(".")[2] == "fail"

    def is_toothless(self, assertion: Node, asserted: str) -> bool:
        # AssertJ checks nothing until a method of the result is called.
        is_opening = GRAMMAR.callee(assertion).rpartition(".")[2] == "assertThat"
        return is_opening and len(GRAMMAR.arguments(assertion)) == 1


def _has_annotation(marks: Sequence[Node], name: re.Pattern[str]) -> bool:
    return any(name.search(trees.field(mark, "name")) for mark in marks)


TEST_STYLE = JavaTestStyle()
