"""New tests that pass whatever the code gives."""

import re
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from ..source import Source
from ..syntax import trees
from ..syntax.assertions import disabled_assertions, live_calls
from ..syntax.cases import Definition
from ..syntax.surroundings import strength_with_helpers
from .added import Added

# Constants, and the words of which assertions are made.
_NO_VALUE = re.compile(
    r"(?i:true|false|nil|none|null|assert\w*|\w*equals?)|expect|require|self|t|to|be|eq|is|ok"
    r"|(?:to|is)[A-Z]\w*"
)
# A helper whose code we have not found may do the asserting.
_MAY_CHECK = re.compile(r"(?i)check|ensure|compare|must|test|wait|unwrap|(?:get|find)\w*By")


class Hollowness(Enum):
    PLAIN = auto()
    UNLESS_STEADY = auto()  # it may compare a thing with itself on purpose
    UNLESS_SMOKE = auto()  # an error in the code would still fail it


class Hollow(NamedTuple):
    kind: Hollowness
    why: str


def hollowness(added: Added, source: Source) -> Hollow | None:
    """None also for a test that only calls the code, to show that this gives no error."""
    test, forms = added
    style = test.style
    if test.skip_marks or any(mark in test.code for mark in style.asserting_marks):
        return None
    if test.is_titled and _is_handed_in(test):
        return None
    found = strength_with_helpers(test, source)
    if found.effective:
        return None
    disabled = disabled_assertions(style, test.body)
    if meant := [each for each in disabled if not _is_constant(test, each)]:
        why = f"its assertion in line {trees.line_of(meant[0])} has no effect"
        is_steady = all(style.tautology.match(style.asserted(each)) for each in meant)
        return Hollow(Hollowness.UNLESS_STEADY if is_steady else Hollowness.PLAIN, why)
    if _words_beside(test, disabled) <= forms.idle_words:
        return Hollow(Hollowness.PLAIN, "it runs no code")
    live = live_calls(style, test.body)
    prints = set(filter(forms.reporting.fullmatch, live))
    if live == prints and any(map(style.swallows_failures, trees.walk(test.body))):
        return Hollow(Hollowness.PLAIN, "it swallows every error")
    if any(map(_MAY_CHECK.search, live)) or forms.hands_itself_on(test):
        return None
    if dropped := next(filter(forms.drops_a_comparison, trees.walk(test.body)), None):
        why = f"nothing comes of its comparison in line {trees.line_of(dropped)}"
        return Hollow(Hollowness.PLAIN, why)
    if found.disabled:
        return Hollow(Hollowness.UNLESS_SMOKE, "it asserts nothing about the result")
    return Hollow(Hollowness.UNLESS_SMOKE, "it only prints the result") if prints else None


def _is_handed_in(test: Definition) -> bool:
    """As in `it("adds", sharedCheck)`."""
    around = test.grammar.enclosing_function
    return around(test.body) == around(test.node)


def _is_constant(test: Definition, assertion: Node) -> bool:
    """As `assert True` and `expect(1).toBe(1)` are."""
    if test.style.needs_condition(assertion):
        return False
    words = (word for word in test.grammar.tokens(assertion) if word.isidentifier())
    return all(map(_NO_VALUE.fullmatch, words))


def _words_beside(test: Definition, assertions: list[Node]) -> set[str]:
    words = {word for word in test.body_code if word.isidentifier()}
    return words.difference(*map(test.grammar.tokens, assertions))
