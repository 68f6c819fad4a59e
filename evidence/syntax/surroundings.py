"""What a test draws on beyond its own lines: helpers, fixtures, constants and data files."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from ..languages import has_inline_tests
from ..layout import belongs_to_tests, is_code
from ..source import Source, is_under
from . import trees
from .assertions import Strength, strength
from .cases import Definition, definitions
from .style import TestStyle

_MOST_FILES = 12
_DATA_WORD = re.compile(r'"([^"\n]*)"|([\w.$-]+)')


def with_helpers(test: Definition, source: Source) -> list[Node]:
    """A test's body, and those of the tests' own functions that it calls."""
    if has_inline_tests(test.path):  # the functions beside it are the code under test
        return [test.body]
    called = test.called_names - {test.name}
    helpers = [each for each in definitions(source, test.path) if each.name in called]
    called -= {each.name for each in helpers}
    for path in _companions(source, test.path, test.style):
        for each in definitions(source, path):
            # A method elsewhere is more likely a fake's than the one that is called.
            if each.name in called and not each.groups and not each.is_titled:
                helpers.append(each)
    return [test.body, *(each.body for each in helpers)]


def strength_with_helpers(test: Definition, source: Source) -> Strength:
    return strength(test.style, with_helpers(test, source))


def values_behind(test: Definition, source: Source) -> set[str]:
    """Its literals, and those of the fixtures, constants and data files that it names."""
    values = set(test.literals)
    if not has_inline_tests(test.path):
        for path in (test.path, *_companions(source, test.path, test.style)):
            for node in _named_by(test, source, path):
                values.update(test.grammar.literals(node))
    for path in _data_files(source, values):
        values.update(quoted or word for quoted, word in _DATA_WORD.findall(source.text(path)))
    return values


def _named_by(test: Definition, source: Source, path: str) -> Iterator[Node]:
    """The functions and constants of one file that a test names."""
    names = set(test.code)
    for each in definitions(source, path):
        if each.name in names:
            yield each.body
    grammar = test.grammar
    root = grammar.parse(path, source.text(path))
    if root is None:
        return
    for node in trees.walk(root, grammar.functions):
        if node.type in grammar.variables and trees.field(node, "left", "name") in names:
            yield node


@lru_cache(maxsize=64)
def _companions(source: Source, path: str, style: TestStyle) -> list[str]:
    """The test-side code that a file names, or that its runner loads for it."""
    words = set(re.findall(r"[\w-]+", source.text(path)))

    def is_loaded(other: str) -> bool:
        folder, name = posixpath.split(other)
        if name in style.shared_files:
            return is_under(path, folder or ".")
        return name.partition(".")[0] in words

    suffixes = tuple(style.grammar.parsers)
    others = (other for other in source.paths if other != path and other.endswith(suffixes))
    loaded = [other for other in others if is_loaded(other) and belongs_to_tests(other)]
    return sorted(loaded)[:_MOST_FILES]


def _data_files(source: Source, values: set[str]) -> list[str]:
    # A number has a dot too.
    names = {posixpath.basename(value) for value in values if "." in value.strip("0123456789.")}
    if not names:
        return []
    named = (path for path in source.paths if posixpath.basename(path) in names)
    data = [path for path in named if belongs_to_tests(path) and not is_code(path)]
    return sorted(data)[:_MOST_FILES]
