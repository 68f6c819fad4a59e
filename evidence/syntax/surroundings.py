"""What a test draws on beyond its own lines: helpers, fixtures, constants and data files."""

import posixpath
import re
from functools import lru_cache

from tree_sitter import Node

from ..layout import belongs_to_tests, is_code
from ..source import Source
from . import trees
from .cases import Definition, definitions

_MOST_FILES = 12
_SCRIPTS = ("js", "ts", "jsx", "tsx")
_VARIABLES = frozenset({"assignment", "variable_declarator", "var_spec", "const_spec"})
_DATA_WORD = re.compile(r'"([^"\n]*)"|([\w.$-]+)')


def with_helpers(test: Definition, source: Source) -> list[Node]:
    """A test's body, and those of the tests' own functions that it calls."""
    called = trees.called_names(test.body) - {test.name}
    if test.path.endswith(".rs"):
        return [test.body]
    beside = [each for each in definitions(source, test.path) if each.name in called]
    called -= {each.name for each in beside}
    # A method elsewhere is more likely a fake's than the one that is called.
    others = (d for path in _companions(source, test.path) for d in definitions(source, path))
    imported = [
        each for each in others if each.name in called and not (each.groups or each.is_titled)
    ]
    return [test.body, *(each.body for each in (*beside, *imported))]


def values_behind(test: Definition, source: Source) -> set[str]:
    """Its literals, and those of the fixtures, constants and data files that it names."""
    names, paths = set(test.code), [test.path, *_companions(source, test.path)]
    holders = [*test.marks, test.node]
    for path in paths if not test.path.endswith(".rs") else ():
        holders += (each.body for each in definitions(source, path) if each.name in names)
        holders += (node for node in _constants(source, path) if _name(node) in names)
    values = {value for node in holders for value in trees.literals(node)}
    for path in _data_files(source, values):
        values |= {quoted or word for quoted, word in _DATA_WORD.findall(source.text(path))}
    return values


@lru_cache(maxsize=64)
def _companions(source: Source, path: str) -> list[str]:
    """The test-side code that a file names, or that its runner loads for it."""
    words, folder = set(re.findall(r"[\w-]+", source.text(path))), posixpath.dirname(path)

    def is_loaded(other: str) -> bool:
        place, name = posixpath.split(other)
        if name == "conftest.py":
            return f"{folder}/".startswith(f"{place}/" if place else "")
        return name.partition(".")[0] in words

    family = _SCRIPTS if path.endswith(_SCRIPTS) else posixpath.splitext(path)[1]
    near = (p for p in source.paths if p != path and p.endswith(family) and is_loaded(p))
    return sorted(filter(belongs_to_tests, near))[:_MOST_FILES]


def _constants(source: Source, path: str) -> list[Node]:
    root = trees.parse(path, source.text(path))
    outside = trees.walk(root, trees.FUNCTIONS) if root else ()
    return [node for node in outside if node.type in _VARIABLES]


def _name(variable: Node) -> str:
    return trees.field(variable, "left") or trees.field(variable, "name")


def _data_files(source: Source, values: set[str]) -> list[str]:
    names = {posixpath.basename(value) for value in values if "." in value.strip("0123456789.")}
    named = (path for path in source.paths if posixpath.basename(path) in names) if names else ()
    return sorted(path for path in named if belongs_to_tests(path) and not is_code(path))[
        :_MOST_FILES
    ]
