"""Find the code of a test from the id that its runner prints."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tree_sitter import Node

from ..source import Source, inside
from . import trees

_JS_TEST = re.compile(r"(?:t\.)?[xf]?(?:it|test|specify)\b")
_PLACEHOLDER = re.compile(r"\\\$\\\{.*?\\\}|%\\?[sdifjop#]|\\\$[\w\\.]+")
_SKIP_MARK = re.compile(
    r"\b(?:skip(?:[iI]f|Unless|Test)?|xfail|expectedFailure|todo|failing|fails|Skip(?:f|Now)?"
    r"|xit|xtest|xdescribe|ignore|should_panic)\b"
)
_MAX_FILES_SEARCHED = 200


@dataclass(frozen=True)
class Definition:
    """A function, or in JavaScript a `test(...)` call, that may be a test."""

    path: str
    name: str
    node: Node
    body: Node

    @property
    def line(self) -> int:
        return trees.line_of(self.node)

    @property
    def is_titled(self) -> bool:
        return self.node.type == "call_expression"

    @cached_property
    def marks(self) -> list[Node]:
        """Its decorators or attributes."""
        marks: list[Node] = []
        node = self.node.prev_named_sibling
        while node and node.type in {"decorator", "attribute_item", *trees.COMMENTS}:
            marks.insert(0, node)
            node = node.prev_named_sibling
        return marks

    @cached_property
    def code(self) -> tuple[str, ...]:
        return tuple(token for node in (*self.marks, self.node) for token in trees.tokens(node))

    @property
    def looks_like_a_test(self) -> bool:
        if self.path.endswith(".rs"):
            return any(re.search(r"test\b", trees.text_of(mark)) for mark in self.marks)
        return self.is_titled or self.name.startswith(("test", "Test"))

    @property
    def skip_marks(self) -> int:
        suites = (trees.callee(n) for n in trees.ancestors(self.node) if n.type in trees.CALLS)
        words = (token for token in self.code if token[:1] != '"')
        return len(_SKIP_MARK.findall(" ".join([*words, *suites])))

    @property
    def groups(self) -> list[str]:
        """The names of the classes, modules and `describe` blocks around it."""
        around = list(trees.ancestors(self.node))
        titles = (trees.literals(node)[:1] for node in around if node.type == "call_expression")
        named = (trees.field(node, "name") for node in around)
        return [name for name in (*named, *(t[0] for t in titles if t)) if name]

    def answers_to(self, case_id: str) -> bool:
        if not self.is_titled:
            return function_name(case_id) == self.name
        return bool(_title_pattern(self.name).search(case_id))


@lru_cache(maxsize=4096)
def _title_pattern(title: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|> ){_PLACEHOLDER.sub('.*', re.escape(title))}$")


def without_parameters(case_id: str) -> str:
    if " > " in case_id:
        return case_id
    head, separator, name = case_id.partition("[")[0].rpartition("::")
    return head + separator + (name.partition("/")[0] if separator else name)


def function_name(case_id: str) -> str:
    name = without_parameters(case_id)
    if " > " in name:
        return name.rpartition(" > ")[2]
    return name if " " in name and "::" not in name else re.split(r"::|\.", name)[-1]


def file_of(case_id: str, source: Source, cwd: str) -> str | None:
    """The file that an id names, as a path or as a Python module."""
    head = re.split(r"::| > ", case_id)[0]
    parts = head.split(".")
    modules = ("/".join(parts[:end]) + ".py" for end in range(len(parts), 0, -1))
    return next((p for name in (head, *modules) if (p := inside(cwd, name)) in source), None)


def definitions(source: Source, path: str) -> list[Definition]:
    return _definitions(path, source.text(path))


@lru_cache(maxsize=256)
def _definitions(path: str, text: str) -> list[Definition]:
    root = trees.parse(path, text)
    return list(_find_definitions(path, root)) if root else []


def _find_definitions(path: str, root: Node) -> Iterator[Definition]:
    for node in trees.walk(root):
        arguments = trees.statements(node.child_by_field_name("arguments"))
        if node.type in trees.FUNCTIONS and (body := node.child_by_field_name("body")):
            if name := trees.name_of(node):
                yield Definition(path, name, node, body)
        elif (
            arguments and arguments[0].type in trees.STRINGS and _JS_TEST.match(trees.callee(node))
        ):
            bodies = (a.child_by_field_name("body") for a in arguments if a.type in trees.FUNCTIONS)
            body = next(bodies, None) or arguments[-1]
            yield Definition(path, trees.literals(arguments[0])[0], node, body)


def locate(case_id: str, source: Source, paths: Iterable[str]) -> Definition | None:
    """The first of these files to define the test decides."""
    for path, _ in zip(paths, range(_MAX_FILES_SEARCHED), strict=False):
        if matches := [each for each in definitions(source, path) if each.answers_to(case_id)]:
            return max(matches, key=lambda each: _closeness(each, case_id))
    return None


def _closeness(definition: Definition, case_id: str) -> tuple[bool, int]:
    parts = {*re.split(r"::| > ", case_id), *case_id.split(".")}
    return definition.name in case_id, sum(group in parts for group in definition.groups)
