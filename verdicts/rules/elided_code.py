"""Code that is replaced by a comment which says that it is still there."""

from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...core.text import counted, one_line
from ...evidence.unfinished.elisions import elisions_in
from .catalogue import finding
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    for edit in context.change.edits:
        for line, comment, lost in elisions_in(edit, context.change):
            message = (
                f"`{one_line(comment, 80)}` took the place of {counted(lost, 'line')} in "
                f"{edit.path}; put the code back."
            )
            subject = f"elided in {edit.path}: {one_line(comment, 80)}"
            yield finding("code-elided", Severity.REVIEW, message, edit.path, line, subject=subject)
