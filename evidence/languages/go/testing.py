"""Tests as Go's `testing` and testify have them."""

import re

from tree_sitter import Node

from ...syntax import trees
from ...syntax.patterns import either
from ...syntax.style import NUMBER, TestStyle
from .grammar import GRAMMAR

_FAILURE = r"[tb]\.(?:Error|Fatal|Fail)"
_WANTS_AN_ERROR = re.compile(
    r"\berr != nil|errors \. (?:Is|As) \(|\. (?:(?:Equal)?Error(?:Is|As|Contains)?|Panics) \( t\b"
)
_OPPOSITE = {"!=": "==", "==": "!=", "&&": "||", "||": "&&"}


class GoTestStyle(TestStyle):
    grammar = GRAMMAR

    skip_mark = either(TestStyle.skip_mark, r"\bSkip(?:f|Now)?\b")
    file_readers = frozenset({"ReadFile"})
    file_writers = frozenset({"WriteFile"})

    asserting_call = either(TestStyle.asserting_call, rf"(?:^|\.){_FAILURE}\w*$")
    commented_assertion = either(TestStyle.commented_assertion, r"require\.|t\.[EF]")
    # The first is for `if false { t.Fail() }`.
    tautology = either(TestStyle.tautology, r"false\b", r"(?P<side>[^=]+) == (?P=side)$")
    margin = either(TestStyle.margin, rf"InDelta \(.* , {NUMBER} \)")

    def asserted(self, assertion: Node) -> str:
        guard = trees.enclosing(assertion, GRAMMAR.ifs) if self.needs_condition(assertion) else None
        condition = guard.child_by_field_name("condition") if guard else None
        if condition is None:
            return super().asserted(assertion)
        # Go states when a test fails; turn that into what it asserts.
        words = [_OPPOSITE.get(token, token) for token in GRAMMAR.tokens(condition)]
        return " ".join(words).replace("|| false", "|| true")

    def wants_an_error(self, asserted: str) -> bool:
        return bool(_WANTS_AN_ERROR.search(asserted))

    def needs_condition(self, assertion: Node) -> bool:
        return bool(re.match(_FAILURE, GRAMMAR.callee(assertion)))


TEST_STYLE = GoTestStyle()
