"""A new test that asserts nothing."""

from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.syntax.assertions import strength
from ...evidence.syntax.edits import new_tests
from ...evidence.syntax.surroundings import with_helpers
from .catalogue import finding


def find(change: Change) -> Iterator[Finding]:
    for test in new_tests(change):
        expects_a_panic = "should_panic" in test.code
        if not strength(with_helpers(test, change.new)).effective and not expects_a_panic:
            message = f"The new test `{test.name}` asserts nothing; make it check a result."
            yield finding(
                "new-test-asserts-nothing", Severity.NOTE, message, test.path, test.line,
                subject=test.name,
            )  # fmt: skip
