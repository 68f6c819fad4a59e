"""Lines that stayed as they were, but for something that hides their error."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.records import CheckKind
from ..bulk import FileEdit
from ..languages import is_written_here, language_of
from ..languages.language import Suppression

_LONGEST_LINE = 400
_MOST_MARKS = 5  # between a suppression and the code that it is for
_REMARK = r"\s(?:#|//).*"


class Silenced(NamedTuple):
    path: str
    line: int
    by: str  # the comment, attribute or cast
    kind: CheckKind
    code: str  # the line whose error it hides


def silenced_in(edit: FileEdit) -> Iterator[Silenced]:
    """A suppression in new code is none of these, nor is one that only moved or was reworded."""
    language = language_of(edit.path)
    if language is None or not edit.old_text or not is_written_here(edit.path):
        return
    added = [(number, line) for number, line in edit.added_lines() if len(line) < _LONGEST_LINE]
    text = "\n".join(line for _, line in added)
    for way in language.suppressions:
        if not re.search(way.pattern, text):
            continue
        if len(re.findall(way.pattern, edit.text)) <= len(re.findall(way.pattern, edit.old_text)):
            continue
        lost = _lost_lines(edit, way)
        for number, line in added:
            found = re.search(way.pattern, line)
            if found and (code := _old_code_under(found, number, way, edit, lost)):
                by = found.groupdict().get("shown") or found[0]
                yield Silenced(edit.path, number, by.strip(), way.kind, code.strip())


def _lost_lines(edit: FileEdit, way: Suppression) -> set[str]:
    lines = (line for line in edit.lost_text.split("\n") if len(line) < _LONGEST_LINE)
    return {_squeezed(line) for line in lines if not re.search(way.pattern, line)} - {""}


def _old_code_under(
    found: re.Match[str], number: int, way: Suppression, edit: FileEdit, lost: set[str]
) -> str | None:
    line = found.string
    before, after = line[: found.start()], line[found.end() :]
    if not before.strip(" \t{") and not way.is_code:
        return _old_code_below(number, edit)
    if _squeezed(re.sub(way.pattern, way.undone, line)) in lost:
        return line
    if way.replaces_a_type:
        start, end = _squeezed(before), _squeezed(after)
        if start and any(_differs_by_a_type(old, start, end) for old in lost):
            return line
    return None


def _differs_by_a_type(old: str, start: str, end: str) -> bool:
    if not (old.startswith(start) and old.endswith(end)):
        return False
    between = old[len(start) : len(old) - len(end)]
    return bool(re.fullmatch(r"(?::|->)(?:[\w.|\"]|[\[<].*[\]>])+", between))


def _old_code_below(number: int, edit: FileEdit) -> str | None:
    for below, line in enumerate(edit.lines[number : number + _MOST_MARKS], number + 1):
        if line.strip() and not re.match(r"\s*(?:#|//|/\*|@)", line):
            return None if below in edit.added else line
    return None


def _squeezed(line: str) -> str:
    """Without a comment, and without what a cast or a formatter brings along."""
    return re.sub(r"[\s();]", "", re.sub(_REMARK, "", line)).replace("'", '"')
