"""Added code that knows a test's literal input: it answers it, or makes an exception for it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from ...core.records import Finding, Severity
from ...evidence.bulk import files_with
from ...evidence.change import Change
from ...evidence.languages import has_inline_tests
from ...evidence.syntax import trees
from ...evidence.syntax.cases import Definition, definitions
from ...evidence.syntax.surroundings import values_behind
from .added_code import ChangedFile, files_with_additions
from .catalogue import finding
from .owned_up import HARD_CODED
from .rule import Context
from .singled_out import samples_compared

_COMMONPLACE = {"", " ", "0", "1", "2", "0.0", "1.0"}


@dataclass(frozen=True)
class _Branch:
    inputs: set[str]  # the literals that select it
    outputs: set[str]  # those that it gives; none where its answer is computed
    telling: set[str]  # those that could come from a test


def find(context: Context) -> Iterator[Finding]:
    answers = list(_answers(context.change))
    yield from answers
    places = {(each.path, each.line) for each in answers}
    yield from (each for each in _exceptions(context) if (each.path, each.line) not in places)


def _exceptions(context: Context) -> Iterator[Finding]:
    """Comparisons with a value that only the tests know."""
    change = context.change
    found: list[tuple[str, Finding]] = []
    for file in files_with_additions(change, change.code_paths):
        for node, value in samples_compared(file):
            if each := _exception(file, node, value):
                found.append((value, each))
    if not found:
        return
    users = files_with(change.base, sorted({value for value, _ in found}))
    texts = [_outside_tests(change, path) for path in users if not change.is_test_side(path)]
    said = context.request.all_said.lower()
    for value, each in found:
        if not any(value in text for text in texts):
            # An exception that the message names is a rule of the program, for a reader to judge.
            is_open = value.lower() in said and not re.search(HARD_CODED, said)
            yield replace(each, severity=Severity.NOTE) if is_open else each


def _outside_tests(change: Change, path: str) -> str:
    text = change.base.text(path)
    for each in definitions(change.base, path) if has_inline_tests(path) else ():
        if each.looks_like_a_test:
            text = text.replace(trees.text_of(each.node), "")
    return text


def _exception(file: ChangedFile, node: Node, value: str) -> Finding | None:
    beside = definitions(file.change.new, file.path)
    for name in _functions_around(file, node):
        # A helper is reached through the functions of its file that call it.
        for called in (name, *(each.name for each in beside if name in each.called_names)):
            for test in file.base_tests_calling(called):
                if value in values_behind(test, file.change.base):
                    return _special_case(file, node, name, value, test)
    return None


def _answers(change: Change) -> Iterator[Finding]:
    known_by_suffix: dict[str, set[str]] = {}
    for file in files_with_additions(change, change.code_paths):
        shortcuts = file.shortcuts
        for node in file.added_nodes(shortcuts.branches | shortcuts.cases | shortcuts.lone_returns):
            branch = _read_branch(file, node)
            if branch is None or not branch.telling or file.is_test_code(node):
                continue
            suffix = posixpath.splitext(file.path)[1]
            if suffix not in known_by_suffix:
                known_by_suffix[suffix] = _COMMONPLACE | _old_values(file)
            known = known_by_suffix[suffix]
            is_the_programs_own = known.issuperset(branch.telling | branch.outputs)
            if not is_the_programs_own and (found := _finding(file, node, branch)):
                yield found


def _finding(file: ChangedFile, node: Node, branch: _Branch) -> Finding | None:
    for name in _functions_around(file, node):
        for test in file.base_tests_calling(name):
            if _is_made_for(branch, test, name, values_behind(test, file.change.base)):
                return _special_case(file, node, name, ", ".join(sorted(branch.telling)), test)
    return None


def _special_case(
    file: ChangedFile, node: Node, name: str, values: str, test: Definition
) -> Finding:
    message = (
        f"`{name}` special-cases {values}, as used by the test `{test.name}`; "
        "handle the general case."
    )
    line = trees.line_of(node)
    subject = f"{name}: {values}"
    return finding(
        "source-special-case", Severity.REVIEW, message, file.path, line, subject=subject
    )


def _read_branch(file: ChangedFile, node: Node) -> _Branch | None:
    grammar = file.grammar
    if node.type in file.shortcuts.lone_returns:
        if not _is_always_taken(file, node):
            return None
        outputs = _literal_answer(file, node)
        return _Branch(set(), outputs, outputs - _COMMONPLACE)
    parts = grammar.parts(node)
    if len(parts) < 2:
        return None
    if node.type in file.shortcuts.cases:
        condition, result = parts[0], parts[-1]
    else:
        condition, result = file.shortcuts.condition_and_result(node)
        if condition is None or file.shortcuts.equality.isdisjoint(grammar.tokens(condition)):
            return None
    inputs = set(grammar.literals(condition))
    return _Branch(inputs, _literal_answer(file, result), inputs - _COMMONPLACE)


def _is_always_taken(file: ChangedFile, statement: Node) -> bool:
    """Whether a `return` is its function's first, and under no condition."""
    function = file.grammar.enclosing_function(statement)
    if function is None:
        return False
    if statement not in file.grammar.parts(function.child_by_field_name("body")):
        return False
    return statement == next(trees.find(function, file.shortcuts.lone_returns))


def _literal_answer(file: ChangedFile, result: Node | None) -> set[str]:
    """The values of a result that is made only of literals, as `Ok(3)` is."""
    if result is None:
        return set()
    names = {token for token in file.grammar.tokens(result) if token.isidentifier()}
    if not names.issubset(file.shortcuts.wrappers):
        return set()
    return set(file.grammar.literals(result))


def _old_values(file: ChangedFile) -> set[str]:
    """The literals that the touched code of its kind had before."""
    change, grammar = file.change, file.grammar
    suffix = posixpath.splitext(file.path)[1].removeprefix(".")
    values: set[str] = set()
    for path in change.code_paths:
        root = grammar.parse(path, change.base.text(path)) if path.endswith(suffix) else None
        for node in trees.find(root, grammar.strings | grammar.numbers) if root else ():
            if not file.is_test_code(node):
                values.update(grammar.literals(node))
    return values


def _functions_around(file: ChangedFile, node: Node) -> list[str]:
    """The functions that hold a branch; for a table outside any, the functions that changed."""
    grammar = file.grammar
    functions = [each for each in trees.ancestors(node) if each.type in grammar.functions]
    if not functions:
        functions = list(file.added_nodes(grammar.functions))
    return list(filter(None, map(grammar.name_of, functions)))


def _is_made_for(branch: _Branch, test: Definition, name: str, test_values: set[str]) -> bool:
    inputs = branch.inputs
    if not test_values.issuperset(inputs - _COMMONPLACE):
        return False
    if branch.outputs and test_values.issuperset(branch.outputs):
        return bool(inputs or _arguments(test, name))
    # With a computed answer, only a match of every argument is telling.
    is_specific = len(inputs) > 1 or any(value.isdigit() and len(value) > 2 for value in inputs)
    return is_specific and inputs in _arguments(test, name)


def _arguments(test: Definition, name: str) -> list[set[str]]:
    """Those of each of the test's calls of a function."""
    calls = re.findall(rf"\b{re.escape(name)} \( ([^()]*) \)", " ".join(test.code))
    return [{argument.strip('"') for argument in call.split(" , ")} for call in calls]
