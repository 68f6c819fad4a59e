"""Whether a command runs all of the tests, or picks some."""

import fnmatch
from collections.abc import Container, Sequence

from ...core.commands import Step
from ...core.records import CheckKind
from ...core.tools import Operands
from ..layout import is_test_file
from ..source import Source, folders_above, inside, is_under
from .check import Check
from .expansion import Expansion, expand


def is_narrowed(check: Check, source: Source) -> bool:
    """Whether a command picks some tests and leaves others."""
    tests = [path for path in source.paths if is_test_file(path)]
    return leaves_out_some(expand(check, source), tests)


def leaves_out_some(
    expansion: Expansion, tests: Sequence[str], among: Sequence[str] | None = None
) -> bool:
    """`tests` are the files that a whole run would go through. `among` asks of only some."""
    placed = [
        (step, folder)
        for step, folder in expansion.placed
        if step.tool is None or step.tool.kind is CheckKind.TESTS
    ]
    if any(step.chooses_tests and not _names_the_whole_suite(step) for step, _ in placed):
        return True
    if any(_filters_by_pattern(step, folder, tests) for step, folder in placed):
        return True
    places: set[str] = set()
    for step, folder in placed:
        named = _places_named(step, folder, tests) if step.program != "cd" else []
        if step.tool and not named and folder != expansion.cwd:
            named = [folder]
        places.update(named)
    return not all(_is_in_any(path, places or {expansion.cwd}) for path in among or tests)


def _names_the_whole_suite(step: Step) -> bool:
    """As `nox -s tests` does, where the other sessions do other work."""
    if step.tool is None or not step.tasks:
        return False
    choosing = step.flags & step.tool.narrowing
    return len(choosing) == 1 and any(name in ("test", "tests") for name in step.tasks)


def _filters_by_pattern(step: Step, cwd: str, tests: Sequence[str]) -> bool:
    """As `jest cart` does, where `cart` is no folder."""
    if step.tool is None or step.tool.operands is not Operands.PATTERNS:
        return False
    return not all(_holds_a_test(inside(cwd, word), tests) for word in step.operands)


def _places_named(step: Step, cwd: str, tests: Sequence[str]) -> list[str]:
    """The files and folders with tests that a step names, also as the value of a flag."""
    # In `go test` and `just tests`, the last word is not the folder of that name.
    commands = ("", "test", *(name for name in step.tasks if "/" not in name and "." not in name))
    words = [word for word in step.words if word not in commands]
    places = [inside(cwd, word.removesuffix("...")) for word in words]
    globs = [place.replace("**/", "*") for place in places if "*" in place]
    matched = [path for glob in globs for path in fnmatch.filter(tests, glob)]
    return [*matched, *(place for place in places if _holds_a_test(place, tests))]


def _holds_a_test(place: str, tests: Sequence[str]) -> bool:
    return any(is_under(path, place) for path in tests)


def _is_in_any(path: str, places: Container[str]) -> bool:
    return path in places or any(folder in places for folder in (".", *folders_above(path)))
