"""What is asked of a language in order to count and weigh its new tests."""

import posixpath

from tree_sitter import Node

from ..languages import language_to_analyse
from ..syntax import trees
from ..syntax.cases import Definition
from ..syntax.patterns import NOTHING, either


class TestForms:
    """A language's subclass adds its own words. Patterns are for text as it is written."""

    # Counting.
    repeats = either(r"\b(?:for|while)\b")  # one definition may then be many tests
    holds_no_case = either(r"\W*$")  # the start of a line that is outside any test

    # Collection.
    later_replaces_earlier = False  # of two definitions with one name
    groups_replace_too = False  # as two classes with one name do
    conditional = NOTHING  # in a file: some of its tests may be left out on purpose
    plain_mark = NOTHING  # a mark that keeps no test from running
    hooks = either(r"(?i)_|set_?up|tear_?down|before|after|main$|init")  # the runner calls these

    # Tests that cannot fail.
    reporting = NOTHING  # the name of a call that only prints
    idle_words: frozenset[str] = frozenset()  # a body of only these does nothing

    # Tests that reach none of the project's code.
    shares_scope = True  # a file can use the project's names without naming them in an import
    importing = NOTHING  # a statement that brings names in
    inert_import = NOTHING  # all of one, where none of its names leads to the project's code
    # The next two are for `Grammar.spelling`.
    reaches_out = NOTHING  # a way to the project's code that needs no such import
    replacing: tuple[str, ...] = ()  # each mocks the function in its group
    replacing_module = NOTHING  # its group is the module, as an import names it

    def is_test(self, function: Definition) -> bool:
        """Not so a helper or a fixture whose name only starts as a test's does."""
        return function.looks_like_a_test

    def could_be_a_test(self, function: Definition) -> bool:
        """Whether only its name or a mark keeps a runner from taking it for one."""
        return not self.parameters(function)

    def parameters(self, function: Definition) -> list[str]:
        """The names of what a runner would have to hand to it."""
        listed = function.grammar.parts(function.node.child_by_field_name("parameters"))
        return [trees.text_of(each) for each in listed]

    def takes_fixtures(self, test: Definition) -> bool:
        """Whether its runner hands it something that may be the project's."""
        return False

    def hands_itself_on(self, test: Definition) -> bool:
        """Whether it gives other code the means to fail it."""
        return False

    def drops_a_comparison(self, node: Node) -> bool:
        """Whether it compares two values, and nothing fails where they differ."""
        return False

    def is_for_another_system(self, path: str) -> bool:
        """Whether its name may keep it from being built here."""
        return False

    def loading_words(self, path: str) -> list[str]:
        """One of these stands in any file that loads or lists this one."""
        name = posixpath.basename(path)
        return [name, posixpath.splitext(name)[0]]


def forms_of(path: str) -> TestForms | None:
    language = language_to_analyse(path)
    return language.test_forms() if language else None
