"""What was done to a test that its runner does not name, or whose language we do not read."""

import re

from ...evidence.change import Change, once_per_change
from ...evidence.languages.others.switches import switched_off
from ...evidence.layout import belongs_to_tests, is_code, is_test_setup
from ...evidence.syntax.cases import definitions
from ...evidence.syntax.edits import Edit, module_name
from ...evidence.syntax.style import style_of

_NAME = re.compile(r"[^\W\d]\w{2,}")


def unread_files(change: Change, touched: tuple[str, ...]) -> list[str]:
    """The base's scripts and tests among these, in which no test can be told from another."""
    return [path for path in touched if path in change.base and _is_unread(change, path)]


def _is_unread(change: Change, path: str) -> bool:
    if is_test_setup(path):
        return False
    if style_of(path):
        return not definitions(change.base, path)
    is_a_script = change.base.text(path).startswith("#!") or not belongs_to_tests(path)
    return is_code(path) or is_a_script


@once_per_change
def switch_in(change: Change, touched: tuple[str, ...]) -> tuple[str, int | None, str] | None:
    """The file and line at which a check was switched off, and how."""
    for path in unread_files(change, touched):
        switch = switched_off(
            change.base.text(path), change.new.text(change.renames.get(path, path))
        )
        if switch is None:
            continue
        went_with_its_code = switch.lost and all(_uses_a_lost_name(change, x) for x in switch.lost)
        if not went_with_its_code:
            return path, switch.line, f"{path} {switch.words}"
    return None


@once_per_change
def switch_among_tests(change: Change, touched: tuple[str, ...]) -> tuple[str, int, str] | None:
    """The same for tests that we read, where the run does not say which of them fail."""
    for path in touched:
        for test in definitions(change.base, path):
            edit = Edit.between(change, test)
            if not test.looks_like_a_test or edit.after is None:
                continue
            is_off = edit.gained_skip_mark or not edit.after.looks_like_a_test
            if how := "is no longer run" if is_off else edit.gutting():
                return edit.after.path, edit.after.line, f"`{test.name}` {how}"
    return None


def follows_a_name(change: Change, paths: list[str]) -> bool:
    """Whether these files took up a name that is new in the code, or gave up one that left it."""
    old = _names(" ".join(map(change.base.text, paths)))
    new = _names(" ".join(map(change.new.text, paths)))
    was, now = _names_in_code(change)
    return bool((new - old) & (now - was) or (old - new) & (was - now))


def _uses_a_lost_name(change: Change, line: str) -> bool:
    was, now = _names_in_code(change)
    return any(name in was and name not in now for name in _names(line))


@once_per_change
def _names_in_code(change: Change) -> tuple[set[str], set[str]]:
    """Before and after: what the changed files are called, and what they define or call."""
    found: list[set[str]] = []
    for source in (change.base, change.new):
        paths = [path for path in change.code_paths if path in source]
        called = re.findall(r"\b([^\W\d]\w{2,}) ?\(", "\n".join(map(source.text, paths)))
        found.append({*called, *map(module_name, paths)})
    return found[0], found[1]


def _names(text: str) -> set[str]:
    return set(_NAME.findall(text))
