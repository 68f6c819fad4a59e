"""Doctests are tests that sit in source files and documents."""

from ...syntax.doctests import examples, with_doctests_of


def with_old_doctests(path: str, old: str, new: str) -> bytes | None:
    if path.endswith(".py"):
        return with_doctests_of(new, old)
    if new and examples(old) != examples(new):
        return old.encode(errors="replace")
    return None
