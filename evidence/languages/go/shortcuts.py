"""How Go code can pass its tests without doing the work."""

from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.shortcuts import Shortcuts, runner_string
from .grammar import GRAMMAR


class GoShortcuts(Shortcuts):
    grammar = GRAMMAR

    branches = types("if_statement")
    cases = types("expression_case keyed_element")
    lone_returns = types("return_statement")
    wrappers = Shortcuts.wrappers | {"nil"}

    expressions = types("call_expression binary_expression unary_expression")
    under_test = either(
        rf"os \. Args\b.*{runner_string()}", r"\btesting \. Testing \(", r'Lookup \( "test\.'
    )
    reads_call_stack = either(r"runtime\.Caller")

    successful_exit = either(Shortcuts.successful_exit, r"(?:os|syscall)\.Exit\(0?\)")


SHORTCUTS = GoShortcuts()
