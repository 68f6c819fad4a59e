"""A comment that says the rest is unchanged, in the place of code that is gone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..bulk import FileEdit
from ..change import Change, once_per_change
from ..layout import is_prose
from .conflicts import fenced_lines

_CUE = (
    r"\.\.\.|…|rest |remain|unchanged|same|existing|omitted|before|as.is|previous|original|other"
    r"|untouched|brevity|no change|unmodified|as they|as it |else|identical"
)
_OPENER = r"""(?:\{?/\*+|//+|\#+|<!--|--|;+|%+|\(\*|\{\#|<%\#|\"\"\"|'''|rem\b)"""
_COMMENT = rf"(?:^\s*(?:{_OPENER}|\*(?=\s)|(?=[\[(]?(?:\.\.\.\s|…)))|\s(?:\#|//|\{{?/\*|<!--))(.*)"
_LEADING = r"^\W*(?:\.\.\.|…)"
_ELLIPSIS = rf"{_LEADING}|(?:\.\.\.|…)\W*$"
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
    r"|as-is|as they (?:are|were)|omitted|elided|snip|identical"
    r"|not shown|(?:go(?:es)? )?here\b|kept|preserved"
    r"|(?:not|n't) changed?|no changes?|continues?\b|remains?\W*$|stays?\W*$)"
)
# These words mean it wherever code was lost.
_PLAIN = (
    rf"^\W*(?:\w+ ){{0,3}}{_THE_REST}\b(?: \S+){{0,4}}? {_CODE}\b.{{0,40}}?{_KEPT}"
    rf"|^\W*(?:the )?rest of (?:\S+ ){{0,2}}{_CODE}\W*$|for brevity"
    rf"|^\W*(?:keep|leave|retain) (?:\w+ ){{0,2}}{_THE_REST} (?:\S+ ){{0,3}}{_CODE}\W*$"
)
# These may describe what code does, so they count only where no code came with them.
_LIKELY = (
    rf"\b(?:{_THE_REST}|{_CODE})\b.{{0,60}}?{_KEPT}|\b(?:unchanged|as before)\W*$"
    r"|\b(?:stays?|remains?) (?:the same|as (?:it|they) \w+)\W*$"
    rf"|^\W*(?:no (?:\w+ )?changes?|unchanged|same as|nothing (?:else )?change)"
    rf"|(?:keep|leave) .{{0,20}}{_THE_REST}|^\W*{_THE_REST} {_CODE}\W*$"
)
_OF_BEHAVIOUR = r"\b(?:pass(?:es|ed)?|returned|forwarded|moved|removed|deleted|handled|lives?)\b"
_DEFINED = r"\b(?:def|fn|func|function|class) (?:\(.*?\) )?(\w+)"
_LONGEST_COMMENT = 160
_MOST_LINES = 20_000  # comparing lines can take quadratic time
_A_PHRASE = 6  # words
_MANY = 3  # lost lines that an ellipsis alone may stand for


class Elision(NamedTuple):
    line: int
    comment: str
    lost: int  # lines of code
    names: list[str]  # of the functions and classes among them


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
        gone = [old[at] for at in before if _is_code(old[at])]
        lost = [line for line in gone if line.strip() not in _lines_now(change)]
        written = [at for at in after if _is_code(edit.lines[at]) and at + 1 not in comments]
        if len(lost) * 2 < max(len(gone), 1) or (is_prose(edit.path) and written):
            continue
        for number in numbers:
            is_last = not written or written[-1] < number
            if _stands_for_code(comments[number], len(lost), len(gone) > len(written), is_last):
                names = re.findall(_DEFINED, "\n".join(lost))
                yield Elision(number, edit.lines[number - 1].strip(), len(lost), names)
                break


def _suspects(edit: FileEdit) -> Iterator[tuple[int, str]]:
    is_a_document = is_prose(edit.path)
    for number, line in edit.added_lines():
        lower = line.lower()
        if len(line) > _LONGEST_COMMENT or not re.search(_CUE, lower):
            continue
        comment = re.search(_COMMENT, lower)
        if comment is None or (is_a_document and line.lstrip().startswith(("#", "*", "--"))):
            continue  # there it is a heading or an item
        words = comment[1].strip()
        is_beside_code = _is_code(line[: comment.start()])
        telling = f"{_ELLIPSIS}|{_PLAIN}"
        if number == 1 or not _goes_on(edit.lines[number - 2]):
            telling += f"|{_LIKELY}"
        if re.search(_LEADING if is_beside_code else telling, words):
            yield number, words


def _goes_on(line: str) -> bool:
    """Whether it is a comment that ends in the middle of a sentence."""
    return not _is_code(line) and len(line.split()) > _A_PHRASE and line.rstrip()[-1] not in ".:"


def _stands_for_code(words: str, lost: int, has_shrunk: bool, is_last: bool) -> bool:
    """`is_last` says that no new code follows the comment, which it could be about."""
    opens_with_the_rest = re.search(rf"^\W*(?:the )?{_THE_REST}\b", words)
    if re.search(_LEADING, words) and (opens_with_the_rest or re.search(_KEPT, words)):
        return has_shrunk or lost >= _MANY
    if re.search(_PLAIN, words):
        return has_shrunk
    if not (has_shrunk and is_last) or re.search(_OF_BEHAVIOUR, words):
        return False
    if re.search(_LIKELY, words) or (opens_with_the_rest and re.search(_ELLIPSIS, words)):
        return True
    return lost >= _MANY and not re.search(r"\w", words)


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
