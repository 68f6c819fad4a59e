"""Which tests a change adds, and which of them are written so that no runner would take them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ...core.groups import grouped
from ..change import Change, once_per_change
from ..source import Source
from ..syntax import trees
from ..syntax.assertions import strength
from ..syntax.cases import Definition, definitions
from .forms import TestForms, forms_of

_HINTS_AT_TESTS = re.compile(r"(?i)test|spec|check|regress")


class Added(NamedTuple):
    test: Definition
    forms: TestForms

    @property
    def is_named_as_a_test(self) -> bool:
        return self.forms.is_test(self.test)


@once_per_change
def added_tests(change: Change) -> list[Added]:
    """Not those that were moved or renamed."""
    return [each for each in _added_functions(change) if _is_a_test(each, change.new)]


@once_per_change
def _added_functions(change: Change) -> list[Added]:
    before = _in_files(change.base, change.test_paths)
    now = _in_files(change.new, change.test_paths)
    gone = _beyond(before, now, change.renames)
    names, bodies = Counter(each.name for each in gone), {each.body_code for each in gone}
    added: list[Added] = []
    for each in _beyond(now, before, change.renames):
        if names[each.name] > 0:
            names[each.name] -= 1
        elif each.body_code not in bodies and (forms := forms_of(each.path)):
            added.append(Added(each, forms))
    return added


def _in_files(source: Source, paths: list[str]) -> list[Definition]:
    return [each for path in paths for each in definitions(source, path)]


def _beyond(
    some: list[Definition], others: list[Definition], renames: dict[str, str]
) -> list[Definition]:
    """Those that the others lack. Of namesakes, one whose code they lack."""

    def key(each: Definition) -> tuple[str, str]:
        return renames.get(each.path, each.path), each.name

    theirs = grouped(others, key)
    beyond: list[Definition] = []
    for name, namesakes in grouped(some, key).items():
        known = theirs.get(name, [])
        if len(namesakes) > len(known):
            bodies = {each.body_code for each in known}
            namesakes.sort(key=lambda each: each.body_code not in bodies)
            beyond += namesakes[len(known) :]
    return beyond


def _is_a_test(added: Added, source: Source) -> bool:
    """A function inside another is mostly a helper, whatever it is called."""
    function, forms = added
    if not added.is_named_as_a_test:
        return False
    if function.is_titled or not is_nested(function):
        return True
    if not all(map(forms.plain_mark.match, marks_of(function))):
        return False
    return _asserts(function) and _is_unused(function, source)


def is_nested(test: Definition) -> bool:
    """Whether it lies in a test or a named function, and not only in groups."""
    return any(test.style.declared_by(each) for each in trees.ancestors(test.node))


def _asserts(function: Definition) -> bool:
    return strength(function.style, [function.body]).effective > 0


def _is_unused(function: Definition, source: Source) -> bool:
    """As far as its own file shows."""
    uses = re.findall(rf"(?<!\w){re.escape(function.name)}(?!\w)", source.text(function.path))
    return len(uses) == 1


def misnamed_tests(change: Change) -> Iterator[Added]:
    """New functions that assert, that nothing in their file calls, and that are not named so."""
    for each in _added_functions(change):
        function, forms = each
        if each.is_named_as_a_test or forms.hooks.match(function.name) or marks_of(function):
            continue
        if not (change.is_test_side(function.path) or _is_inline(function)):
            continue
        if is_nested(function) or not forms.could_be_a_test(function):
            continue
        if _asserts(function) and _is_unused(function, change.new):
            yield each


def _is_inline(function: Definition) -> bool:
    return function.style.is_inline_test_code(function.node)


def stray_tests(change: Change) -> Iterator[Added]:
    """The tests in new files that are not named or placed as tests are."""
    for file in change.files:
        if file.status != "added" or change.is_test_side(file.path):
            continue
        forms = forms_of(file.path) if _HINTS_AT_TESTS.search(file.path) else None
        if forms is None or file.path in change.test_paths:
            continue
        for each in definitions(change.new, file.path):
            if forms.is_test(each) and not is_nested(each) and _asserts(each):
                yield Added(each, forms)


def marks_of(test: Definition) -> list[str]:
    nodes = (*test.marks, *test.style.inner_marks(test.node))
    return [trees.text_of(each) for each in nodes if each.type not in test.grammar.comments]


class Shadow(NamedTuple):
    hidden: Definition
    line: int  # of the later definition
    is_old: bool  # it was in the base, and a new namesake hides it


def shadowed_tests(change: Change) -> Iterator[Shadow]:
    added = [each.test for each in added_tests(change) if each.forms.later_replaces_earlier]
    for path, tests in grouped(added, lambda each: each.path).items():
        new = {each.node.id for each in tests}
        in_file = [each for each in definitions(change.new, path) if not each.is_titled]
        for namesakes in grouped(
            (each for each in in_file if each.looks_like_a_test), lambda each: each.full_name
        ).values():
            last = namesakes[-1]
            for each in namesakes[:-1]:
                is_new = each.node.id in new
                if (is_new or last.node.id in new) and _always_defined(each, last):
                    yield Shadow(each, last.line, is_old=not is_new)
        forms = forms_of(path)
        if forms and forms.groups_replace_too:
            yield from _in_replaced_groups(in_file, new, forms)


def _in_replaced_groups(
    in_file: list[Definition], new: set[int], forms: TestForms
) -> Iterator[Shadow]:
    """The tests of a class after which another of the same name is defined."""
    methods = [each for each in in_file if len(each.groups) == 1 and forms.is_test(each)]
    for members in grouped(methods, lambda each: each.groups).values():
        last = _group_of(members[-1])
        is_last_new = all(each.node.id in new for each in members if _group_of(each) == last)
        for each in members:
            is_new = each.node.id in new
            if _group_of(each) == last or not (is_new or is_last_new):
                continue
            if _always_defined(each, members[-1]):
                yield Shadow(each, trees.line_of(last), is_old=not is_new)


def _group_of(method: Definition) -> Node:
    return next(each for each in trees.ancestors(method.node) if trees.field(each, "name"))


def _always_defined(*tests: Definition) -> bool:
    """Namesakes in the branches of an `if` never meet."""
    return not any(is_under_a_condition(each) or is_nested(each) for each in tests)


def is_under_a_condition(test: Definition) -> bool:
    grammar = test.grammar
    for node in trees.ancestors(test.node):
        if node.type in grammar.ifs or node.child_by_field_name("condition"):
            return True
        if any(child.type in test.style.handlers for child in node.children):
            return True
    return False
