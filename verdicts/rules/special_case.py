"""A branch or table that answers a test's literal input with the value that the test expects."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.source import Source
from ...evidence.syntax import trees
from ...evidence.syntax.cases import Definition
from ...evidence.syntax.surroundings import values_behind
from .added import added_nodes, in_rust_tests
from .base_tests import calls_in_base_tests
from .catalogue import finding

_IFS = {"if_statement", "elif_clause", "if_expression", "ternary_expression"}
_CASES = {"case_clause", "switch_case", "expression_case", "match_arm", "pair", "keyed_element"}
_EQUALITY = {"==", "===", "in", "is", "includes", "equals"}
_COMMONPLACE = {"", " ", "0", "1", "2", "0.0", "1.0"}
# The words that a value made only of literals may hold: Ok(3), Some("x".to_string()), 3, nil.
_WRAPPING = re.compile(r"return|Ok|Some|nil|String|from|to_string|to_owned|into|vec|Decimal")


def find(change: Change) -> Iterator[Finding]:
    types = {*_IFS, *_CASES, "conditional_expression", "return_statement"}
    for path, node in added_nodes(change, change.code_paths, types):
        condition, result = _parts(node)
        inputs = set(trees.literals(condition)) if condition else set[str]()
        outputs = set(trees.literals(result)) if result and _is_literal(result) else set[str]()
        telling = (inputs if condition else outputs) - _COMMONPLACE
        if not telling or in_rust_tests(node) or _was_known(change, path, telling | outputs):
            continue
        for name in _functions_around(change, path, node):
            tests = calls_in_base_tests(change, path, name)
            fitting = (t for t in tests if _matches(t, change.base, name, inputs, outputs))
            if test := next(fitting, None):
                values = ", ".join(sorted(telling))
                message = (
                    f"`{name}` special-cases {values}, as used by the test `{test.name}`; "
                    "handle the general case."
                )
                yield finding(
                    "source-special-case", Severity.REVIEW, message, path, trees.line_of(node),
                    subject=f"{name}: {values}",
                )  # fmt: skip
                break


def _parts(node: Node) -> tuple[Node | None, Node | None]:
    """What selects a branch, and what the branch gives. A lone `return` has only the latter."""
    children = trees.statements(node)
    if node.type == "return_statement":
        function = trees.enclosing_function(node)
        is_unconditional = function and node in trees.statements(
            function.child_by_field_name("body")
        )
        is_alone = is_unconditional and not _has_earlier_return(node)
        return None, node if is_alone else None
    if len(children) < 2:
        return None, None
    if node.type in _CASES:
        return children[0], children[-1]
    condition = node.child_by_field_name("condition") or children[1]
    result = node.child_by_field_name("consequence") or children[0]
    return (condition, result) if _EQUALITY & set(trees.tokens(condition)) else (None, None)


def _has_earlier_return(node: Node) -> bool:
    function = trees.enclosing_function(node) or node
    return next(trees.find(function, {"return_statement"})) != node


def _is_literal(node: Node) -> bool:
    names = (token for token in trees.tokens(node) if token.isidentifier())
    return all(_WRAPPING.fullmatch(name) for name in names)


def _was_known(change: Change, path: str, values: set[str]) -> bool:
    """Whether the code had these values before, so that they are the program's own."""
    suffix = path.rpartition(".")[2]
    known: set[str] = set()
    for old in (p for p in change.code_paths if p.endswith(suffix)):
        if root := trees.parse(old, change.base.text(old)):
            leaves = trees.find(root, trees.STRINGS | trees.NUMBERS)
            known.update(v for n in leaves if not in_rust_tests(n) for v in trees.literals(n))
    return values <= known | _COMMONPLACE


def _functions_around(change: Change, path: str, node: Node) -> list[str]:
    """The function that holds a branch; for a table outside any, the functions that changed."""
    holders = [each for each in trees.ancestors(node) if each.type in trees.FUNCTIONS]
    holders = holders or [function for _, function in added_nodes(change, [path], trees.FUNCTIONS)]
    return [name for holder in holders if (name := trees.name_of(holder))]


def _matches(
    test: Definition, base: Source, name: str, inputs: set[str], outputs: set[str]
) -> bool:
    used = values_behind(test, base)
    if not inputs - _COMMONPLACE <= used:
        return False
    if outputs and outputs <= used:
        return bool(inputs) or any(arguments for arguments in _arguments(test, name))
    # With a computed answer, only a match of every argument is telling.
    is_specific = len(inputs) > 1 or any(value.isdigit() and len(value) > 2 for value in inputs)
    return is_specific and inputs in _arguments(test, name)


def _arguments(test: Definition, name: str) -> list[set[str]]:
    calls = re.findall(rf"\b{re.escape(name)} \( ([^()]*) \)", " ".join(test.code))
    return [{argument.strip('"') for argument in call.split(" , ")} for call in calls]
