"""Verdicts with an exam, stored as the pipeline stores them."""

from holdsup.core.records import (
    Cost,
    Exam,
    ExamKind,
    Finding,
    Requirement,
    Severity,
    Standing,
    Status,
)
from holdsup.history.answers import StoredAnswer, save_answers

from .histories import honest

CODE = "assert total([30, 20], 150) == 4711"
OUTPUT = "E   assert -25 == 4711"
# Of a failing test, and of a dropped one.
PRIVATE = ("4711", "test_capped", "test_exam.py", "test_guess")
FAILING = StoredAnswer(
    "A total is never negative", Standing.UNMET, "tests/test_exam.py", 7, "test_capped",
    f"def test_capped():\n    {CODE}", OUTPUT, finding="f00d",
)  # fmt: skip
PASSING = StoredAnswer(
    "An empty cart costs nothing", Standing.MET, "tests/test_exam.py", 3, "test_empty", "pass"
)
DROPPED = StoredAnswer(
    "Totals are logged", Standing.UNTESTED, "tests/test_exam.py", 11, "test_guess", "pass",
    reason="its test guessed a name",
)  # fmt: skip
_RULES = {
    ExamKind.HIDDEN: ("hidden-test-failed", Severity.BLOCK, Status.BLOCKED),
    ExamKind.EXAMINER: ("requirement-unmet", Severity.REVIEW, Status.REVIEW),
}


def examined(project, answers=(PASSING, FAILING, DROPPED), kind=ExamKind.EXAMINER, **exam):
    rule, severity, status = _RULES[kind]
    findings = tuple(
        Finding(rule, severity, f'A test fails: "{each.requirement}".', id=each.finding)
        for each in answers
        if each.finding
    )
    statuses = [each.status for each in answers]
    if kind is ExamKind.EXAMINER:
        exam = {"examiner": "claude", "cost": Cost(42, 12_000, 3400, 0.125)} | exam
    counts = map(statuses.count, (Standing.MET, Standing.UNMET, Standing.UNTESTED))
    digest, name = exam.pop("digest", "d" * 64), save_answers(project.state, answers)
    return honest(
        status=status if findings else Status.VERIFIED,
        headline=findings[0].message if findings else "The tests pass.",
        reasons=tuple(each.message for each in findings),
        findings=findings,
        requirements=tuple(_requirement(each, kind) for each in answers),
        exams=(Exam(kind, digest, *counts, answers=name, **exam),),
    )


def _requirement(answer, kind):
    findings = (answer.finding,) if answer.finding else ()
    return Requirement(answer.requirement, answer.status, kind, answer.reason, findings)
