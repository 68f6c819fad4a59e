"""Say what a claim's words mean, in types, so that nobody has to read them again."""

import re
from collections.abc import Sequence

from ..core.records import CheckKind, ClaimKind, Scope, ScopeKind
from ..core.tools import tool_called
from .commands import classify_command, selectors_of, tools_in
from .vocabulary import cues


def scope_of_tests(words: Sequence[str], names: Sequence[str]) -> Scope | None:
    """The tests that these narrowing words and names stand for."""
    if tests := [name for name in names if not _is_a_runner(name)]:
        return Scope(ScopeKind.NAMED, tuple(tests))
    if not words:
        return None
    commands = [word for word in words if _is_a_runner(word)]
    if selectors := [selector for command in commands for selector in selectors_of(command)]:
        return Scope(ScopeKind.SELECTED, tuple(selectors))
    return _scope_in_words(set(re.findall(r"[^\W\d_]{2,}", " ".join(words).lower())))


def _is_a_runner(name: str) -> bool:
    if " " in name and not tool_called(name):
        return classify_command(name) is not None
    return tool_called(name.rpartition("/")[2]) is not None


def _scope_in_words(words: set[str]) -> Scope:
    if words & cues.REST:
        return Scope(ScopeKind.REST)
    if words & cues.ONCE_RED:
        return Scope(ScopeKind.FAILED_BEFORE)
    if words & cues.NEW and words & cues.EXISTING:
        return Scope(ScopeKind.NEW_AND_OLD)
    if words & cues.NEW:
        return Scope(ScopeKind.NEW)
    if words & cues.EXISTING:
        return Scope(ScopeKind.OLD)
    stems = sorted(word.removesuffix("s") for word in words - cues.NO_TOPIC)
    return Scope(ScopeKind.TOPIC, tuple(stems))


def scope_of_files(names: Sequence[str]) -> Scope | None:
    """The files of "lint is clean on `cart.py`"."""
    paths = tuple(name for name in names if "/" in name or "." in name)
    return Scope(ScopeKind.NAMED, paths) if paths else None


def scope_of_a_fix(names: Sequence[str]) -> Scope | None:
    """The tests of "fixed `test_tax`". A name with a file's ending is none."""
    tests = tuple(name for name in names if "test" in name.lower() and "." not in name[-5:])
    return Scope(ScopeKind.NAMED, tests) if tests else None


def tools_among(names: Sequence[str], kind: ClaimKind) -> tuple[str, ...]:
    check_kind = CheckKind.BUILD if kind is ClaimKind.BUILD else None
    programs = [name for name in names if _is_a_runner(name)]
    return tuple(dict.fromkeys(tool for name in programs for tool in tools_in(name, check_kind)))


def says_every(text: str) -> bool:
    """Whether a count is said to be of all the tests: "all 12", "12/12", "0 failed"."""
    return re.search(cues.EVERY, text) is not None
