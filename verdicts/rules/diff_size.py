"""How large a change may be."""

from collections.abc import Iterator

from ...core.records import Finding, Severity
from .catalogue import finding
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    lines = context.change.diff_lines
    most = context.policy.max_diff_lines
    if most and lines > most:
        message = f"The change adds and removes {lines:,} lines, and the policy allows {most:,}."
        yield finding("diff-too-large", Severity.BLOCK, message, about=context.change.files)
