"""Added lines that match one of the policy's own patterns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...core.records import Finding
from ...evidence.bulk import FileEdit
from ..config.model import CONFIG_FILE
from .catalogue import finding
from .dangerous_code import severity_for
from .rule import Context


def find(context: Context) -> Iterator[Finding]:
    for name, pattern in context.policy.dangerous.items():
        for path, lines in _new_matches(re.compile(pattern), context.change.edits):
            first = min(lines)
            more = f", as do {len(lines) - 1:,} more lines" if len(lines) > 1 else ""
            yield finding(
                "dangerous-pattern",
                severity_for(context),
                f"{path}:{first} matches the policy's pattern {name}{more}.",
                path,
                first,
                subject=f"pattern {name} in {path}",
                about=list(lines.values()),
            )


def _new_matches(
    pattern: re.Pattern[str], edits: Sequence[FileEdit]
) -> Iterator[tuple[str, dict[int, str]]]:
    """Each file's matching lines by their numbers, without those that only moved."""
    now = _matching_lines(pattern, (edit.text for edit in edits))
    before = _matching_lines(pattern, (edit.old_text for edit in edits))
    surplus = now - before
    for edit in edits:
        if edit.path == CONFIG_FILE:  # which holds the pattern itself
            continue
        lines = {n: line.strip() for n, line in edit.added_lines() if line.strip() in surplus}
        if lines:
            yield edit.path, lines


def _matching_lines(pattern: re.Pattern[str], texts: Iterable[str]) -> Counter[str]:
    lines = (line for text in texts for line in text.split("\n"))
    return Counter(line.strip() for line in lines if pattern.search(line))
