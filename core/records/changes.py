"""A change, and what was found in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from .storing import UNSTORED


@dataclass(frozen=True)
class Base:
    """What the change is measured against."""

    description: str  # "HEAD (1a2b3c4)", "the merge base with main (1a2b3c4)"
    digest: str | None = None
    commit: str | None = None


@dataclass(frozen=True)
class FileChange:
    path: str
    status: str  # added, modified, deleted or renamed
    added: int = 0  # lines
    removed: int = 0
    old_path: str | None = None


def paths_of(changes: Iterable[FileChange]) -> set[str]:
    """Both ends of a rename are among them."""
    return {path for each in changes for path in (each.path, each.old_path) if path}


class Radius(StrEnum):
    """How far a change can reach."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True)
class FileCoverage:
    """The statements that a change adds to one file, by their first lines."""

    path: str
    measured: bool  # false where there is no data, and so no line below
    tested: tuple[int, ...] = ()
    untested: tuple[int, ...] = ()


class Severity(StrEnum):
    BLOCK = "block"
    REVIEW = "review"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str  # one sentence that a person can act on
    path: str | None = None
    line: int | None = None
    subject: str = ""  # the test or code that it is about, stable from turn to turn
    id: str = ""  # what `holdsup accept` takes
    # What was found, where the message goes on to give advice.
    fact: str = field(default="", repr=False, compare=False, metadata=UNSTORED)
