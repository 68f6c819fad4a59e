"""What a change has to pass is made less: a step of CI, or the least coverage."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.records import Finding, Severity
from ...core.redact import redact
from ...core.text import one_line
from ...evidence.bulk import FileEdit
from ...evidence.change import Change
from ...evidence.ci_files import is_ci_file
from ...evidence.layout import is_prose
from ...evidence.unfinished.coverage_bars import lowered_bars
from .catalogue import finding
from .rule import Context

if TYPE_CHECKING:
    from ...evidence.unfinished.ci_checks import LostCheck

_EXCUSE = r"\|\| *(?:true\b|:(?!\S)|exit 0|echo\b)"


def find(context: Context) -> Iterator[Finding]:
    yield from _ci_checks(context.change)
    yield from _coverage_bars(context.change)


def _lost_checks(change: Change) -> "Iterator[LostCheck]":
    if any(is_ci_file(path) and path in change.base for path in change.paths):
        from ...evidence.unfinished.ci_checks import lost_checks

        yield from lost_checks(change)
    if edits := list(filter(_may_excuse_a_script, change.edits)):
        from ...evidence.unfinished.ci_checks import excused_in_scripts

        yield from excused_in_scripts(change, edits)


def _may_excuse_a_script(edit: FileEdit) -> bool:
    if not edit.old_text or is_ci_file(edit.path) or is_prose(edit.path):
        return False
    return any("||" in line and re.search(_EXCUSE, line) for _, line in edit.added_lines())


def _ci_checks(change: Change) -> Iterator[Finding]:
    for lost in _lost_checks(change):
        label = one_line(redact(lost.label), 60)
        message = f"CI no longer runs `{label}`, which {lost.path} did."
        if lost.optional:
            message = f"`{label}` can no longer fail CI, since it {lost.optional} in {lost.path}."
        subject = one_line(redact(f"CI step {' / '.join((*lost.names, label))}"))
        yield finding(
            "ci-weakened", Severity.REVIEW, message, lost.path, lost.line, subject=subject
        )


def _coverage_bars(change: Change) -> Iterator[Finding]:
    """One finding for each file, since its measures are mostly lowered together."""
    by_path = {bar.path: bar for bar in reversed(list(lowered_bars(change)))}
    for path, line, was, now in by_path.values():
        message = f"The coverage bar in {path} went from `{was}` to `{now}`."
        if not now:
            message = f"The coverage bar `{was}` is gone from {path}."
        elif not was:
            message = f"With `{now}`, the coverage bar in {path} fails nothing."
        subject = f"coverage bar in {path}: {now or 'none'}"
        yield finding("coverage-lowered", Severity.REVIEW, message, path, line, subject=subject)
