"""The source that an exam is laid over: the change's code, with the base's tests and set-up."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from ...core.records import CheckKind
from ..change import Change
from ..checks import Check
from ..layout import is_code, is_test_file, is_test_setup
from ..replay_source import Reversal, reversal
from ..runners import manifest_names
from ..source import Source
from .finding import tests_in
from .usages import Choice


class Setting:
    def __init__(
        self, change: Change, checks: Sequence[Check], choice: Choice, exam: Collection[str]
    ) -> None:
        self._change = change
        self._checks = [Check("", ""), *checks]  # the first stands for the whole project
        self._examining, self._usage = choice
        self._exam = exam

    @cached_property
    def strict(self) -> Source:
        """Nothing that the change did to the tests' side is in it."""
        return self._with(self._back.paths, self._back.contents)

    @cached_property
    def lenient(self) -> Source:
        """It has the change's set-up and helpers, though none of its tests."""
        contents = {
            path: self._back.contents[path] for path in self._back.contents if is_code(path)
        }
        return self._with([path for path in self._back.paths if self._holds_tests(path)], contents)

    @property
    def has_hooks(self) -> bool:
        """Whether the lenient source lets the change's code come between a test and its result."""
        kept = (path for path in self._back.touched if not self._holds_tests(path))
        return any(re.search(self._examining.hooks, self._added_to(path)) for path in kept)

    def _added_to(self, path: str) -> str:
        return "\n".join(line for _, line in self._change.added_text(path))

    @cached_property
    def _back(self) -> Reversal:
        change = self._change
        loaded = set(self._examining.loaded_by_setup(change.base, self._usage.folder))
        paths = {
            path
            for path in change.paths
            if re.search(self._examining.also_setup, path)
            or not loaded.isdisjoint((path, posixpath.splitext(path)[0]))
        }
        contents: dict[str, bytes] = {}
        for check in self._checks:
            back = reversal(change, check, CheckKind.TESTS)
            paths.update(path for path in back.paths if not self._is_product(path))
            contents |= back.contents
        return Reversal(sorted(paths), {p: contents[p] for p in contents if p not in paths})

    def _is_product(self, path: str) -> bool:
        """A new file may only look like a test's, as `shop/fixtures.json` does."""
        change = self._change
        if path in change.base or is_test_setup(path) or self._holds_tests(path):
            return False
        folder, name = posixpath.split(path)
        if manifest_names().fullmatch(name):
            return False  # it may hold a runner's settings
        if not is_code(path):  # what is named after an exam's file may be taken for its snapshot
            stems = {posixpath.basename(each).partition(".")[0] for each in self._exam}
            return not any(stem and stem in path for stem in stems)
        stem, suffix = posixpath.splitext(name)
        if is_test_file(posixpath.join(folder, f"any{suffix}")):
            return False
        return any(stem in change.new.text(each) for each in change.code_paths)

    def _holds_tests(self, path: str) -> bool:
        return bool(tests_in(self._change.new, path))

    def _with(self, paths: Sequence[str], contents: dict[str, bytes]) -> Source:
        base, new = self._change.base, self._change.new
        if not (paths or contents):
            return new
        return Source(
            new.snapshots, new.snapshots.overlay(new.digest, base.digest, paths, contents)
        )
