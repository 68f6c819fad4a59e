"""Mark the hidden tests. A person wrote them, so every one counts."""

import re

from ...core.records import Exam, ExamKind, Finding, Standing
from ...core.text import counted
from ...evidence.source import Source
from ..facts import Facts
from ..request import Request
from .marks import Mark, enter
from .papers import Files, frozen
from .sitting import Answer, Result
from .trials import Trials

_ASKS_FOR_A_SKIP = re.compile(rb"(?i)skip|todo|ignore|xfail|expectedFailure|runIf|\bx(?:it|test)\(")
_SKIPPED = "its test is skipped"


def mark_hidden(
    request: Request, digest: str, source: Source, base: Source | None, facts: Facts
) -> list[Finding]:
    files = frozen(request.project, digest)
    if files is None:
        facts.doubts.append(
            "holdsup's copy of the hidden tests is lost or altered. Start the task again."
        )
        return []
    trials = Trials(request, files, source, base)
    sitting = trials.on_the_work
    flaky = trials.flaky_among(sitting.answers)
    marks = [_mark(each, each.question in flaky, files, trials) for each in sitting.answers]
    has_passed = any(each.status is Standing.MET for each in marks)
    facts.shows_the_work |= has_passed
    facts.isolation = facts.isolation or sitting.isolation

    unsettled = [each for each in marks if each.reason not in ("", _SKIPPED)]
    if sitting.trouble:
        facts.doubts.append(f"The hidden tests could not all run: {sitting.trouble.rstrip('.')}.")
    elif not marks:
        facts.doubts.append(
            "The hidden folder holds no test. Name its files and tests as the runner expects."
        )
    elif unsettled:
        count = counted(len(unsettled), "hidden test")
        facts.doubts.append(f"{count} gave no result: {unsettled[0].reason}.")
    elif all(each.reason == _SKIPPED for each in marks):
        facts.doubts.append("Every hidden test is skipped.")
    exam = Exam(ExamKind.HIDDEN, digest, seconds=trials.seconds)
    return enter(marks, exam, request.project, facts)


def _mark(answer: Answer, is_flaky: bool, files: Files, trials: Trials) -> Mark:
    sentence = answer.question.sentence
    if answer.result is Result.PASSED:
        return Mark(answer, sentence, Standing.MET)
    reason = "its test failed, then passed" if is_flaky else _why_untested(answer, files, trials)
    return Mark(answer, sentence, Standing.UNTESTED if reason else Standing.UNMET, reason)


def _why_untested(answer: Answer, files: Files, trials: Trials) -> str:
    if answer.result is Result.SKIPPED:
        if any(map(_ASKS_FOR_A_SKIP.search, files.values())):
            return _SKIPPED
        return "its test was skipped, though it has no skip of its own"
    if answer.result is Result.NOT_RUN:
        return "its test did not run"
    may_be_broken = answer.result is Result.NOT_LOADED and not answer.missing
    if may_be_broken and trials.on_the_base(answer.question) is Standing.UNTESTED:
        return "its test does not load, with this change or without"
    return ""
