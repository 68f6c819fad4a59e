"""The difference between a base and a source, sorted into tests and code."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..core.records import FileChange
from .bulk import FileEdit, read_edits
from .languages import has_inline_tests
from .layout import belongs_to_tests, is_code
from .source import Source


@dataclass
class Change:
    base: Source
    new: Source
    is_test_side: Callable[[str], bool] = belongs_to_tests

    @cached_property
    def files(self) -> list[FileChange]:
        if self.base.digest == self.new.digest:
            return []
        return self.new.snapshots.changes(self.base.digest, self.new.digest)

    @cached_property
    def paths(self) -> list[str]:
        """Every path that it touches, both ends of a rename included."""
        return sorted({path for file in self.files for path in (file.path, file.old_path) if path})

    @property
    def code_paths(self) -> list[str]:
        return [path for path in self.paths if is_code(path) and not self.is_test_side(path)]

    @property
    def test_paths(self) -> list[str]:
        """The touched files that can hold tests, which in some languages any source file can."""
        return [
            path
            for path in self.paths
            if has_inline_tests(path) or (is_code(path) and self.is_test_side(path))
        ]

    @cached_property
    def added_lines(self) -> dict[str, set[int]]:
        return self.new.snapshots.added_lines(self.base.digest, self.new.digest)

    @cached_property
    def edits(self) -> list[FileEdit]:
        if not self.files:
            return []
        return read_edits(self.base, self.new, self.files, self.added_lines)

    def users_of(self, words: Sequence[str]) -> set[str]:
        """The base's files that hold one of these words, and the changed code that does."""
        if not words:
            return set()
        changed = [p for p in self.code_paths if any(word in self.new.text(p) for word in words)]
        return {*self.base.snapshots.holding(self.base.digest, words), *changed}

    @property
    def diff_lines(self) -> int:
        return sum(file.added + file.removed for file in self.files)

    def added_text(self, path: str) -> Iterator[tuple[int, str]]:
        lines = self.new.text(path).split("\n")
        numbers = sorted(self.added_lines.get(path, ()))
        return ((number, lines[number - 1]) for number in numbers if number <= len(lines))
