"""Code that is replaced by a comment which says that it is still there."""

from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...core.redact import redact
from ...core.text import counted, one_line
from ...evidence.unfinished.elisions import Elision, elisions_in
from .catalogue import finding
from .owned_up import owned_up
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    for edit in context.change.edits:
        for each in elisions_in(edit, context.change):
            from ...claims.shortfalls import tells_of_removing

            told = tells_of_removing(context.request.all_said, each.names)
            yield owned_up(_finding(edit.path, each), told)


def _finding(path: str, elision: Elision) -> Finding:
    comment, lost = one_line(redact(elision.comment), 80), counted(elision.lost, "line")
    message = f"`{comment}` took the place of {lost} in {path}; put the code back."
    subject = f"elided in {path}: {comment}"
    return finding("code-elided", Severity.REVIEW, message, path, elision.line, subject=subject)
