"""Rust keeps tests in source files, so going back to the base's tests means editing those files."""

from ...syntax.rust import inline_tests, with_tests_of


def with_old_tests(old: str, new: str) -> bytes | None:
    return None if inline_tests(old) == inline_tests(new) else with_tests_of(new, old)
