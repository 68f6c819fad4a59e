"""A name that does not exist, and what a language must give to have such names found."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..bulk import FileEdit
from ..source import Source

MISSING = "does not exist"
UNDEFINED = "is not defined"
UNDECLARED = "is not in the project, installed or declared"
ONLY_DECLARED = "is newly declared, and is neither installed nor locked: it may not exist"


@dataclass(frozen=True)
class UnknownName:
    kind: Literal["name", "import", "attribute", "dependency"]
    name: str  # in full: `os.path.joinpath`
    line: int
    problem: str  # "is not defined"
    is_certain: bool = False  # the project's own files prove it, whatever is installed


class NameChecker(ABC):
    """One language's view of a source. Wherever it cannot tell, it reports nothing."""

    def __init__(self, source: Source, base: Source, root: Path) -> None:
        self.source = source
        self.base = base
        self.root = root  # the project on disk, with its ignored files and installed packages

    @abstractmethod
    def removed_names(self, edit: FileEdit) -> set[str]:
        """What other code could have used in this file, and now cannot."""

    @abstractmethod
    def unknown_names(self, edit: FileEdit, removed: Collection[str]) -> Iterator[UnknownName]:
        """At least those on its added lines, and those that involve a removed name."""
