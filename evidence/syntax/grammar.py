"""A language's syntax tree: what its nodes are called, and the questions that need those names."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib import import_module
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from ..languages import language_to_read
from . import trees
from .patterns import NOTHING

Types = frozenset[str]

_MAX_CHARACTERS = 2_000_000
_PREFIX = re.compile(r"""^[rbufRBUF#]+(?=['"`])""")


def types(names: str = "") -> Types:
    return frozenset(names.split())


class Imported(NamedTuple):
    name: str  # by which the file knows it
    item: Node
    statement: Node


class Grammar:
    """Each language has a subclass. A kind of node that it lacks keeps the empty default."""

    parsers: Mapping[str, str]  # for each suffix, the MODULE:FUNCTION that gives its grammar

    functions: Types
    calls: Types
    strings: Types
    numbers: Types
    comments: Types
    ifs: Types
    returns: Types
    lambdas = types()  # functions of one expression, which are not counted among `functions`
    implicit_returns = types()  # functions whose last expression may be their result
    detached_methods = types()  # methods that stand outside the type that they belong to
    macros = types()  # calls whose arguments are left as a row of tokens
    else_branches = types()
    continues = types()
    variables = types()  # each gives one name its value
    definitions = types()  # all that gives a name to something, functions aside
    callee_fields: tuple[str, ...] = ("function",)

    # Patterns that tell how a name can exist, or be called, where the code does not spell it.
    passes_names_on = r"import\b[^;]*;?"  # all of a statement that only imports or exports names
    makes_names = NOTHING.pattern
    calls_by_reflection = NOTHING.pattern
    called_implicitly = NOTHING.pattern  # all of a name
    registers = NOTHING.pattern  # a definition's first line, or the one above it

    # Which lines can run. Without `blocks`, each line is judged by its text.
    blocks = types()
    declarations = types()  # statements whose type does not end in "_statement"
    empty_statements = types()  # they run nothing of their own
    run_on_loading = types()
    never_run: re.Pattern[str] = NOTHING  # the first line of a statement that no test can reach

    empty_block = ""  # what must stand in a block that holds nothing else
    folder_marks: tuple[str, ...] = ()  # files that make a package of their folder
    shares_names_in_a_folder = False  # the top-level names of its files are in one scope

    def parse(self, path: str, text: str) -> Node | None:
        """The root of a file's tree; None for a huge file, or one of another language."""
        parser = self.parsers.get(posixpath.splitext(path)[1])
        if parser is None or len(text) >= _MAX_CHARACTERS:
            return None
        return _parse(parser, text)

    def tokens(self, node: Node) -> tuple[str, ...]:
        """The code without its comments, spacing and style of quotes."""
        tokens: list[str] = []
        for each in trees.walk(node, self.strings | self.comments):
            if each.type in self.strings and each.is_named:
                tokens.append(f'"{_unquoted(each)}"')
            elif each.type not in self.comments and not each.child_count:
                tokens.append(trees.text_of(each))
        return tuple(tokens)

    def spelling(self, node: Node) -> str:
        """The tokens with a space between each two, which is what patterns on code are for."""
        return " ".join(self.tokens(node))

    def literals(self, node: Node) -> list[str]:
        return list(self._literals(node))

    def first_literal(self, node: Node) -> str | None:
        return next(self._literals(node), None)

    def _literals(self, node: Node) -> Iterator[str]:
        for each in trees.walk(node, self.strings):
            if each.type in self.strings and each.is_named:
                yield _unquoted(each)
            elif each.type in self.numbers and each.is_named:
                yield trees.text_of(each).replace("_", "")

    def parts(self, node: Node | None) -> list[Node]:
        """The statements of a block or the items of a list, without the comments among them."""
        if node is None:
            return []
        return [child for child in node.named_children if child.type not in self.comments]

    def arguments(self, call: Node) -> list[Node]:
        return self.parts(call.child_by_field_name("arguments"))

    def callee(self, call: Node) -> str:
        """What a call calls, as written: `os.path.join`."""
        return trees.field(call, *self.callee_fields)

    def called_names(self, node: Node) -> set[str]:
        """The last part of every name that is called, also inside macros."""
        pairs = pairwise(self.tokens(node))
        return {name for name, after in pairs if after == "(" and name.isidentifier()}

    def name_of(self, definition: Node) -> str:
        """A function's name; that of its variable or key where it has none itself."""
        name = trees.field(definition, "name")
        if not name and definition.parent:
            name = trees.field(definition.parent, "name", "left", "key")
        return name.rpartition(".")[2]

    def enclosing_function(self, node: Node) -> Node | None:
        return trees.enclosing(node, self.functions)

    def defined_names(self, root: Node) -> set[str]:
        """Functions, classes, members and top-level variables."""
        names: set[str] = set()
        for node in trees.walk(root):
            is_visible = node.type in self.definitions and not self.enclosing_function(node)
            if is_visible or node.type in self.functions:
                name = trees.field(node, "left") or self.name_of(node)
                names.add(name.rpartition(".")[2])
        return names - {""}

    def top_names(self, root: Node) -> set[str]:
        """Those that other files can use."""
        return self.defined_names(root)

    def imported(self, root: Node) -> Iterator[Imported]:
        """What the top of a file imports by name."""
        return iter(())

    def used_names(self, root: Node) -> set[str]:
        """The words that may stand for something imported."""
        imports = {each.statement for each in self.imported(root)}
        code = (node for part in root.children if part not in imports for node in trees.walk(part))
        return {trees.text_of(node) for node in code if node.type.endswith("identifier")}

    def does_something(self, statement: Node) -> bool:
        """Whether a coverage tool would count this statement."""
        return statement.type not in self.empty_statements


def grammar_of(path: str) -> Grammar | None:
    language = language_to_read(path)
    return language.grammar() if language else None


@lru_cache(maxsize=64)
def _parse(parser: str, text: str) -> Node:
    return Parser(load_grammar(parser)).parse(text.encode(errors="replace")).root_node


@cache
def load_grammar(parser: str) -> Language:
    module, function = parser.split(":")
    grammar: object = getattr(import_module(module), function)()
    return Language(grammar)


def _unquoted(string: Node) -> str:
    without_prefix = _PREFIX.sub("", trees.text_of(string)).rstrip("#")
    return without_prefix.strip("'\"`")
