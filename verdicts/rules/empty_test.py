"""A new test that asserts nothing."""

from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...evidence.languages import language_of
from ...evidence.syntax.edits import new_tests
from ...evidence.syntax.surroundings import strength_with_helpers
from .catalogue import finding
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    for test in new_tests(change):
        language = language_of(test.path)
        forms = language.test_forms() if language else None
        if forms and not forms.is_test(test):
            continue
        if any(mark in test.code for mark in test.style.asserting_marks):
            continue
        if not strength_with_helpers(test, change.new).effective:
            yield finding(
                "new-test-asserts-nothing",
                Severity.NOTE,
                f"The new test `{test.name}` asserts nothing; make it check a result.",
                test.path,
                test.line,
                subject=test.name,
            )
