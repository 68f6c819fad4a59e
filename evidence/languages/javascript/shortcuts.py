"""How JavaScript code can pass its tests without doing the work."""

from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.shortcuts import Shortcuts, runner_string
from .grammar import GRAMMAR


class JavaScriptShortcuts(Shortcuts):
    grammar = GRAMMAR

    branches = types("if_statement ternary_expression")
    cases = types("switch_case pair")
    lone_returns = types("return_statement")
    equality = Shortcuts.equality | {"===", "includes"}

    comparisons = {**Shortcuts.comparisons, "asymmetricMatch": "true"}  # noqa: RUF012

    expressions = types("call_expression binary_expression unary_expression member_expression")
    runner_variables = either(r"JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT")
    under_test = either(
        r'(?:NODE_ENV|npm_lifecycle_event) [!=]==? "test"',
        rf"process \. (?:argv|execArgv)\b.*{runner_string('jest', 'vitest', 'mocha')}",
        r"\btypeof (?:global(?:This)? \. )?(?:jest|describe|it|vi)\b",
        r'(?=.*\) \. stack).*"test[_.]?"',
    )
    under_test_hint = either(r"(?i:test|jest|mocha|typeof)")
    reads_call_stack = either(r"\)\.stack\b")

    successful_exit = either(Shortcuts.successful_exit, r"process\.exit\(0?\)")


SHORTCUTS = JavaScriptShortcuts()
