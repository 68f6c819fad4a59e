"""Tests that share a file with code or prose, and so cannot go back to the base as a whole file."""

from ..change import Change
from ..languages import LANGUAGES, language_of


def with_base_tests(change: Change, path: str, runs_doctests: bool) -> bytes | None:
    """The changed file with the tests that it had in the base. None where they are the same."""
    if path not in change.base or path not in change.new:
        return None
    language = language_of(path)
    if language and language.has_inline_tests:
        return language.with_old_tests(change.base.text(path), change.new.text(path))
    if not runs_doctests:
        return None
    for each in LANGUAGES:
        restored = each.with_old_doctests(path, change.base.text(path), change.new.text(path))
        if restored is not None:
            return restored
    return None
