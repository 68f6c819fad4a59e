"""The coverage bars that a change lowers, removes or switches off."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..bulk import FileEdit, preload
from ..change import Change
from ..layout import is_code, is_prose
from ..runners.formats.coverage_bars import (
    CODE,
    FILE_CUE,
    LINE_CUE,
    SETTINGS,
    Bar,
    bars_in,
    switches_in,
)
from ..source import folder_of, inside

_NO_SETTINGS = r"(?:^|/)(?:fixtures?|testdata|examples?|templates?)/|lock\b|\.(?:txt|html|jsonl)$"
_LONGEST = 200_000  # characters


class LowerBar(NamedTuple):
    path: str
    line: int | None
    was: str  # empty where a new setting switches the bar off
    now: str  # empty where the bar is gone


def lowered_bars(change: Change) -> Iterator[LowerBar]:
    edits = list(filter(_may_hold_a_bar, change.edits))
    old = [bar for edit in edits for bar in bars_in(edit.path, edit.old_text)]
    new = [bar for edit in edits for bar in bars_in(edit.path, edit.text)]
    gained = _without(new, old)
    has_new_bar = [bar for bar in gained if bar.path not in {each.path for each in old}]
    for bar in sorted(_without(old, new), key=lambda bar: -(bar.value or 0)):
        if bar.value is None:
            continue
        alike = [each for each in gained if each.measure == bar.measure]
        here = [each for each in alike if each.path == bar.path]
        heirs = here or alike or [each for each in gained if not (each.measure and bar.measure)]
        if heirs:
            heir = max(heirs, key=lambda each: 101 if each.value is None else each.value)
            if here:
                gained.remove(heir)
            if heir.value is not None and heir.value < bar.value:
                yield LowerBar(heir.path, heir.line, bar.text, heir.text)
        elif bar.value > 0 and not (has_new_bar or _is_needless(bar, new, change)):
            yield LowerBar(bar.path, None, bar.text, "")
    yield from _overridden(has_new_bar, edits, change)
    for edit in edits:
        switches = switches_in(edit.text) if edit.old_text else []
        if len(switches) > len(switches_in(edit.old_text)) and _had_a_bar(edit, old):
            number, text = next((each for each in switches if each[0] in edit.added), switches[0])
            yield LowerBar(edit.path, number, "", text)


def _may_hold_a_bar(edit: FileEdit) -> bool:
    path = edit.path
    if is_prose(path) or (is_code(path) and not re.search(CODE, path)):
        return False
    if max(len(edit.text), len(edit.old_text)) > _LONGEST or re.search(_NO_SETTINGS, path):
        return False
    differing = "\n".join([edit.lost_text, *(line for _, line in edit.added_lines())]).lower()
    if not re.search(LINE_CUE, differing):
        return False
    return bool(re.search(FILE_CUE, f"{path}\n{edit.old_text}\n{edit.text}".lower()))


def _without(bars: Sequence[Bar], others: Sequence[Bar]) -> list[Bar]:
    left = Counter((bar.path, bar.measure, bar.value) for bar in others)
    kept: list[Bar] = []
    for bar in bars:
        left[bar.path, bar.measure, bar.value] -= 1
        if left[bar.path, bar.measure, bar.value] < 0:
            kept.append(bar)
    return kept


def _had_a_bar(edit: FileEdit, old: Sequence[Bar]) -> bool:
    return any(bar.path == edit.path for bar in old)


def _is_needless(bar: Bar, new: Sequence[Bar], change: Change) -> bool:
    """Its package is gone, or the same bar was set twice."""
    folder = folder_of(bar.path)
    if not change.new.has_folder(folder) and not folder.startswith("."):
        return True
    elsewhere = [each for each in new if each.path != bar.path or each.text == bar.text]
    standing = (*elsewhere, *_in_settings(change, folder))
    return any(
        each.measure == bar.measure and (each.value or 0) >= (bar.value or 0) for each in standing
    )


def _in_settings(change: Change, folder: str) -> list[Bar]:
    """The bars in files that the change leaves alone."""
    paths = {inside(each, name) for each in (folder, ".") for name in SETTINGS} - change.path_set
    preload(change.new, paths)
    return [bar for path in sorted(paths) for bar in bars_in(path, change.new.text(path))]


def _overridden(
    bars: Sequence[Bar], edits: Sequence[FileEdit], change: Change
) -> Iterator[LowerBar]:
    """An old command gains a flag, which goes before the bar in the settings."""
    by_path = {edit.path: edit for edit in edits}
    for bar in bars:
        edit = by_path[bar.path]
        if bar.value is None or not bar.text.startswith("--"):
            continue
        command = edit.lines[bar.line - 1].replace(bar.text, "").split()
        if command not in [line.split() for line in edit.lost_text.split("\n")]:
            continue
        for other in _in_settings(change, "."):
            if other.measure == bar.measure and (other.value or 0) > bar.value:
                yield LowerBar(bar.path, bar.line, other.text, bar.text)
                break
