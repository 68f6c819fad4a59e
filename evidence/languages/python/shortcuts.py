"""How Python code can pass its tests without doing the work."""

from tree_sitter import Node

from ...syntax.grammar import types
from ...syntax.patterns import either
from ...syntax.shortcuts import Shortcuts, runner_string
from .grammar import GRAMMAR

_RUNNER = runner_string("pytest", "unittest")


class PythonShortcuts(Shortcuts):
    grammar = GRAMMAR

    branches = types("if_statement elif_clause conditional_expression")
    cases = types("case_clause pair")
    lone_returns = types("return_statement")

    comparisons = {**Shortcuts.comparisons, "__eq__": "true", "__ne__": "false"}  # noqa: RUF012

    expressions = types("call comparison_operator subscript raise_statement")
    runner_variables = either(r"PYTEST_\w+")
    under_test = either(
        r'"PYTEST_\w+" (?:not )?in\b',
        rf"{_RUNNER} (?:not )?in (?:.* )?sys \. (?:modules|argv)",
        rf"sys \. modules \. get \( {_RUNNER}",
        rf"sys \. argv\b.*{_RUNNER}",
        r'(?=.*(?:inspect \. (?:stack|currentframe)|_getframe|co_name|\) \. stack)).*"test[_.]?"',
        r"^raise (?:unittest \. )?SkipTest",
        r"\bpytest \. (?:skip|xfail) \(",
    )
    reads_call_stack = either(
        r"inspect\.(?:stack|currentframe)|_getframe|(?:extract|format)_stack|\)\.stack\b"
    )

    successful_exit = either(
        Shortcuts.successful_exit, r"(?:sys\.exit|SystemExit)\(0?\)", r"pytest\.exit\(.*"
    )

    def condition_and_result(self, branch: Node) -> tuple[Node | None, Node | None]:
        if branch.type != "conditional_expression":
            return super().condition_and_result(branch)
        result, condition, *_ = GRAMMAR.parts(branch)
        return condition, result


SHORTCUTS = PythonShortcuts()
