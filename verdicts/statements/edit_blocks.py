"""An edit that a message prints, and that was never applied."""

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.records import Finding, Severity
from ..rules.catalogue import finding
from .work import Work

if TYPE_CHECKING:
    from ...claims.edit_blocks import EditBlock

_MOST_BLOCKS = 50


def weigh(work: Work) -> Iterator[Finding]:
    printed = work.message.printed_edits
    if printed is None or not printed.reported or work.change is None:
        return
    from ...claims import excuses

    places = [(block, _file_of(block, work)) for block in printed.reported[:_MOST_BLOCKS]]
    missed = {path for block, path in places if path and _is_missing(block, path, work)}
    if not missed or excuses.tells_of_undoing(printed.prose):
        return
    traces = work.traces
    if excuses.asks_for_a_proposal(traces.prompt) or traces.may_be_out_of_sight:
        return
    for path in sorted(missed):
        if path in traces.touched or traces.was_handled(path):
            continue
        if path in work.source or not traces.lies_beside_the_source(path):
            message = f"The message prints an edit to {path}, which was never applied."
            subject = f"the printed edit to {path}"
            yield finding("edit-not-applied", Severity.REVIEW, message, path, subject=subject)


def _file_of(block: "EditBlock", work: Work) -> str | None:
    """None where we cannot tell."""
    from .files import from_root

    if block.path is None:
        return _only_file_with(block.removed, work)
    name = from_root(block.path, work)
    if name in work.source:
        return name
    same_name = work.source.by_name.get(posixpath.basename(name), [])
    there = [path for path in same_name if path.endswith(f"/{name}")]
    if len(there) == 1:
        return there[0]
    is_new = not same_name and not block.removed and not name.startswith(("/", "~", ".."))
    return name if is_new else None


def _only_file_with(lines: set[str], work: Work) -> str | None:
    from ...evidence.bulk import files_with

    paths = files_with(work.source, [max(lines, key=len)]) if lines else []
    return paths[0] if len(paths) == 1 and lines <= _lines_of(paths[0], work) else None


def _is_missing(block: "EditBlock", path: str, work: Work) -> bool:
    """A file that has changed may have got the edit in another form, or a later one."""
    if any(path in change.path_set for change in (work.change, work.whole_change) if change):
        return False
    lines = _lines_of(path, work)
    return not block.added <= lines if block.added else block.removed <= lines


def _lines_of(path: str, work: Work) -> set[str]:
    return {line.strip() for line in work.source.text(path).splitlines()}
