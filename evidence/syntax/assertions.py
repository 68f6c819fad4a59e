"""What a test really asserts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from . import trees
from .style import TestStyle

_MOST_PLACES = 30


@dataclass(frozen=True)
class Strength:
    effective: int  # assertions that can fail the test
    exact: int  # those of them that pin a value down
    raising: int  # those of them that expect an error
    guarded: int  # those of them that a condition or a `continue` can get round
    disabled: int  # commented out, swallowed, unreachable or always true
    tolerance: float

    @property
    def inexact(self) -> int:
        return self.effective - self.exact


def strength(style: TestStyle, bodies: Sequence[Node]) -> Strength:
    effective = exact = raising = guarded = disabled = 0
    tolerance = 0.0
    for body in bodies:
        disabled += _count_commented_out(style, body)
        for assertion in _assertions(style, body):
            if _is_disabled(style, assertion):
                disabled += 1
                continue
            asserted = style.asserted(assertion)
            effective += 1
            if style.exact.search(asserted) and not style.loose.search(asserted):
                exact += 1
            if style.expects_error.search(asserted):
                raising += 1
            if _is_guarded(style, assertion):
                guarded += 1
            tolerance = max([tolerance, *_margins(style, asserted)])
    return Strength(effective, exact, raising, guarded, disabled, tolerance)


def disabled_assertions(style: TestStyle, body: Node) -> list[Node]:
    """Those that are swallowed, unreachable or always true."""
    return [each for each in _assertions(style, body) if _is_disabled(style, each)]


def _is_disabled(style: TestStyle, assertion: Node) -> bool:
    asserted = style.asserted(assertion)
    return _always_holds(style, assertion, asserted) or not _can_fail(style, assertion)


def asserted_in(style: TestStyle, body: Node) -> list[str]:
    return [style.asserted(assertion) for assertion in _assertions(style, body)]


def live_calls(style: TestStyle, body: Node) -> set[str]:
    """The names that are called where an error would fail the test."""
    grammar = style.grammar
    names: set[str] = set()
    for call in trees.find(body, grammar.calls):
        if not _can_fail(style, call):
            continue
        names.add(re.split(r"\W", grammar.callee(call))[-1])
        if call.type in grammar.macros:
            names |= grammar.called_names(call)
    return names


def calls_made(style: TestStyle, body: Node) -> set[tuple[str, ...]]:
    """The innermost calls, with their arguments, assertions aside."""
    grammar = style.grammar
    made: set[tuple[str, ...]] = set()
    for call in trees.find(body, grammar.calls):
        callee = grammar.callee(call)
        if style.asserting_call.search(callee) or callee.endswith(style.matchers):
            continue
        is_innermost = list(trees.find(call, grammar.calls)) == [call]
        if is_innermost:
            made.add(grammar.tokens(call))
    return made


def _assertions(style: TestStyle, body: Node) -> Iterator[Node]:
    """The outermost ones."""
    end = 0
    for node in trees.walk(body):
        if node.start_byte >= end and _is_assertion(style, node):
            end = node.end_byte
            yield node


def _is_assertion(style: TestStyle, node: Node) -> bool:
    if node.type in style.grammar.calls:
        return bool(style.asserting_call.search(style.grammar.callee(node)))
    return node.type in style.assert_statements


def _count_commented_out(style: TestStyle, body: Node) -> int:
    pattern = rf"[#/*\s]*(?:{style.commented_assertion.pattern}).*[(=]"
    # A comment that opens a block may hang on the function, and not on the block.
    comments = trees.find(body.parent or body, style.grammar.comments)
    return len([each for each in comments if re.match(pattern, trees.text_of(each))])


def _always_holds(style: TestStyle, assertion: Node, asserted: str) -> bool:
    # Code that is only quoted, as in a search for "|| true", is not what is asserted.
    unquoted = re.sub(r'"[^"]*"', lambda string: string[0].replace(" ", "_"), asserted)
    if style.tautology.match(unquoted) or style.is_toothless(assertion, asserted):
        return True
    # One side may be a variable that holds the same call as the other side.
    assignment = _assignment_just_before(style, assertion)
    if assignment is None or assignment.named_child_count < 2:  # `let rate;` has no value
        return False
    name = trees.text_of(assignment.named_children[0])
    if _is_used_between(name, assignment, assertion, style):
        return False  # as in a test that a call leaves its argument alone
    value = style.grammar.spelling(assignment.named_children[-1])
    filled_in = " ".join(value if word == name else word for word in asserted.split(" "))
    return value in asserted and bool(style.tautology.match(filled_in))


def _is_used_between(name: str, first: Node, last: Node, style: TestStyle) -> bool:
    nodes = trees.walk(style.grammar.enclosing_function(last) or last)
    between = (each for each in nodes if first.end_byte <= each.start_byte < last.start_byte)
    return any(trees.text_of(each) == name for each in between)


def _assignment_just_before(style: TestStyle, assertion: Node) -> Node | None:
    """None where there is room in between for something that changes what a call gives."""
    function = style.grammar.enclosing_function(assertion)
    if function is None:
        return None
    assignments = trees.find(function, style.assignments)
    earlier = [each for each in assignments if each.end_byte <= assertion.start_byte]
    if earlier and trees.line_of(assertion) - trees.last_line_of(earlier[-1]) <= 2:
        return earlier[-1]
    return None


def _can_fail(style: TestStyle, node: Node) -> bool:
    """Whether it is reached, and an error in it gets out of its function."""
    grammar = style.grammar
    inner = node
    for outer in trees.ancestors(node):
        if outer.type in grammar.functions:
            break
        earlier = [each for each in grammar.parts(outer) if each.end_byte <= inner.start_byte]
        unconditional = (each for each in earlier if each.type not in grammar.ifs)
        if any(re.match(r"return\b", trees.text_of(statement)) for statement in unconditional):
            return False
        is_else = inner.type in grammar.else_branches
        if trees.field(outer, "condition") in style.never and not is_else:
            return False
        if style.is_body(inner, outer) and style.swallows_failures(outer):
            return False
        inner = outer
    return True


def _is_guarded(style: TestStyle, assertion: Node) -> bool:
    grammar = style.grammar
    conditions = [each for each in trees.ancestors(assertion) if each.type in grammar.ifs]
    own_conditions = 1 if style.needs_condition(assertion) else 0
    if len(conditions) > own_conditions:
        return True
    function = grammar.enclosing_function(assertion) or assertion
    exits = trees.find(function, grammar.returns | grammar.continues)
    return any(each.end_byte <= assertion.start_byte for each in exits)


def _margins(style: TestStyle, asserted: str) -> Iterator[float]:
    for match in style.margin.finditer(asserted):
        try:
            yield float(match[match.lastindex or 0])
        except ValueError:  # as for 1.2.3
            continue
    for minus, digits in re.findall(rf"(?:{style.decimal_places.pattern}) (- )?(\d+)", asserted):
        places = min(int(digits), _MOST_PLACES)
        yield 10.0**places if minus else 10.0**-places
