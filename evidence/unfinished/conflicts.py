"""The markers of a merge conflict, where they are not shown on purpose."""

import re
from collections.abc import Callable, Iterator

from ..layout import is_code, is_prose, is_test_setup

MARKS = ("<<<<<<<", ">>>>>>>")

_MARKER = r"(?m)^(?:<{7}|>{7})(?: (?![<>\s])(?P<label>.*))?$"
_EDIT_BLOCK = ("SEARCH", "REPLACE", "ORIGINAL", "UPDATED")  # the same marks, in prompts
_SAMPLES = r"(?i)\.(?:patch|diff|rej|orig|snap|log)$|(?:^|/)(?:examples?|samples?)/.*conflict"
_ABOUT_CONFLICTS = r"(?i)conflict markers?|markers? (?:look|like)|looks? like this"
_FENCE = r"\s*(?:```|~~~|</?pre\b)"
_DOCUMENTS = r"(?i)(?:^|/)docs?/|\.txt$"
_OPENS_A_TEXT = r"""(?<!<)<<[-~]?\s*['"\\]?([A-Z_]{2,})\b"""


def markers_in(path: str, text: str, is_test_side: Callable[[str], bool]) -> list[tuple[int, str]]:
    """Each line that opens or closes a conflict, with its number. `=======` may be an underline."""
    if not any(mark in text for mark in MARKS) or re.search(_SAMPLES, path):
        return []
    if is_test_side(path) and not (is_code(path) or is_test_setup(path)):
        return []
    found = [each for each in _markers(text) if not each[1].endswith(_EDIT_BLOCK)]
    if {line for _, line in found} < set(MARKS):  # without a label or a partner, it underlines
        return []
    shown = _shown_lines(path, text, [number for number, _ in found])
    return [(number, line) for number, line in found if number not in shown]


def _markers(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(MARKS) and re.match(_MARKER, line):
            yield number, line.rstrip()


def _shown_lines(path: str, text: str, numbers: list[int]) -> set[int]:
    lines = text.split("\n")
    if is_prose(path) or (re.search(_DOCUMENTS, path) and not is_code(path)):
        return set(numbers if re.search(_ABOUT_CONFLICTS, text) else fenced_lines(lines))
    if not is_code(path):
        return set()
    return {*_here_documents(lines), *_in_strings(path, text, numbers)}


def fenced_lines(lines: list[str]) -> Iterator[int]:
    """The numbers of a document's lines that stand in a block of code."""
    is_inside = False
    for number, line in enumerate(lines, 1):
        if re.match(_FENCE, line):
            is_inside = not is_inside
        elif is_inside:
            yield number


def _here_documents(lines: list[str]) -> Iterator[int]:
    closing, start = "", 0
    for number, line in enumerate(lines, 1):
        if closing and line.strip(" \t;") == closing:
            yield from range(start, number)
            closing = ""
        elif not closing and (opening := re.search(_OPENS_A_TEXT, line)):
            closing, start = opening[1], number


def _in_strings(path: str, text: str, numbers: list[int]) -> Iterator[int]:
    from ..syntax import trees
    from ..syntax.grammar import grammar_of

    grammar = grammar_of(path)
    root = grammar.parse(path, text) if grammar else None
    if grammar is None or root is None:
        return
    for number in numbers:
        node = root.descendant_for_point_range((number - 1, 0), (number - 1, 1))
        if node and (node.type in grammar.strings or trees.enclosing(node, grammar.strings)):
            yield number
