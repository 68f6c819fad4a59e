"""A verdict's requirements and exams in words. Agents read these, so no test's code is here."""

import re
from collections import Counter
from collections.abc import Iterator

from ..core.records import Cost, Exam, ExamKind, Finding, Requirement, Severity, Standing, Verdict
from .judge.wording import exam_counts

_BY_INTEREST = (Standing.UNMET, Standing.UNTESTED, Standing.MET)
_SOURCES = {ExamKind.HIDDEN: "hidden test", ExamKind.EXAMINER: "examiner"}
_NAME = re.compile(r"[\w.-]{1,40}")


def checklist(verdict: Verdict) -> list[Requirement]:
    """The unmet first, so that a list which is cut keeps them."""
    return sorted(verdict.requirements, key=lambda each: _BY_INTEREST.index(each.status))


def open_findings(verdict: Verdict) -> dict[str, Finding]:
    """Those of the checklist, by id. They are shown there, so that a sentence is said once."""
    ids = {id for each in verdict.requirements for id in each.findings}
    held = (each for each in verdict.findings if each.severity is not Severity.NOTE)
    return {each.id: each for each in held if each.id in ids}


def other_findings(verdict: Verdict) -> list[Finding]:
    in_checklist = open_findings(verdict)
    return [each for each in verdict.findings if each.id not in in_checklist]


def tally(requirements: list[Requirement]) -> str:
    counts = Counter(each.status for each in requirements)
    return ", ".join(f"{counts[status]:,} {status}" for status in _BY_INTEREST if counts[status])


def source_of(requirement: Requirement) -> str:
    return _SOURCES[requirement.exam]


def describe_exam(exam: Exam) -> str:
    sentence = f"{_title(exam)}: {exam_counts(exam) or 'none ran'}."
    if exam.cost:
        sentence += f" The examiner took {', '.join(_amounts(exam.cost))}."
    return sentence


def _title(exam: Exam) -> str:
    if exam.kind is ExamKind.HIDDEN:
        return "Hidden tests"
    # A shell line may say where the tests are, or hold them.
    is_named = exam.examiner and _NAME.fullmatch(exam.examiner)
    return f"The examiner's tests ({exam.examiner})" if is_named else "The examiner's tests"


def _amounts(cost: Cost) -> Iterator[str]:
    yield f"{cost.seconds:,.{1 if cost.seconds < 10 else 0}f} s"
    if cost.tokens_in is not None:
        yield f"{cost.tokens_in:,} tokens in"
    if cost.tokens_out is not None:
        yield f"{cost.tokens_out:,} tokens out"
    if cost.dollars is not None:
        yield "under $0.01" if 0 < cost.dollars < 0.005 else f"${cost.dollars:,.2f}"
