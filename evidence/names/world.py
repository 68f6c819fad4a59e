"""What the languages have in common: a source, and the gaps that its files refer to."""

import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..bulk import FileEdit, files_with, read_texts
from ..source import Source


@dataclass(frozen=True)
class Gap:
    kind: Literal["name", "import", "attribute", "dependency"]
    name: str  # in full: `os.path.joinpath`
    line: int
    problem: str  # "is not defined"
    is_certain: bool  # the project's own files prove it, whatever is installed


class World(ABC):
    """One language's view of a source. Wherever it cannot tell, it finds no gap."""

    def __init__(self, source: Source, base: Source, root: Path) -> None:
        self.source, self.base, self.root = source, base, root

    @abstractmethod
    def removed_names(self, edit: FileEdit) -> set[str]:
        """What other code could have used in this file, and now cannot."""

    @abstractmethod
    def gaps(self, edit: FileEdit, removed: Collection[str]) -> Iterator[Gap]:
        """At least those on its added lines, and those that involve a removed name."""

    def is_unrecorded(self, path: str) -> bool:
        """Whether it is on disk alone, as ignored and generated files are."""
        try:
            return path not in self.base and (self.root / path).is_file()
        except OSError:
            return False


def is_written(source: Source, word: str, pattern: str, files: str) -> bool:
    """Whether the pattern, which holds this word, is in a file whose name matches `files`."""
    holders = [p for p in files_with(source, [word]) if re.search(files, posixpath.basename(p))]
    return any(re.search(pattern, text, re.M) for text in read_texts(source, holders).values())


def folders_above(path: str) -> Iterable[str]:
    """From a file's own folder to the root, which is ""."""
    while path:
        yield (path := posixpath.dirname(path))


def lost_lines(edit: FileEdit) -> str:
    kept = set(edit.lines)
    return "\n".join(line for line in edit.old_text.split("\n") if line not in kept)


def entries(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (several times faster)
    except (OSError, ValueError):
        return []


def read(file: Path) -> str:
    try:
        return file.read_text(errors="replace") if file.is_file() else ""
    except OSError:
        return ""
