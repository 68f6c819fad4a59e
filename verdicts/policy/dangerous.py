"""Dangerous code that a change adds."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ...core.records import Finding, Severity
from ...evidence.bulk import FileEdit
from ...evidence.change import Change
from ..config.model import CONFIG_FILE
from ..request import Request
from ..rules.catalogue import finding

if TYPE_CHECKING:
    from ...evidence.hazards import Hazard

_DEEDS = {
    "eval": "runs data as code",
    "shell": "builds a shell command from data",
    "deserialise": "deserialises in a way that can run code",
    "write": "writes outside the project",
    "network": "makes a new network call",
}


def dangerous_findings(change: Change, request: Request) -> Iterator[Finding]:
    severity = Severity.NOTE if request.options.trust else Severity.REVIEW
    numbering = Counter[str]()
    for edit, hazard in _new_hazards([edit for edit in change.edits if edit.language]):
        line, target = hazard.lines[0], hazard.target and f", to {hazard.target}"
        subject = f"{hazard.name} in {hazard.function or 'the top level'} of {edit.path}"
        numbering[subject] += 1
        yield finding(
            f"dangerous-{hazard.kind}",
            Severity.NOTE if change.is_test_side(edit.path) else severity,
            f"{edit.path}:{line} {_DEEDS[hazard.kind]} ({hazard.name}{target}).",
            edit.path,
            line,
            subject=f"{subject}, {numbering[subject]}",
            about=_code(hazard),
        )
    for name, pattern in request.config.policy.dangerous.items():
        for edit, lines in _new_matches(re.compile(pattern), change.edits):
            first, more = (
                min(lines),
                f", as do {len(lines) - 1:,} more lines" if len(lines) > 1 else "",
            )
            message = f"{edit.path}:{first} matches the policy's pattern {name}{more}."
            subject, about = f"pattern {name} in {edit.path}", list(lines.values())
            yield finding(
                "dangerous-pattern",
                severity,
                message,
                edit.path,
                first,
                subject=subject,
                about=about,
            )


def _new_hazards(edits: Sequence[FileEdit]) -> Iterator[tuple[FileEdit, "Hazard"]]:
    """Those that are neither moved from a touched file, nor an edit of a call that was there."""
    if not edits:
        return
    from ...evidence.hazards import find_hazards

    now = [(edit, hazard) for edit in edits for hazard in find_hazards(edit.path, edit.text)]
    if not now:
        return
    before = [(e, hazard) for e in edits for hazard in find_hazards(e.old_path, e.old_text)]
    hosts = {hazard.target for _, hazard in before if hazard.kind == "network"}
    online = {edit.path for edit, hazard in before if hazard.kind == "network"}
    now.sort(key=lambda pair: any(line in pair[0].added for line in pair[1].lines))
    for likeness in (_same_code, _same_place):
        unmatched = Counter(likeness(*pair) for pair in before)
        now = [pair for pair in now if not _take(unmatched, likeness(*pair))]
        before = [pair for pair in before if _take(unmatched, likeness(*pair))]
    for edit, hazard in now:
        # In a file that is online already, only another host is news.
        is_usual = edit.path in online and (not hazard.target or hazard.target in hosts)
        if hazard.kind != "network" or not is_usual:
            yield edit, hazard


def _same_code(_: FileEdit, hazard: "Hazard") -> object:
    return hazard.kind, hazard.target, _code(hazard)


def _same_place(edit: FileEdit, hazard: "Hazard") -> object:
    return hazard.kind, hazard.target, edit.path, hazard.function


def _take(stock: Counter[object], key: object) -> bool:
    stock[key] -= 1
    return stock[key] >= 0


def _code(hazard: "Hazard") -> tuple[str, ...]:
    return hazard.code


def _new_matches(
    pattern: re.Pattern[str], edits: Sequence[FileEdit]
) -> Iterator[tuple[FileEdit, dict[int, str]]]:
    def matching(texts: Iterator[str]) -> Counter[str]:
        return Counter(
            line.strip() for t in texts for line in t.split("\n") if pattern.search(line)
        )

    surplus = matching(edit.text for edit in edits) - matching(edit.old_text for edit in edits)
    for edit in edits:
        lines = {n: line.strip() for n, line in edit.added_lines() if line.strip() in surplus}
        if lines and edit.path != CONFIG_FILE:  # which holds the pattern itself
            yield edit, lines
