"""Run an exam on a source, in a copy that nothing else runs in."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto

from ...evidence.exams.questions import Question
from ...evidence.source import Source
from ..request import Request
from .papers import Files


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


@dataclass(frozen=True)
class Sitting:
    answers: tuple[Answer, ...]
    # Why the run shows nothing, or not all. An agent may read it, so it quotes no output.
    trouble: str | None = None
    seconds: float = 0.0
    isolation: str | None = None


def sit(
    request: Request,
    files: Files,
    source: Source,
    base: Source | None,
    only: Collection[Question] = (),
) -> Sitting:
    """`base` gives the runner and its set-up. With `only`, other tests may be left out."""
    raise NotImplementedError
