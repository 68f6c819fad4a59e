"""What a change refers to that does not exist, and what it removes that is still used."""

from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...evidence.names import new_unknown_names
from .catalogue import finding
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    for edit, unknown in new_unknown_names(context.change, context.request.project.root):
        if unknown.kind == "dependency" and context.request.confinement.clean:
            continue  # the fetch shows whether it exists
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
