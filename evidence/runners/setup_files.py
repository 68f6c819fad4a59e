"""The files that configure the runners, all taken together."""

import posixpath
import re
from functools import cache

from . import all_runners
from .protocol import Setup


class Setups:
    """The set-up of every test runner, or of every linter and type checker."""

    def __init__(self, setups: list[Setup]) -> None:
        self.each = setups
        self._files = re.compile("|".join(each.files for each in setups if each.files))
        self._paths = re.compile("|".join(each.paths for each in setups if each.paths) or "(?!)")

    def has_file(self, path: str) -> bool:
        """Whether the whole of a file is set-up, going by its path."""
        return bool(self._files.fullmatch(posixpath.basename(path)) or self._paths.fullmatch(path))

    def sections_of(self, path: str) -> tuple[str, ...]:
        """How the headings of their sections start, in a shared INI file."""
        name = posixpath.basename(path)
        return tuple(f"[{start}" for each in self.each for start in each.sections.get(name, ()))


@cache
def test_setups() -> Setups:
    return Setups([runner.test_setup for runner in all_runners()])


@cache
def lint_setups() -> Setups:
    return Setups([runner.lint_setup for runner in all_runners()])
