"""What a change refers to that does not exist, and what it removes that is still used."""

from collections.abc import Iterator
from pathlib import Path

from ...core.records import Finding, Severity
from ...evidence.change import Change
from ...evidence.names import new_unknown_names
from ..rules.catalogue import finding


def name_findings(change: Change, root: Path) -> Iterator[Finding]:
    for edit, unknown in new_unknown_names(change, root):
        place = f"{edit.path}:{unknown.line}"
        use = f"`{unknown.name}`, which {unknown.problem}"
        if unknown.line in edit.added:
            rule = f"unknown-{unknown.kind}"
            message = f"{place} uses {use}."
        else:
            rule = "removed-still-used"
            message = f"{place} still uses {use} after this change."
        severity = Severity.BLOCK if unknown.is_certain else Severity.REVIEW
        subject = f"`{unknown.name}` in {edit.path}"
        yield finding(rule, severity, message, edit.path, unknown.line, subject=subject)
