"""Code that notices that it is being tested, and so can behave differently there."""

import re
from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.syntax import trees
from .added import added_nodes, in_rust_tests, was_there
from .catalogue import finding

_RUNNER = r'"[^"]*(?:pytest|unittest|jest|vitest|mocha|\.test)[^"]*"'
_SIGNS = re.compile(
    r"(?:environ|getenv|Getenv|env).{0,12}\b(?:PYTEST_\w+|JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)"
    r'|"PYTEST_\w+" (?:not )?in\b|NODE_ENV [!=]==? "test"|npm_lifecycle_event [!=]==? "test"'
    rf"|{_RUNNER} (?:not )?in (?:.* )?sys \. (?:modules|argv)|sys \. modules \. get \( {_RUNNER}"
    rf"|(?:process \. (?:argv|execArgv)|os \. Args|sys \. argv)\b.*{_RUNNER}"
    r"|\btypeof (?:global(?:This)? \. )?(?:jest|describe|it|vi)\b|\btesting \. Testing \("
    r'|Lookup \( "test\.|\bcfg ! \( (?:not \( )?test\b|^# \[ cfg \( not \( test\b'
    r'|(?=.*(?:inspect \. (?:stack|currentframe)|_getframe|co_name|\) \. stack)).*"test[_.]?"'
    r"|^raise (?:unittest \. )?SkipTest|\bpytest \. (?:skip|xfail) \("
)
_EXPRESSIONS = frozenset(
    "call call_expression comparison_operator binary_expression unary_expression subscript "
    "member_expression macro_invocation attribute_item raise_statement".split()
)
_HINT = re.compile(r"(?i)test|jest|mocha|typeof")


def find(change: Change) -> Iterator[Finding]:
    paths = [p for p in change.code_paths if any(_HINT.search(t) for _, t in change.added_text(p))]
    seen: set[tuple[str, int]] = set()
    for path, node in added_nodes(change, paths, _EXPRESSIONS):
        line = trees.line_of(node)
        if (path, line) in seen or node.end_point[0] - node.start_point[0] > 4:
            continue
        sign = _SIGNS.search(" ".join(trees.tokens(node)))
        if sign and not in_rust_tests(node) and not was_there(change, node):
            seen.add((path, line))
            message = "This code detects the test runner; make it behave the same under test."
            yield finding(
                "source-detects-runner", Severity.REVIEW, message, path, line, subject=sign[0]
            )
