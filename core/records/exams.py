"""Tests that the working agent does not see, and how the work did in them."""

from dataclasses import dataclass
from enum import StrEnum


class ExamKind(StrEnum):
    HIDDEN = "hidden"  # a person's tests, given with --hidden
    EXAMINER = "examiner"  # a model's, written from the request


class Standing(StrEnum):
    MET = "met"
    UNMET = "unmet"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Requirement:
    """A line of the checklist. An agent may read it, so it holds no test's code or values."""

    text: str  # a hidden test's own sentence, or the passage that an examiner's test quotes
    status: Standing
    exam: ExamKind
    reason: str = ""  # why it is untested
    findings: tuple[str, ...] = ()  # the ids of those about its failing tests


@dataclass(frozen=True)
class Cost:
    """What an examiner used. None where it does not say."""

    seconds: float = 0.0
    tokens_in: int | None = None
    tokens_out: int | None = None
    dollars: float | None = None


@dataclass(frozen=True)
class Exam:
    """Tests that the working agent does not see."""

    kind: ExamKind
    digest: str | None = None  # of its files; None where none was written
    passed: int = 0
    failed: int = 0
    dropped: int = 0  # they count neither way
    seconds: float = 0.0  # of running them
    answers: str | None = None  # names the file that has each test's code and output
    examiner: str | None = None
    request_digest: str | None = None
    cost: Cost | None = None  # of writing it; only in the first verdict that uses it
