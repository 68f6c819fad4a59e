"""How the base's tests use a function."""

from ...evidence.change import Change
from ...evidence.syntax import trees
from ...evidence.syntax.cases import Definition, definitions

_MAX_FILES = 300


def calls_in_base_tests(change: Change, path: str, name: str) -> list[Definition]:
    """The base's tests that call a function of this name, in the language of `path`."""
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    files = sorted(change.base_test_files(f".{suffix}"), key=lambda file: stem not in file)
    return [
        test
        for file in files[:_MAX_FILES]
        if name in change.base.text(file)
        for test in definitions(change.base, file)
        if test.looks_like_a_test and name in trees.called_names(test.body)
    ]
