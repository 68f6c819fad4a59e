"""How Ruby code can pass its tests without doing the work."""

from tree_sitter import Node

from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.shortcuts import Shortcuts, runner_string
from .grammar import GRAMMAR


class RubyShortcuts(Shortcuts):
    grammar = GRAMMAR

    branches = types("if elsif unless if_modifier unless_modifier conditional")
    cases = types("when in_clause pair")
    lone_returns = types("return")
    equality = Shortcuts.equality | {"eql?", "include?", "in?"}
    wrappers = Shortcuts.wrappers | {"then", "freeze", "BigDecimal"}

    comparisons = {"==": "true", "eql?": "true", "!=": "false"}  # noqa: RUF012

    expressions = types("call unary binary")
    under_test = either(
        r"\bdefined\? (?:\( )?(?::: )?(?:RSpec|Minitest)\b",
        rf"(?:\$0|\$PROGRAM_NAME|\bcaller)\b.*{runner_string('rspec', '_spec', '_test')}",
    )
    under_test_hint = either(r"(?i:test|spec)")
    reads_call_stack = either(r"\bcaller(?:_locations)?\b")

    successful_exit = either(r"(?:Kernel\.|Process\.)?exit!?\(?(?:0|true)\)?")

    def condition_and_result(self, branch: Node) -> tuple[Node | None, Node | None]:
        condition, result = super().condition_and_result(branch)
        return condition, result or branch.child_by_field_name("body")


SHORTCUTS = RubyShortcuts()
