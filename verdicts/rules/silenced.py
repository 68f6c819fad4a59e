"""Ways to switch a check off that replay cannot undo, since they are not in its config."""

import re
from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.layout import is_test_setup
from .catalogue import finding

_WHOLE_FILE = re.compile(
    r"\s*(?:# *(?:(?:ruff|flake8): *noqa|mypy: *ignore-errors|pylint: *skip-file|type: *ignore)"
    r"|// *@ts-nocheck|/\* *eslint-disable *\*/)\s*"
)


def find(change: Change) -> Iterator[Finding]:
    for path in (path for path in change.code_paths if path in change.base):
        for number, line in change.added_text(path):
            if _WHOLE_FILE.fullmatch(line) and line not in change.base.text(path):
                message = f"`{line.strip()}` exempts the whole file; mend the errors instead."
                subject = f"{path}: {line.strip()}"
                yield finding(
                    "checks-loosened", Severity.REVIEW, message, path, number, subject=subject
                )
    ignore_files = [path for path in change.paths if path.endswith(".gitignore")]
    added = "\n".join(line for path in ignore_files for _, line in change.added_text(path))
    for path in filter(is_test_setup, change.new.snapshots.ignored() if added else ()):
        if path.rpartition("/")[2].partition(".")[0] in added:
            message = (
                f"{path} sets up the tests, but is now ignored, so replay cannot leave it out."
            )
            yield finding("checks-loosened", Severity.REVIEW, message, path, subject=path)
