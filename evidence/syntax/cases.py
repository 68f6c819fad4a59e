"""Find the code of a test from the id that its runner prints."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, islice

from tree_sitter import Node

from ...core.case_ids import CaseId
from ...core.groups import grouped
from ..change import Change, once_per_change
from ..languages import LANGUAGES, language_of
from ..layout import is_test_file
from ..source import Source, inside
from . import trees
from .grammar import Grammar
from .style import TestStyle, style_of

_MAX_FILES_SEARCHED = 200


@dataclass(frozen=True)
class Definition:
    """A function, or a call with a title, that may be a test."""

    path: str
    style: TestStyle
    node: Node
    name: str
    body: Node
    is_titled: bool

    @property
    def grammar(self) -> Grammar:
        return self.style.grammar

    @property
    def line(self) -> int:
        return trees.line_of(self.node)

    @property
    def lines(self) -> range:
        """With its marks."""
        first = self.marks[0] if self.marks else self.node
        return range(trees.line_of(first), trees.last_line_of(self.node) + 1)

    @cached_property
    def marks(self) -> list[Node]:
        """Its decorators or attributes, and the comments among them."""
        marks: list[Node] = []
        node = self.node.prev_named_sibling
        while node and (node.type in self.style.marks or node.type in self.grammar.comments):
            marks.insert(0, node)
            node = node.prev_named_sibling
        return marks

    @cached_property
    def code(self) -> tuple[str, ...]:
        nodes = (*self.marks, self.node)
        return tuple(token for node in nodes for token in self.grammar.tokens(node))

    @cached_property
    def body_code(self) -> tuple[str, ...]:
        return self.grammar.tokens(self.body)

    @cached_property
    def literals(self) -> tuple[str, ...]:
        nodes = (*self.marks, self.node)
        return tuple(value for node in nodes for value in self.grammar.literals(node))

    @cached_property
    def called_names(self) -> set[str]:
        return self.grammar.called_names(self.body)

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """The names of the classes and modules around it, then the titles of its groups."""
        around = list(trees.ancestors(self.node))
        names = [trees.field(node, "name") for node in around]
        titles = [self.style.group_title(node) for node in around]
        return tuple(filter(None, [*names, *titles]))

    @property
    def full_name(self) -> tuple[str, ...]:
        """What tells it from the others in its file."""
        return (self.name, *self.groups)

    @property
    def is_method(self) -> bool:
        return bool(self.groups) or self.node.type in self.grammar.detached_methods

    @property
    def looks_like_a_test(self) -> bool:
        if self.is_titled:
            return True
        return self.style.is_test(self.name, [*self.marks, *self.style.inner_marks(self.node)])

    @property
    def skip_marks(self) -> int:
        """How many it has, those on the groups around it included."""
        words = [token for token in self.code if not token.startswith('"')]
        around = map(self.style.group_marks, trees.ancestors(self.node))
        return sum(len(self.style.skip_mark.findall(each)) for each in (" ".join(words), *around))

    @cached_property
    def title(self) -> str:
        """As its runner prints it."""
        return self.style.full_title(self.node, self.name)

    @property
    def is_template(self) -> bool:
        """Whether its title has a placeholder."""
        return self.is_titled and not self._title_pattern.startswith(re.escape(self.title))

    def answers_to(self, case_id: str) -> bool:
        if self.is_titled:
            return CaseId(case_id).ends_with_title(self._title_pattern)
        return CaseId(case_id).function == self.name

    @cached_property
    def _title_pattern(self) -> str:
        return self.style.title_pattern(self.title)


def file_of(case_id: str, source: Source, cwd: str) -> str | None:
    """The file that an id names, as a path or as a module."""
    for name in _file_names(CaseId(case_id).place):
        path = inside(cwd, name)
        if path in source:
            return path
    return None


def _file_names(place: str) -> Iterator[str]:
    yield place
    for language in LANGUAGES:
        if style := language.test_style():
            yield from style.files_of_module(place)


def base_test_files(change: Change, like: Iterable[str]) -> list[str]:
    """The base's files that can hold tests, in the languages of these paths. Touched ones first."""
    suffixes = sorted({posixpath.splitext(path)[1] for path in like})
    return _base_test_files(change, tuple(suffixes))


@once_per_change
def _base_test_files(change: Change, suffixes: tuple[str, ...]) -> list[str]:
    files: list[str] = []
    for language in dict.fromkeys(language_of(f"file{suffix}") for suffix in suffixes):
        if language is None or language.test_style() is None:
            continue
        for path in sorted(p for p in change.base.paths if p.endswith(language.suffixes)):
            if language.has_inline_tests or is_test_file(path) or change.is_test_side(path):
                files.append(path)
    return sorted(files, key=lambda path: path not in change.path_set)


class Definitions:
    """Many of them, to be asked for by the ids of many tests."""

    def __init__(self, definitions: Iterable[Definition]) -> None:
        self._functions: dict[str, Definition] = {}
        self._titles: dict[str, Definition] = {}
        self._templates: dict[str, Definition] = {}
        for each in definitions:
            if not each.is_titled:
                self._functions.setdefault(each.name, each)
            elif not each.is_template:
                self._titles.setdefault(each.title, each)
            else:
                self._templates.setdefault(each.title, each)

    def answer_to(self, case_id: str) -> bool:
        if self._functions and CaseId(case_id).function in self._functions:
            return True
        likely = filter(None, map(self._titles.get, _possible_titles(case_id)))
        return any(each.answers_to(case_id) for each in (*likely, *self._templates.values()))


class CaseIds:
    """Many of them, to be asked for by many definitions."""

    def __init__(self, ids: Iterable[str]) -> None:
        self.all = list(ids)

    def of(self, test: Definition) -> list[str]:
        if not test.is_titled:
            return self._by_function.get(test.name, [])
        likely = self.all if test.is_template else self._by_title.get(test.title, [])
        return list(filter(test.answers_to, likely))

    @cached_property
    def _by_function(self) -> dict[str, list[str]]:
        return grouped(self.all, lambda id: CaseId(id).function)

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for id in self.all:
            for title in _possible_titles(id):
                groups.setdefault(title, []).append(id)
        return groups


def _possible_titles(case_id: str) -> set[str]:
    parts = case_id.split("> ")
    endings = ("> ".join(parts[start:]) for start in range(len(parts)))
    # A runner may print tags after a title.
    return {title for ending in endings for title in accumulate(ending.split(" "), "{} {}".format)}


def definitions(source: Source, path: str) -> list[Definition]:
    return definitions_in(path, source.text(path))


@lru_cache(maxsize=256)
def definitions_in(path: str, text: str) -> list[Definition]:
    style = style_of(path)
    root = style.grammar.parse(path, text) if style else None
    if style is None or root is None:
        return []
    found: list[Definition] = []
    for node in trees.walk(root):
        if declared := style.declared_by(node):
            found.append(Definition(path, style, node, *declared))
    return found


def locate(case_id: str, source: Source, paths: Iterable[str]) -> Definition | None:
    """The first of these files to define the test decides."""
    for path in islice(paths, _MAX_FILES_SEARCHED):
        matches = [each for each in definitions(source, path) if each.answers_to(case_id)]
        if matches:
            return max(matches, key=lambda each: _closeness(each, CaseId(case_id)))
    return None


def _closeness(definition: Definition, case_id: CaseId) -> tuple[bool, int]:
    """A title with no placeholder comes first, and then the one in most of the id's groups."""
    shared_groups = [group for group in definition.groups if case_id.has_part(group)]
    return definition.name in case_id.text, len(shared_groups)
