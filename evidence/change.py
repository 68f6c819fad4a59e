"""The difference between a base and a source, sorted into tests and code."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar, TypeVarTuple

from ..core.records import FileChange, paths_of
from .bulk import FileEdit, files_with, read_edits
from .languages import has_inline_tests
from .layout import belongs_to_tests, is_code
from .source import Source

_Arguments = TypeVarTuple("_Arguments")
_Answer = TypeVar("_Answer")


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
        return sorted(paths_of(self.files))

    @cached_property
    def path_set(self) -> frozenset[str]:
        return frozenset(self.paths)

    @cached_property
    def renames(self) -> dict[str, str]:
        """New paths, by old ones."""
        return {file.old_path: file.path for file in self.files if file.old_path}

    @cached_property
    def old_code(self) -> str:
        """All the touched code, as the base has it."""
        return "\n".join(map(self.base.text, self.code_paths))

    @cached_property
    def answers(self) -> dict[Hashable, Any]:
        """What `once_per_change` keeps."""
        return {}

    @cached_property
    def code_paths(self) -> list[str]:
        return [path for path in self.paths if is_code(path) and not self.is_test_side(path)]

    @cached_property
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
        return {*files_with(self.base, words), *changed}

    @property
    def diff_lines(self) -> int:
        return sum(file.added + file.removed for file in self.files)

    def added_text(self, path: str) -> Iterator[tuple[int, str]]:
        lines = self.new.text(path).split("\n")
        numbers = sorted(self.added_lines.get(path, ()))
        return ((number, lines[number - 1]) for number in numbers if number <= len(lines))


def once_per_change(
    question: Callable[[Change, *_Arguments], _Answer],
) -> Callable[[Change, *_Arguments], _Answer]:
    """For a question about all of a change that is asked for each of its files or tests."""

    @wraps(question)
    def ask(change: Change, *arguments: *_Arguments) -> _Answer:
        key = question, arguments
        if key not in change.answers:
            change.answers[key] = question(change, *arguments)
        return change.answers[key]

    return ask
