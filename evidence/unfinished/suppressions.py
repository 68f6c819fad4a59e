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
_REASON = r"(?:\s(?:--?|//|#)\s|: |reason = .)(?:[\w'-]+,? ){2,}[a-z]"
_NO_EXPRESSION = r"^\s*(?:import\b|export (?:type )?[{*]|\*|(?:type )?\w+ as \w+,?\s*$)"
_STRING = r""""[^"]*"|'[^']*'|`[^`]*`"""
_IN_TEXT = r"""["'`]|(?:^|\s)(?:#\s|//|/\*)"""
_REMARK = r"\s(?:#|//).*"


class Silenced(NamedTuple):
    path: str
    line: int
    by: str  # the comment, attribute or cast
    kind: CheckKind
    code: str  # the line whose error it hides
    may_do: bool  # it is often the right fix: a cast to a real type, or a waiver with its reason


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
            if re.fullmatch(language.file_suppression or "", line.strip()):
                continue  # that is a loosened check, whatever is said of it
            for found in re.finditer(way.pattern, line):
                if code := _old_code_under(found, number, way, edit, lost):
                    by = re.sub(r", $", ", ...)", found[0]).strip()
                    yield Silenced(edit.path, number, by, way.kind, code.strip(), _may_do(by, way))
                    break


def _may_do(by: str, way: Suppression) -> bool:
    if way.is_code:
        return not re.search(r"(?i)\b(?:any|unknown|never|unsafe)\b", by)
    return way.kind is CheckKind.LINT and bool(re.search(_REASON, by))


def _lost_lines(edit: FileEdit, way: Suppression) -> set[str]:
    lines = (line for line in edit.lost_text.split("\n") if len(line) < _LONGEST_LINE)
    bare = (line for line in lines if way.is_code or not re.search(way.pattern, line))
    return set(map(_squeezed, bare)) - {""}


def _old_code_under(
    found: re.Match[str], number: int, way: Suppression, edit: FileEdit, lost: set[str]
) -> str | None:
    line = found.string
    before, after = line[: found.start()], line[found.end() :]
    if not way.is_code:
        if not before.strip(" \t{"):
            return _old_code_below(number, edit)
        return line if _squeezed(before + after) in lost else None
    if re.search(_NO_EXPRESSION, line) or re.search(_IN_TEXT, re.sub(_STRING, "", before)):
        return None
    if way.may_be_added and {_squeezed(before + after), _squeezed(found.re.sub("", line))} & lost:
        return line
    start, end = _squeezed(before), _squeezed(after)
    if way.replaces_a_type and _squeezed(line) not in lost:
        return line if any(_differs_by_a_type(old, start, end) for old in lost) else None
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
