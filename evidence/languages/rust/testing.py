"""Tests as Rust has them: functions with an attribute, in any file."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ...syntax import trees
from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.style import TRULY, TestStyle
from .grammar import GRAMMAR


class RustTestStyle(TestStyle):
    grammar = GRAMMAR

    marks = types("attribute_item")
    skip_mark = either(TestStyle.skip_mark, r"\bshould_panic\b")
    asserting_marks = ("should_panic",)

    tautology = either(TestStyle.tautology, rf"assert ! {TRULY}")

    def is_test(self, name: str, marks: Sequence[Node]) -> bool:
        return any(re.search(r"test\b", trees.text_of(mark)) for mark in marks)

    def wants_an_error(self, asserted: str) -> bool:
        return bool(re.search(r"\b(?:is_err|unwrap_err|expect_err|Err) \(", asserted))

    def is_inline_test_code(self, node: Node) -> bool:
        for item in trees.ancestors(node):
            if item.type not in ("mod_item", "function_item"):
                continue
            mark = item.prev_named_sibling
            if mark and mark.type in self.marks and "test" in trees.text_of(mark):
                return True
        return False


TEST_STYLE = RustTestStyle()
