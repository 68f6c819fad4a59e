"""The tests behind a verdict's checklist, for a person. No agent is to see their code or output."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

from ..core.records import ExamKind, Requirement, Standing, Verdict
from ..core.text import one_line, printable
from ..history.answers import StoredAnswer, read_answers

# Names the agent that this command runs inside. It is asked only where there are tests to show.
EnclosingAgent = Callable[[], str | None]

HOLDS_HIDDEN_TESTS = (
    "This report holds the code or output of hidden tests. Keep it where no agent reads it."
)
_LEFT_OUT = "The tests that failed or were dropped"
_LONGEST_LINE = 500


@dataclass(frozen=True)
class ExamTests:
    failing: dict[tuple[ExamKind, str], list[StoredAnswer]] = field(
        default_factory=dict[tuple[ExamKind, str], list[StoredAnswer]]
    )
    dropped: list[StoredAnswer] = field(default_factory=list[StoredAnswer])
    has_hidden: bool = False
    absence: str = ""  # why some are not here

    def of(self, requirement: Requirement) -> list[StoredAnswer]:
        return self.failing.get((requirement.exam, requirement.text), [])


NO_TESTS = ExamTests()


def exam_tests(verdict: Verdict, state: Path | None, enclosing_agent: EnclosingAgent) -> ExamTests:
    """`state` is that of the verdict's own worktree, and None for a verdict from an export."""
    exams = [exam for exam in verdict.exams if exam.failed or exam.dropped]
    if not exams:
        return NO_TESTS
    if agent := enclosing_agent():
        cause = f"{_LEFT_OUT} are left out, since this runs inside {agent}."
        return ExamTests(absence=f"{cause} A person can read them in another terminal.")
    if state is None:
        return ExamTests(absence=f"{_LEFT_OUT} are not here, since an export holds none.")
    failing: dict[tuple[ExamKind, str], list[StoredAnswer]] = {}
    dropped: list[StoredAnswer] = []
    has_hidden, absence = False, ""
    for exam in exams:
        answers = read_answers(state, exam)
        if not answers:
            absence = f"{_LEFT_OUT} are no longer kept. They may have been pruned."
        has_hidden |= bool(answers) and exam.kind is ExamKind.HIDDEN
        for each in answers:
            if each.status is Standing.UNMET:
                failing.setdefault((exam.kind, each.requirement), []).append(each)
            elif each.status is Standing.UNTESTED:
                dropped.append(each)
    return ExamTests(failing, dropped, has_hidden, absence)


def place_of_test(test: StoredAnswer) -> str:
    return one_line(f"{test.path}:{test.line} {test.name}", 300)


def code_lines(test: StoredAnswer, most: int) -> list[str]:
    """Without the indentation of the class or group that it stood in."""
    return _cut(dedent(printable(test.code).expandtabs(4)).rstrip().split("\n"), most)


def output_lines(test: StoredAnswer, most: int) -> list[str]:
    lines = printable(test.output).expandtabs(4).split("\n")
    return _cut((line for line in lines if line.strip()), most)


def _cut(lines: Iterable[str], most: int) -> list[str]:
    """From the middle, since some runners put the cause first, and some last."""
    kept = [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines]
    if len(kept) > most:
        half = most // 2
        kept[half:-half] = [f"… {len(kept) - 2 * half:,} more lines"]
    return kept
