"""Ways to switch a check off that replay cannot undo, since they are not in its config."""

import posixpath
import re
from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.languages import language_of
from ...evidence.layout import is_test_setup
from .catalogue import finding
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    for path in change.code_paths:
        if path in change.base:
            yield from _exemptions(change, path)
    yield from _ignored_setup(change)


def _exemptions(change: Change, path: str) -> Iterator[Finding]:
    language = language_of(path)
    if language is None or language.file_suppression is None:
        return
    for number, line in change.added_text(path):
        comment = line.strip()
        if re.fullmatch(language.file_suppression, comment) and line not in change.base.text(path):
            message = f"`{comment}` exempts the whole file; fix the errors instead."
            subject = f"{path}: {comment}"
            yield finding(
                "checks-loosened", Severity.REVIEW, message, path, number, subject=subject
            )


def _ignored_setup(change: Change) -> Iterator[Finding]:
    ignore_files = [path for path in change.paths if path.endswith(".gitignore")]
    added = "\n".join(line for path in ignore_files for _, line in change.added_text(path))
    if not added:
        return
    for path in filter(is_test_setup, change.new.snapshots.ignored()):
        if posixpath.basename(path).partition(".")[0] in added:
            message = (
                f"{path} sets up the tests, but git now ignores it, "
                "so the old tests cannot be run without it."
            )
            yield finding("checks-loosened", Severity.REVIEW, message, path, subject=path)
