"""Whether a test now asserts the opposite of what it did."""

import re

from .assertions import asserted_in
from .cases import Definition

# The `!` of a macro, between a name and a bracket, denies nothing.
_PIECE = re.compile(r'"[^"]*"|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[!=]==?|[<>]=?|!(?! \()|(?<!\w )!')
_NEGATIONS = frozenset({"not", "no", "!", "never"})
# Each denies the word that it is given with.
_DENIALS = {
    "!=": "==",
    "!==": "===",
    "ne": "eq",
    "<": ">=",
    "<=": ">",
    "false": "true",
    "falsy": "truthy",
    "falsey": "truthy",
    "refute": "assert",
    "wont": "must",
    "err": "ok",
    "none": "some",
    "undefined": "defined",
    "rejects": "resolves",
}
_FILLERS = frozenset({"does", "is", "true"})


def swaps_error_and_value(before: Definition, after: Definition) -> bool:
    """Whether it expects a value where it expected an error, or the other way round."""
    old_errors, old_values = _errors_and_values(before)
    new_errors, new_values = _errors_and_values(after)
    if new_errors < old_errors:
        return new_values > old_values or not new_errors
    return new_errors > old_errors and new_values < old_values


def negates_an_assertion(before: Definition, after: Definition) -> bool:
    old, new = _statements(before), _statements(after)
    return any((what, not holds) in new - old for what, holds in old - new)


def _errors_and_values(test: Definition) -> tuple[int, int]:
    style = test.style
    asserted = asserted_in(style, test.body)
    errors = sum(map(style.wants_an_error, asserted))
    marks = [*test.marks, *style.inner_marks(test.node)]
    words = {token for mark in marks for token in test.grammar.tokens(mark)}
    return errors + len(words.intersection(style.asserting_marks)), len(asserted) - errors


def _statements(test: Definition) -> set[tuple[tuple[str, ...], bool]]:
    """What each assertion is about, and whether it says that this holds."""
    found: set[tuple[tuple[str, ...], bool]] = set()
    for asserted in asserted_in(test.style, test.body):
        # The reason that is given for a failure is reworded along with it.
        without_reason = re.sub(r' , (?:f )?"[^"]* [^"]*"(?: , [^()]*)?( \))?$', "", asserted)
        for part in re.split(r" (?:&&|\|\||and) ", without_reason):
            pieces = [each.lower() for each in _PIECE.findall(part)]
            denials = sum(each in _NEGATIONS or each in _DENIALS for each in pieces)
            plain = (_DENIALS.get(each) or each for each in pieces if each not in _NEGATIONS)
            found.add((tuple(each for each in plain if each not in _FILLERS), denials % 2 == 0))
    return found
