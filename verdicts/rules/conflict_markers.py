"""The markers of a merge conflict, left in a file."""

from collections.abc import Iterator

from ...core.records import Finding, Severity
from ...core.text import one_line
from ...evidence.unfinished.conflicts import markers_in
from .catalogue import finding
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    change = context.change
    for edit in change.edits:
        markers = markers_in(edit.path, edit.text, change.is_test_side)
        if added := [each for each in markers if each[0] in edit.added]:
            yield conflict_in(edit.path, *added[0])


def conflict_in(path: str, line: int, marker: str) -> Finding:
    message = f"{path} has the conflict marker `{one_line(marker, 40)}`; finish the merge."
    subject = f"conflict in {path}"
    return finding("conflict-markers", Severity.REVIEW, message, path, line, subject=subject)
