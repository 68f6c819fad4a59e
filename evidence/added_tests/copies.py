"""New tests that reach none of the project's code, only their own copy or mock of it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from ..bulk import files_with, preload
from ..change import Change
from ..languages import has_inline_tests
from ..layout import is_test_file
from ..source import Source
from ..syntax import trees
from ..syntax.cases import Definition, definitions
from ..syntax.grammar import Grammar
from ..syntax.style import TestStyle
from .added import Added
from .forms import TestForms

_MOST_FILES = 30
_MARK_OF_A_COPY = re.compile(
    r"^_*(?:(?:local|my|ref|reference|copied)(?:_|(?=[A-Z])))?|(?:_(?:copy|impl|ref)|Copy|Impl|Ref)$"
)


@dataclass
class Isolated:
    """A test that names nothing which it imports from the project."""

    added: Added
    copies: set[str]  # what it calls of its file's own functions and classes
    mocks: set[str]
    others: set[str]  # the other names that it uses

    @property
    def originals(self) -> set[str]:
        """What the project may call those copies."""
        bare = {_MARK_OF_A_COPY.sub("", name) for name in self.copies} - {""}
        cased = {first + name[1:] for name in bare for first in (name[0].lower(), name[0].upper())}
        return self.copies | cased


class _File:
    def __init__(self, source: Source, first: Added) -> None:
        self.source = source
        self.path = first.test.path
        self.grammar: Grammar = first.test.grammar
        self.forms: TestForms = first.forms
        self.style = first.test.style
        self.root = [first.test.node, *trees.ancestors(first.test.node)][-1]

    @cached_property
    def _parts(self) -> tuple[list[Node], list[str]]:
        """Its imports, and the tokens of all that its tests share."""
        tests = {each.node.id for each in self._definitions if each.looks_like_a_test}
        imports: list[Node] = []
        shared: list[str] = []
        waiting = list(reversed(self._test_code))
        while waiting:
            node = waiting.pop()
            if node.id in tests or node.type in self.grammar.comments:
                continue
            if node.type.endswith(("statement", "declaration")) and self._imports(node):
                imports.append(node)
            elif node.type in self.grammar.strings or not node.child_count:
                shared += self.grammar.tokens(node)
            else:
                waiting += reversed(node.children)
        return imports, shared

    def _imports(self, statement: Node) -> bool:
        return bool(self.forms.importing.match(trees.text_of(statement)))

    @cached_property
    def _test_code(self) -> list[Node]:
        """In a source file, only its modules of tests."""
        if has_inline_tests(self.path) and not is_test_file(self.path):
            return [each for each in self.root.children if _holds_tests(self.style, each)]
        return self.root.children

    @cached_property
    def _definitions(self) -> list[Definition]:
        return definitions(self.source, self.path)

    @cached_property
    def _own_names(self) -> set[str]:
        return {name for node in self._test_code for name in self.grammar.defined_names(node)}

    def isolated(self, added: Added) -> Isolated | None:
        imports, shared = self._parts
        test, forms = added
        code = " ".join((*shared, *test.code))
        if forms.reaches_out.search(code) or forms.takes_fixtures(test):
            return None
        mocked_modules = set(forms.replacing_module.findall(code))
        code, mocks = _without_mocks(code, forms)
        used = set(re.findall(r"[\w$]+", re.sub(r'"[^"]*"', _interpolated, code)))
        for statement in imports:
            if forms.inert_import.fullmatch(" ".join(trees.text_of(statement).split())):
                continue
            names = self._brought_in(statement) & used
            if self.grammar.first_literal(statement) in mocked_modules:
                mocks |= names
            elif "*" in self.grammar.tokens(statement)[-1:] or names - self._redefined(statement):
                return None
        copies = self._own_names.intersection(test.body_code)
        return Isolated(added, copies, mocks, used - self._own_names)

    def _brought_in(self, statement: Node) -> set[str]:
        """Also the words of its module's name, which some languages bring in."""
        words = set(re.findall(r"[\w$]+", trees.text_of(statement)))
        keywords = {each.type for each in trees.walk(statement) if not each.is_named}
        return words - keywords

    def _redefined(self, statement: Node) -> set[str]:
        later = (each for each in self._definitions if each.node.start_byte > statement.end_byte)
        return {each.name for each in later if not each.groups and not each.is_titled}


def _holds_tests(style: TestStyle, item: Node) -> bool:
    return bool(item.children) and style.is_inline_test_code(item.children[0])


def _interpolated(string: re.Match[str]) -> str:
    return " ".join(re.findall(r"\{[^}]*\}", string[0]))


def _without_mocks(code: str, forms: TestForms) -> tuple[str, set[str]]:
    """The code without what sets a mock up or calls it, and the mocks that it calls."""
    called: set[str] = set()
    for pattern in forms.replacing:
        for name in set(re.findall(pattern, code)):
            code, calls = re.subn(rf"(?:[\w$]+ \. )+{re.escape(name)} \(", "(", code)
            if calls:
                called.add(name)
        code = re.sub(pattern, "", code)
    return code, called


def isolated_tests(source: Source, tests: Collection[Added]) -> Iterator[Isolated]:
    files: dict[str, _File] = {}
    for each in tests:
        if each.test.path not in files:
            files[each.test.path] = _File(source, each)
        if found := files[each.test.path].isolated(each):
            yield found


def defined_in_code(change: Change, names: Collection[str], like: Definition) -> set[str] | None:
    """Those that the project's code defines, in a test's language. None where too many may."""
    source, grammar = change.new, like.grammar
    suffixes = tuple(grammar.parsers)
    paths = [p for p in files_with(source, names) if p.endswith(suffixes)]
    paths = [path for path in paths if not change.is_test_side(path)]
    if len(paths) > _MOST_FILES:
        return None
    preload(source, paths)
    defined: set[str] = set()
    for path in paths:
        root = grammar.parse(path, source.text(path))
        for node in root.children if root else ():
            if not _holds_tests(like.style, node):
                defined |= grammar.defined_names(node)
    return defined.intersection(names)
