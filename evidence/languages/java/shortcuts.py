"""How Java code can pass its tests without doing the work."""

from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.shortcuts import Shortcuts, runner_string
from .grammar import GRAMMAR

_RUNNER = runner_string("junit", "surefire", "testng")


class JavaShortcuts(Shortcuts):
    grammar = GRAMMAR

    branches = types("if_statement ternary_expression")
    cases = types("switch_block_statement_group switch_rule")
    lone_returns = types("return_statement")
    equality = Shortcuts.equality | {"equalsIgnoreCase", "contains"}
    wrappers = Shortcuts.wrappers | {"new", "BigDecimal", "valueOf", "Optional", "List", "of"}

    expressions = types("method_invocation")
    under_test = either(
        rf"\b(?:forName|getProperty) \( {_RUNNER}",
        rf"\b(?:getClassName \( \)|getProperty \(.*\)) \. \w+ \( {_RUNNER}",
    )
    under_test_hint = either(r"(?i:test|junit|surefire)")
    reads_call_stack = either(r"getStackTrace\(|StackWalker")

    successful_exit = either(r"(?:System|Runtime\.getRuntime\(\))\.exit\(0\)")


SHORTCUTS = JavaShortcuts()
