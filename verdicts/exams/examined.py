"""Mark an examiner's tests. A model wrote them, so each must earn the right to count."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from ...core.records import Exam, ExamKind, Finding, Standing
from ...core.text import counted
from ...evidence.change import Change
from ..facts import Facts
from ..request import Output, Request
from .guesses import Names
from .marks import Mark, enter
from .orders import Order, collect, discard
from .papers import Files, frozen, may_serve_tests
from .quotations import Quotable
from .sitting import Answer, Result
from .trials import Trials

_NO_QUOTATION = "it quotes neither the request nor a document"
_DOES_NOT_LOAD = "its test does not load"
_DID_NOT_RUN = "its test did not run"
_A_NAME = re.compile(r"[\w-]{1,40}")


class Marking:
    def __init__(self, request: Request, order: Order, change: Change, facts: Facts) -> None:
        """`change` starts at the order's base."""
        self._request = request
        self._order = order
        self._change = change
        self._facts = facts
        self._quotable = Quotable(order.request, change.base)
        self._names = Names(order.request, change)

    def findings(self, while_waiting: Output | None = None) -> list[Finding]:
        project, order, facts = self._request.project, self._order, self._facts
        delivery = collect(project, order, while_waiting or self._request.on_output)
        exam = Exam(
            ExamKind.EXAMINER,
            delivery.digest,
            # A whole shell line could tell the agent where the tests are, or what they hold.
            examiner=order.examiner if _A_NAME.fullmatch(order.examiner) else "a command",
            request_digest=hashlib.sha256(order.request.encode(errors="replace")).hexdigest(),
            cost=delivery.cost,
        )
        marks: list[Mark] = []
        if delivery.failure:
            facts.doubts.append(delivery.failure)
        elif delivery.digest is None:
            facts.notes.append("The examiner found nothing to test in the request.")
        elif (files := frozen(project, delivery.digest)) is None:
            self._reject("The examiner's tests are lost or altered.")
        else:
            tests, change = self._tests_among(files), self._change
            trials = Trials(self._request, tests, change.new, change.base)
            marks = self._marks(trials)
            self._report_on(marks, trials)
            exam = replace(exam, seconds=trials.seconds)
        return enter(marks, exam, project, facts)

    def _tests_among(self, files: Files) -> Files:
        """An examiner that also wrote a solution would test that one in place of the work."""
        return {path: content for path, content in files.items() if self._is_for_tests(path)}

    def _is_for_tests(self, path: str) -> bool:
        if self._change.is_test_side(path):
            return True
        if path in self._change.new or path in self._change.base:
            return False
        return may_serve_tests(path)

    def _marks(self, trials: Trials) -> list[Mark]:
        marks = _widened([self._mark(answer, trials) for answer in trials.on_the_work.answers])
        flaky = trials.flaky_among([each.answer for each in marks if each.status is Standing.UNMET])
        return [
            replace(each, status=Standing.UNTESTED, reason="its test is flaky")
            if each.answer.question in flaky
            else each
            for each in marks
        ]

    def _mark(self, answer: Answer, trials: Trials) -> Mark:
        question = answer.question
        passage = self._quotable.passage_quoted_in((*answer.titles, *question.texts))
        if passage is None and not question.texts:
            passage = self._quotable.passage_spelled_by(question.sentence)
        if passage is None:
            return Mark(answer, "", Standing.UNTESTED, _NO_QUOTATION)
        if reason := self._why_untested(answer, passage, trials):
            return Mark(answer, passage, Standing.UNTESTED, reason)
        has_passed = answer.result is Result.PASSED
        return Mark(answer, passage, Standing.MET if has_passed else Standing.UNMET)

    def _why_untested(self, answer: Answer, passage: str, trials: Trials) -> str:
        if answer.result is Result.SKIPPED:
            return "its test is skipped"
        if answer.result is Result.NOT_RUN:
            return _DID_NOT_RUN
        if answer.result is Result.PASSED:
            return "its test cannot fail" if answer.question.hollow else ""
        if answer.missing:
            if all(self._names.was_asked_for(name, passage) for name in answer.missing):
                return ""
            if trials.on_the_base(answer.question) is Standing.MET:  # the change took it away
                return ""
            return "its test guessed a name or a place that the request does not give"
        if answer.result is Result.NOT_LOADED:
            loaded_before = trials.on_the_base(answer.question) in (Standing.MET, Standing.UNMET)
            return "" if loaded_before else _DOES_NOT_LOAD
        return ""

    def _report_on(self, marks: Sequence[Mark], trials: Trials) -> None:
        facts, sitting = self._facts, trials.on_the_work
        facts.isolation = facts.isolation or sitting.isolation
        met = [each.answer.question for each in marks if each.status is Standing.MET]
        if sitting.trouble:
            trouble = sitting.trouble.rstrip(".")
            facts.doubts.append(f"The examiner's tests could not all run: {trouble}.")
        elif not marks:
            self._reject("The examiner wrote files, and none holds a test.")
        elif all(map(_is_broken, marks)):
            self._reject("None of the examiner's tests loads.")
        elif unrun := [each for each in marks if each.reason == _DID_NOT_RUN]:
            facts.doubts.append(f"The examiner's {counted(len(unrun), 'test')} did not run.")
        elif all(each.status is Standing.UNTESTED for each in marks):
            facts.notes.append(f"None of the examiner's tests counts: {marks[0].reason}.")
        elif met and not any(each.status is Standing.UNMET for each in marks):
            before = {trials.on_the_base(question) for question in met}
            if before & {Standing.UNMET, Standing.UNTESTED}:
                facts.shows_the_work = True
            elif before == {Standing.MET}:
                facts.notes.append("The examiner's tests pass without the change too.")

    def _reject(self, cause: str) -> None:
        """So that the next request for this exam has it written again."""
        discard(self._request.project, self._order)
        self._facts.doubts.append(f"{cause} Try again, or use another examiner.")


def _is_broken(mark: Mark) -> bool:
    answer = mark.answer
    is_unloaded = answer.result is Result.NOT_LOADED and not answer.missing
    return is_unloaded and mark.status is Standing.UNTESTED


def _widened(marks: Sequence[Mark]) -> list[Mark]:
    """Tests that quote a sentence and a part of it are about one requirement."""
    passages = sorted({each.requirement for each in marks}, key=lambda text: (-len(text), text))
    widest = {part: next(whole for whole in passages if part in whole) for part in passages if part}
    return [replace(each, requirement=widest.get(each.requirement, "")) for each in marks]
