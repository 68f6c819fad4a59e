"""A comment that says the rest is unchanged, in the place of code that is gone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..bulk import FileEdit
from ..change import Change, once_per_change
from ..layout import is_prose
from .conflicts import fenced_lines

_CUES = (
    "...", "…", "rest ", "remain", "unchanged", "same", "existing", "omitted", "before", "as is",
    "as-is", "previous", "original", "untouched", "brevity", "no change", "unmodified", "other ",
    "as they", "as it ",
)  # fmt: skip
_OPENER = r"""(?:\{?/\*+|//+|\#+|<!--|--|;+|%+|\(\*|\{\#|<%\#|\"\"\"|'''|REM\b)"""
_COMMENT = rf"(?:^\s*(?:{_OPENER}|\*(?=\s)|(?=[\[(]?(?:\.\.\.\s|…)))|\s(?:\#|//|\{{?/\*|<!--))(.*)"
_ELLIPSIS = r"^\W*(?:\.\.\.|…)|(?:\.\.\.|…)\W*$"
_THE_REST = (
    r"(?:rest|remainder|remaining|existing|others?|previous|original|everything|all else|old)"
)
_CODE = (
    r"(?:code|file|module|class(?:es)?|functions?|methods?|implementations?|logic|imports|body"
    r"|helpers|handlers|routes|components?|tests|config\w*|settings|script|contents?|sections?"
    r"|definitions|styles|jobs|steps|services|targets|document)"
)
_KEPT = (
    r"(?:unchanged|unmodified|untouched|(?:the )?same\b|as (?:before|above|is|it (?:is|was))\b"
    r"|as-is|as they (?:are|were)|omitted|elided|not shown|(?:go(?:es)? )?here\b|kept|preserved"
    r"|(?:not|n't) changed?|no changes?|continues?\b|remains?\W*$|stays?\W*$)"
)
# These words mean it wherever code was lost.
_PLAIN = (
    rf"^\W*(?:\w+ ){{0,3}}{_THE_REST}\b(?: \S+){{0,4}}? {_CODE}\b.{{0,40}}?{_KEPT}"
    rf"|^\W*(?:the )?rest of (?:\S+ ){{0,2}}{_CODE}\W*$|for brevity"
    rf"|^\W*(?:keep|leave|retain) (?:\w+ ){{0,2}}{_THE_REST} (?:\S+ ){{0,3}}{_CODE}\W*$"
    rf"|^\W*(?:{_THE_REST} {_CODE}|(?:{_CODE} )?(?:unchanged|same as before))\W*$"
)
# These may describe what code does, so they count only where no code came with them.
_LIKELY = (
    rf"\b(?:{_THE_REST}|{_CODE})\b.{{0,60}}?{_KEPT}|\b(?:unchanged|as before)\W*$"
    rf"|^\W*(?:no (?:\w+ )?changes?|unchanged|same as|nothing (?:else )?change)"
    rf"|(?:keep|leave) .{{0,20}}{_THE_REST}"
)
_LONGEST_COMMENT = 160
_MOST_LINES = 20_000  # comparing lines can take quadratic time
_MANY = 3  # lost lines that an ellipsis alone may stand for


class Elision(NamedTuple):
    line: int
    comment: str
    lost: int  # lines of code


def elisions_in(edit: FileEdit, change: Change) -> Iterator[Elision]:
    comments = dict(_suspects(edit)) if edit.old_text else {}
    old = edit.old_text.split("\n") if comments else []
    if not comments or len(old) > _MOST_LINES:
        return
    shown = set(fenced_lines(edit.lines)) if is_prose(edit.path) else set[int]()
    for before, after in _hunks(old, edit.lines):
        numbers = [at + 1 for at in after if at + 1 in comments and at + 1 not in shown]
        if not numbers:
            continue
        gone = [old[at].strip() for at in before if _is_code(old[at])]
        lost = sum(line not in _lines_now(change) for line in gone)
        written = sum(_is_code(edit.lines[at]) for at in after if at + 1 not in comments)
        for number in numbers:
            if _stands_for_code(comments[number], lost, len(gone), written):
                yield Elision(number, edit.lines[number - 1].strip(), lost)
                break


def _suspects(edit: FileEdit) -> Iterator[tuple[int, str]]:
    for number, line in edit.added_lines():
        lower = line.lower()
        if len(line) > _LONGEST_COMMENT or not any(cue in lower for cue in _CUES):
            continue
        if is_prose(edit.path) and line.lstrip().startswith(("#", "*", "--")):
            continue  # a heading or an item
        comment = re.search(_COMMENT, line)
        words = comment[1].strip().lower() if comment else ""
        if re.search(f"{_ELLIPSIS}|{_PLAIN}|{_LIKELY}", words):
            yield number, words


def _stands_for_code(words: str, lost: int, gone: int, written: int) -> bool:
    if not lost:
        return False
    has_ellipsis = bool(re.search(_ELLIPSIS, words))
    if has_ellipsis and re.search(rf"^\W*(?:the )?{_THE_REST}\b|{_KEPT}", words):
        return gone > written or lost >= _MANY
    if re.search(_PLAIN, words):
        return gone > written
    if re.search(_LIKELY, words):
        return not written
    return not written and lost >= _MANY and not re.search(r"\w", words)


def _hunks(old: list[str], new: list[str]) -> Iterator[tuple[range, range]]:
    """What differs, as indices. Lines without a word, which match by chance, join two parts."""
    from difflib import SequenceMatcher

    old_start = new_start = 0
    for old_at, new_at, size in SequenceMatcher(None, old, new).get_matching_blocks():
        if not size or any(map(_is_code, old[old_at : old_at + size])):
            yield range(old_start, old_at), range(new_start, new_at)
            old_start, new_start = old_at + size, new_at + size


def _is_code(line: str) -> bool:
    is_remark = re.match(r"\s*(?://|/\*|\* |\#(?![\w\[])|<!--|-- |;|(?:pass|end)\s*$)", line)
    return not is_remark and bool(re.search(r"\w", line))


@once_per_change
def _lines_now(change: Change) -> set[str]:
    """Code that moved to another file is not lost."""
    return {line.strip() for edit in change.edits for line in edit.lines}
