"""Build the source that replay runs: the new code, with the base's tests and their set-up."""

import copy
import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..core.records import CheckKind, Json
from ..core.tables import as_table
from .change import Change
from .checks import Check
from .checks.expansion import expand
from .languages import has_inline_tests
from .layout import is_code
from .runners import all_runners
from .runners.protocol import Key
from .runners.setup_files import lint_setups, test_setups
from .source import folder_of, inside, is_json, is_under
from .syntax.inline_tests import with_base_tests


@dataclass
class Reversal:
    """What goes back to the base."""

    paths: list[str] = field(default_factory=list[str])  # whole files
    contents: dict[str, bytes] = field(default_factory=dict[str, bytes])  # parts of files

    @cached_property
    def touched(self) -> list[str]:
        return [*self.paths, *self.contents]

    @property
    def has_doctests(self) -> bool:
        """Whether the examples in a file of code go back."""
        return any(is_code(path) and not has_inline_tests(path) for path in self.contents)


def reversal(change: Change, check: Check, kind: CheckKind) -> Reversal:
    """What a change did to one check's tests or set-up. Empty where it left them alone."""
    side = _CheckSide(change, check, kind)
    back = Reversal()
    for path in filter(side.can_affect_it, change.paths):
        if side.has_whole_file(path):
            back.paths.append(path)
            continue
        content = side.with_base_parts(path)
        if content is not None:
            back.contents[path] = content
    return back


class _CheckSide:
    """The files, and the parts of shared files, that belong to a check and not to the code."""

    def __init__(self, change: Change, check: Check, kind: CheckKind) -> None:
        self._change = change
        self._check = check
        self._runs_tests = kind not in (CheckKind.LINT, CheckKind.TYPES)
        self._setups = test_setups() if self._runs_tests else lint_setups()
        self._before = expand(check, change.base)
        self._expansions = (self._before, expand(check, change.new))
        self._script_files = {path for each in self._expansions for path in each.files}
        self._script_manifests = {runner.script_manifest for runner in all_runners()}

    def can_affect_it(self, path: str) -> bool:
        """True in the check's folder, directly in a folder above it, and for its scripts."""
        cwd = self._check.cwd
        folder = folder_of(path)
        return is_under(path, cwd) or is_under(cwd, folder) or path in self._script_files

    def has_whole_file(self, path: str) -> bool:
        belongs = self._change.is_test_side if self._runs_tests else self._setups.has_file
        if path in self._script_files or belongs(path):
            return True
        return any(setup.has_changed_file(self._change, path) for setup in self._setups.each)

    def with_base_parts(self, path: str) -> bytes | None:
        """The changed file with the check's parts as in the base. None where they are the same."""
        sections = self._setups.sections_of(path)
        if sections:
            return _with_sections(self._change, path, sections)
        keys = self._keys_in(path)
        if keys:
            return _with_keys(self._change, path, keys)
        if self._runs_tests:
            return with_base_tests(self._change, path, self._runs_doctests)
        return None

    def _keys_in(self, path: str) -> list[Key]:
        change = self._change
        name = posixpath.basename(path)
        keys = [key for setup in self._setups.each for key in setup.changed_keys(change, path)]
        scripts = {key for each in self._expansions for key in each.script_keys.get(name, ())}
        # A package that the change adds has no older scripts or set-up to go back to.
        is_added = path not in change.base and path != inside(self._check.cwd, name)
        if is_added and name in self._script_manifests:
            return []
        # A workspace's script hands over to each package's script of the same name.
        return keys + sorted(scripts)

    @cached_property
    def _runs_doctests(self) -> bool:
        commands = self._before.text
        setups = self._setups.each
        return any(setup.runs_doctests(self._change, self._check, commands) for setup in setups)


def _with_keys(change: Change, path: str, keys: Sequence[Key]) -> bytes | None:
    old = change.base.table(path)
    new = copy.deepcopy(change.new.table(path))
    differing = [key for key in keys if _lookup(old, key) != _lookup(new, key)]
    if not differing or path not in change.new:
        return None
    for key in differing:
        _put(new, key, _lookup(old, key))
    if is_json(path):
        return json.dumps(new, indent=2).encode()
    import tomlkit

    return tomlkit.dumps(new).encode()  # pyright: ignore[reportUnknownMemberType]


def _lookup(table: Json, key: Key) -> Any:
    return as_table(table, *key[:-1]).get(key[-1])


def _put(table: Json, key: Key, value: Any) -> None:
    """Set a value, or with None, remove it."""
    for step in key[:-1]:
        table[step] = as_table(table, step)
        table = table[step]
    table.pop(key[-1], None)
    if value is not None:
        table[key[-1]] = value


def _with_sections(change: Change, path: str, starts: tuple[str, ...]) -> bytes | None:
    old, _ = _split_sections(change.base.text(path), starts)
    new, others = _split_sections(change.new.text(path), starts)
    if old == new:
        return None
    return "".join([*others, *old]).encode()


def _split_sections(text: str, starts: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The sections of an INI file that start in one of these ways, and the rest."""
    sections = [section.rstrip() + "\n" for section in re.split(r"(?m)^(?=\[)", text)]
    wanted = [section for section in sections if section.startswith(starts)]
    others = [section for section in sections if not section.startswith(starts)]
    return wanted, others
