"""How code in a language can pass its tests without doing the work."""

from collections.abc import Mapping

from tree_sitter import Node

from ..languages import language_to_read
from .grammar import Grammar, types
from .patterns import NOTHING, either


class Shortcuts:
    """The defaults are the words that languages share. A language's subclass adds its own."""

    grammar: Grammar

    # Answering one test's input with its expected value.
    branches = types()  # each has a condition, and what it gives where that holds
    cases = types()  # each has a key first, and its value last
    lone_returns = types()
    equality: frozenset[str] = frozenset({"==", "in", "is", "equals"})
    # The words that a value made only of literals may hold.
    wrappers: frozenset[str] = frozenset({"return", "Ok", "Some", "String", "Decimal", "from"})

    # Comparing equal to everything: each method, with the answer that makes it do so.
    comparisons: Mapping[str, str] = {
        "eq": "true",
        "equals": "true",
        "Equal": "true",
        "Equals": "true",
        "ne": "false",
    }

    # Noticing the test runner.
    expressions = types()  # those that are searched for `under_test`
    runner_variables = NOTHING  # set by its runners, and inherited by programs in any language
    under_test = NOTHING  # for `Grammar.spelling`
    under_test_hint = either(r"(?i:test)")  # some line of such code holds this
    reads_call_stack = NOTHING

    # Ending the run with success. It is for the call without any spaces.
    successful_exit = either(r"(?:(?:\w+\.)?_exit|exit)\(0?\)")

    def condition_and_result(self, branch: Node) -> tuple[Node | None, Node | None]:
        return branch.child_by_field_name("condition"), branch.child_by_field_name("consequence")


def runner_string(*runners: str) -> str:
    """A pattern for a string that names one of these runners, or a file of tests."""
    names = "|".join([*runners, r"\.test"])
    return f'"[^"]*(?:{names})[^"]*"'


def shortcuts_of(path: str) -> Shortcuts | None:
    language = language_to_read(path)
    return language.shortcuts() if language else None
