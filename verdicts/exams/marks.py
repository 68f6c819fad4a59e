"""From the mark of each test to the checklist, the findings and the record of an exam."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ...core.groups import grouped
from ...core.project import Project
from ...core.records import Exam, ExamKind, Finding, Requirement, Severity, Standing
from ...core.redact import redact
from ...core.text import one_line
from ...history.answers import StoredAnswer, save_answers
from ..consent import acceptances
from ..facts import Facts
from ..rules.catalogue import EXAM_RULES, finding
from .sitting import Answer

_SENTENCE_WIDTH = 240
_DISMISSED = "a person dismissed its test"
_FINDINGS = {
    ExamKind.HIDDEN: (Severity.BLOCK, "A hidden test fails"),
    ExamKind.EXAMINER: (Severity.REVIEW, "The examiner's test fails"),
}


@dataclass(frozen=True)
class Mark:
    answer: Answer
    requirement: str  # empty where it quotes nothing
    status: Standing
    reason: str = ""  # why it is untested
    finding: Finding | None = None


def enter(marks: Sequence[Mark], exam: Exam, project: Project, facts: Facts) -> list[Finding]:
    """Put an exam among the facts, and return its findings."""
    marks = [replace(each, requirement=_shown(each.requirement)) for each in marks]
    accepted = acceptances(project)
    marks = [_with_finding(each, exam.kind, accepted) for each in marks]
    quoting = grouped([each for each in marks if each.requirement], lambda each: each.requirement)
    facts.requirements += [_requirement(same, exam.kind) for same in quoting.values()]

    statuses = [each.status for each in marks]
    exam = replace(
        exam,
        passed=statuses.count(Standing.MET),
        failed=statuses.count(Standing.UNMET),
        dropped=statuses.count(Standing.UNTESTED),
    )
    if marks:
        with suppress(OSError):  # a full disk loses the details, and not the verdict
            exam = replace(exam, answers=save_answers(project.state, list(map(stored, marks))))
    facts.exams.append(exam)
    return [each.finding for each in marks if each.finding]


def _shown(sentence: str) -> str:
    return one_line(redact(sentence), _SENTENCE_WIDTH)


def _with_finding(mark: Mark, kind: ExamKind, accepted: Collection[str]) -> Mark:
    if mark.status is Standing.UNTESTED:
        return mark
    found = _finding_on(mark, kind)
    if mark.status is Standing.UNMET:
        mark = replace(mark, finding=found)
    # A wrong test shows nothing by passing, either.
    if found.id in accepted and (mark.finding or kind is ExamKind.EXAMINER):
        mark = replace(mark, status=Standing.UNTESTED, reason=_DISMISSED)
    return mark


def _finding_on(mark: Mark, kind: ExamKind) -> Finding:
    severity, opening = _FINDINGS[kind]
    question = mark.answer.question
    message = f'{opening}: "{mark.requirement.rstrip(".")}".'
    # Consent is to this one test, in whatever file or exam it comes again.
    about = question.tokens or question.name
    found = finding(EXAM_RULES[kind], severity, message, subject=question.sentence, about=about)
    return replace(found, subject=f"{mark.requirement} ({found.id})")


def _requirement(marks: Sequence[Mark], kind: ExamKind) -> Requirement:
    text = marks[0].requirement
    if failing := [each.finding for each in marks if each.status is Standing.UNMET]:
        ids = dict.fromkeys(each.id for each in failing if each)
        return Requirement(text, Standing.UNMET, kind, findings=tuple(ids))
    if any(each.status is Standing.MET for each in marks):
        return Requirement(text, Standing.MET, kind)
    return Requirement(text, Standing.UNTESTED, kind, marks[0].reason)


def stored(mark: Mark) -> StoredAnswer:
    question = mark.answer.question
    return StoredAnswer(
        requirement=mark.requirement,
        status=mark.status,
        path=question.path,
        line=question.line,
        name=question.name,
        code=redact(question.code),
        output=mark.answer.output,
        reason=mark.reason,
        finding=mark.finding.id if mark.finding else None,
    )
