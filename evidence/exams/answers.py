"""What became of each test of an exam."""

from dataclasses import dataclass
from enum import Enum, auto

from .questions import Question


class Result(Enum):
    PASSED = auto()  # with every parameter that ran
    FAILED = auto()
    SKIPPED = auto()
    NOT_LOADED = auto()  # its file or package did not import or compile, or its set-up failed
    NOT_RUN = auto()


@dataclass(frozen=True)
class Answer:
    question: Question
    result: Result
    output: str = ""  # redacted; for a person alone
    # The modules, functions, attributes, arguments or flags whose absence made it fail.
    missing: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()  # of the subtests that gave this result; they may hold values
