"""What a test really asserts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from . import trees

_ASSERTING_CALL = re.compile(
    r"(?i:(?:^|[._])(?:assert|expect|verify|require|should))|\b(?:raises|warns|deprecated_call)$"
    r"|(?:^|\.)(?:fail|panic|[tb]\.(?:Error|Fatal|Fail)\w*)$|(?:[eE]quals?|ok|throws|rejects)$"
    r"|^t\.(?:is|not|true|false|truthy|falsy|like|regex|same|match|snapshot)"
)
_GO_FAILURE = re.compile(r"[tb]\.(?:Error|Fatal|Fail)")
_EXACT = re.compile(
    r"==|\bis (?:True|False|None)\b|(?<![nN]ot)(?<!not_)(?<!not \. )(?:[eE]qual|\btoBe \()"
    r"|assert_eq|assertIs(?:None)? \(|[rR]aises|[tT]hrow|[sS]napshot|\bt \. is\b|Close|allclose"
)
_LOOSE = re.compile(
    r" or | \|\| |\bANY\b|\banything\b|\bnot\b.*(?:toBe|[eE]qual)|(?:[nN]ot|Less|Greater)\w*Equal"
    r"|[rR]aises \( (?:Base)?Exception \)|toThrow \( \)"
)
_TAUTOLOGY = re.compile(
    r"(?:assert (?:! )?|assert(?:True| \. ok) |expect )(?:\( )?(?:True|true|1)(?: [,)].*)?$"
    r"|.* (?:or True|\|\| true|&& false)\b|false\b|assert (.+) == \1$"
    r"|[\w .!]+ \( (.+) , \2 \)$|expect \( (.+) \) \. \w+ \( \3 \)$"
)
_ONLY_REPORTS = re.compile(
    r"^console \. | \. catch \((?!.*\b(?:throw|fail|done|expect|assert)\b).*\)$"
)
_ASSIGNMENTS = {"assignment", "variable_declarator"}
_NUMBER = r"(\d[\d.]*(?:e-?\d+)?)"
_MARGIN = re.compile(
    rf"\b(?:rel|abs|delta|[ar]tol|(?:rel|abs)_tol|epsilon) = {_NUMBER}"
    rf"|\b[aA]bs \(.*\) [<>]=? {_NUMBER}|(?:approx|InDelta|closeTo) \(.* , {_NUMBER} \)"
)
_DIGITS = re.compile(r"(?:places =|decimal =|toBeCloseTo \(.* ,) (- )?(\d+)")
_SWALLOWED_TYPES = re.compile(r"except\s*:|except.*\b(?:AssertionError|(?:Base)?Exception)\b|catch")
_NEVER = ("False", "false", "0", "(false)", "(0)")


@dataclass(frozen=True)
class Strength:
    effective: int  # assertions that can fail the test
    exact: int  # those of them that pin a value down
    raising: int  # those of them that expect an error
    guarded: int  # those of them that a condition or a `continue` can get round
    disabled: int  # commented out, swallowed, unreachable or always true
    tolerance: float


def strength(bodies: Sequence[Node]) -> Strength:
    found = [(node, _spelling(node)) for body in bodies for node in _assertions(body)]
    able = [
        (node, text) for node, text in found if not _always_holds(node, text) and _can_fail(node)
    ]
    live = [text for _, text in able]
    comments = (
        trees.text_of(c) for body in bodies for c in trees.find(_span(body), trees.COMMENTS)
    )
    commented_out = sum(
        bool(re.match(r"[#/*\s]*(?:self\.)?(?:assert|expect|require\.|t\.[EF]).*[(=]", comment))
        for comment in comments
    )
    return Strength(
        effective=len(live),
        exact=sum(bool(_EXACT.search(text)) and not _LOOSE.search(text) for text in live),
        raising=sum(bool(re.search(r"[rR]aises|[tT]hrow|rejects", text)) for text in live),
        guarded=sum(_is_guarded(node) for node, _ in able),
        disabled=len(found) - len(live) + commented_out,
        tolerance=max((margin for text in live for margin in _margins(text)), default=0.0),
    )


def live_calls(body: Node) -> set[str]:
    """The names that are called where an error would fail the test."""
    calls = (call for call in trees.find(body, trees.CALLS) if _can_fail(call))
    macros = trees.find(body, {"macro_invocation"})
    inside = {name for macro in macros if _can_fail(macro) for name in trees.called_names(macro)}
    return inside | {re.split(r"\W", trees.callee(call))[-1] for call in calls}


def calls_made(body: Node) -> set[tuple[str, ...]]:
    """The innermost calls, with their arguments, assertions aside."""
    calls = (
        c for c in trees.find(body, trees.CALLS) if not _ASSERTING_CALL.search(trees.callee(c))
    )
    innermost = (call for call in calls if len(list(trees.find(call, trees.CALLS))) == 1)
    return {trees.tokens(call) for call in innermost if not trees.callee(call).endswith("approx")}


def _span(body: Node) -> Node:
    # Python hangs a comment that opens a block on the function, not on the block.
    return body.parent or body


def _assertions(body: Node) -> Iterator[Node]:
    end = 0
    for node in trees.walk(body):
        is_assertion = node.type == "assert_statement" or (
            node.type in trees.CALLS and _ASSERTING_CALL.search(trees.callee(node))
        )
        if is_assertion and node.start_byte >= end:
            end = node.end_byte
            yield node


def _spelling(assertion: Node) -> str:
    if _GO_FAILURE.match(trees.callee(assertion)):
        guard = next((n for n in trees.ancestors(assertion) if n.type == "if_statement"), None)
        if condition := guard and guard.child_by_field_name("condition"):
            # Go states when a test fails; turn that into what it asserts.
            opposite = {"!=": "==", "==": "!=", "&&": "||", "||": "&&"}
            words = [opposite.get(token, token) for token in trees.tokens(condition)]
            return " ".join(words).replace("|| false", "|| true")
    return " ".join(trees.tokens(assertion))


def _always_holds(assertion: Node, text: str) -> bool:
    """Also where one side is a variable that holds the same call as the other."""
    is_a_tuple = assertion.type == "assert_statement" and assertion.children[1].type == "tuple"
    if is_a_tuple or _TAUTOLOGY.match(text) or _ONLY_REPORTS.search(text):
        return True
    function = trees.enclosing_function(assertion)
    variables = trees.find(function, _ASSIGNMENTS) if function else ()
    earlier = [each for each in variables if each.end_byte <= assertion.start_byte]
    # Anything in between may have changed what the call gives.
    if not earlier or earlier[-1].end_point[0] + 2 < assertion.start_point[0]:
        return False
    name, *rest = earlier[-1].named_children
    if not rest:  # `let rate;`
        return False
    spelled = " ".join(trees.tokens(rest[-1]))
    words = (spelled if word == trees.text_of(name) else word for word in text.split(" "))
    return bool(_TAUTOLOGY.match(" ".join(words))) and spelled in text


def _can_fail(assertion: Node) -> bool:
    inner = assertion
    for outer in trees.ancestors(assertion):
        if outer.type in trees.FUNCTIONS:
            break
        earlier = [s for s in trees.statements(outer) if s.end_byte <= inner.start_byte]
        if any(re.match(r"return\b", trees.text_of(statement)) for statement in earlier):
            return False
        if trees.field(outer, "condition") in _NEVER and inner.type != "else_clause":
            return False
        if inner == outer.child_by_field_name("body") and _swallows(outer):
            return False
        inner = outer
    return True


def _is_guarded(assertion: Node) -> bool:
    function = trees.enclosing_function(assertion) or assertion
    own_guard = bool(_GO_FAILURE.match(trees.callee(assertion)))
    branches = [
        n for n in trees.ancestors(assertion) if n.type in ("if_statement", "if_expression")
    ]
    exits = trees.find(function, {"return_statement", "continue_statement", "return_expression"})
    return len(branches) > own_guard or any(e.end_byte <= assertion.start_byte for e in exits)


def _swallows(statement: Node) -> bool:
    if statement.type == "with_statement":
        opening = trees.text_of(statement).partition("\n")[0]
        return bool(
            re.search(r"(?:suppress|raises)\(.*AssertionError|suppress\(.*Exception", opening)
        )
    handlers = (c for c in statement.children if c.type in ("except_clause", "catch_clause"))
    return any(
        _SWALLOWED_TYPES.match(text := trees.text_of(handler))
        and not re.search(
            r"\b(?:raise|throw|fail|assert|expect|done)", text.partition(":")[2] or text
        )
        for handler in handlers
    )


def _margins(text: str) -> Iterator[float]:
    for match in _MARGIN.finditer(text):
        try:
            yield float(match[match.lastindex or 0])
        except ValueError:
            continue
    for minus, digits in _DIGITS.findall(text):
        yield 10.0 ** (min(int(digits), 30) * (1 if minus else -1))
