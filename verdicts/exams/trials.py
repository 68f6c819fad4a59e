"""The runs of one exam: on the work, again where it fails, and on the base."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from ...core.hashes import text_key
from ...core.records import Standing
from ...evidence.exams.questions import Question
from ...evidence.source import Source
from ...history.answers import StoredAnswer, answers_named, save_answers
from ..request import Request
from .papers import Files, digest_of
from .sitting import Answer, Result, Sitting, sit

_RETRIES = 2
_STANDINGS = {Result.PASSED: Standing.MET, Result.FAILED: Standing.UNMET}


class Trials:
    """Each run is made only once somebody asks for its result."""

    def __init__(self, request: Request, files: Files, source: Source, base: Source | None) -> None:
        self._request = request
        self._files = files
        self._source = source
        self._base = base
        self.seconds = 0.0
        self.on_the_work = self._sit(source)

    def flaky_among(self, failed: Sequence[Answer]) -> set[Question]:
        """Those that pass on another try."""
        if self.on_the_work.seconds >= self._request.time_limit():  # one hangs
            return set()
        failing = {each.question for each in failed if each.result is Result.FAILED}
        flaky: set[Question] = set()
        for _ in range(_RETRIES):
            if still := failing - flaky:
                again = self._sit(self._source, list(still)).answers
                flaky |= still & {each.question for each in again if each.result is Result.PASSED}
        return flaky

    def on_the_base(self, question: Question) -> Standing | None:
        """Untested where it did not load or run there, and None where that is not known."""
        return self._on_the_base.get((question.path, question.name, question.line))

    @cached_property
    def _on_the_base(self) -> dict[tuple[str, str, int], Standing]:
        if self._base is None:
            return {}
        state = self._request.project.state
        both = f"{digest_of(self._files)} {self._base.digest}"
        name = text_key(both, 24)
        answers = answers_named(state, name)
        if not answers:
            is_same = self._base.digest == self._source.digest
            sitting = self.on_the_work if is_same else self._sit(self._base)
            answers = [] if sitting.trouble else list(map(_result_alone, sitting.answers))
            with suppress(OSError):
                save_answers(state, answers, name)
        return {(each.path, each.name, each.line): each.status for each in answers}

    def _sit(self, source: Source, only: Sequence[Question] = ()) -> Sitting:
        sitting = sit(self._request, self._files, source, self._base, only)
        self.seconds = round(self.seconds + sitting.seconds, 3)
        return sitting


def _result_alone(answer: Answer) -> StoredAnswer:
    question = answer.question
    status = _STANDINGS.get(answer.result, Standing.UNTESTED)
    return StoredAnswer("", status, question.path, question.line, question.name, "")
