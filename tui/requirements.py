"""A verdict's checklist, with each failing test under its requirement."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.padding import Padding
from rich.segment import Segment
from rich.text import Text

from ..core.records import ExamKind, Finding, Requirement, Verdict
from ..core.text import one_line
from ..history.answers import StoredAnswer
from ..verdicts.checklist import checklist, describe_exam, open_findings, source_of, tally
from .blocks import more, rows
from .exam_tests import ExamTests, code_lines, output_lines, place_of_test
from .marks import FAINT, UNSURE, dotted, mark, plain

_LINES = 200
_STATUS_WIDTH = len("? untested")


@dataclass(frozen=True)
class _Quoted:
    """Lines behind a bar. A table with a row for each would take seconds for a large exam."""

    lines: list[str]
    bar: str
    style: str = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        text = plain("\n".join(self.lines), self.style)
        inner = options.update(width=max(1, options.max_width - 2), height=None, overflow="fold")
        bar = Segment(f"{self.bar} ", console.get_style(FAINT))
        for line in console.render_lines(text, inner, pad=False):
            yield from (bar, *line, Segment.line())


def render_requirements(
    verdict: Verdict, tests: ExamTests, most: int | None
) -> list[RenderableType]:
    """`most` limits the requirements, and the tests of each."""
    listed, held = checklist(verdict), open_findings(verdict)
    shown = listed[:most]
    parts: list[RenderableType] = []
    for each in shown:
        parts.append(_requirement(each))
        if below := list(_failing(each, tests, held, most)):
            parts.append(_indented(below))
    if rest := listed[len(shown) :]:
        way = f"`holdsup show {verdict.id}` lists all."
        parts.append(plain(f"… and {len(rest):,} more: {tally(rest)}. {way}", FAINT))
    parts += [plain(describe_exam(exam), FAINT) for exam in verdict.exams]
    if any(exam.passed and exam.kind is ExamKind.EXAMINER for exam in verdict.exams):
        way = f"`holdsup accept --tests {verdict.id}` copies those that passed into the project."
        parts.append(plain(way, FAINT))
    if tests.absence:
        parts.append(plain(tests.absence, UNSURE))
    return parts


def render_dropped(tests: ExamTests, most: int | None) -> list[RenderableType]:
    shown = tests.dropped[:most]
    parts: list[RenderableType] = []
    for test in shown:
        why = plain(f"\n{one_line(test.reason, 400)}", FAINT)
        parts.append(rows([(plain("·", FAINT), plain(place_of_test(test)) + why)], gap=1))
        if output := output_lines(test, 12):
            parts.append(_indented([_Quoted(output, "│", FAINT)]))
    return [*parts, *more(len(tests.dropped) - len(shown), "test")]


def _requirement(requirement: Requirement) -> RenderableType:
    status = mark(requirement.status).text()
    status.pad_right(_STATUS_WIDTH - len(status))
    about = dotted(source_of(requirement), requirement.reason)
    said = plain(f"“{one_line(requirement.text, 400)}”") + plain(f"  {about}", FAINT)
    return rows([(status, said)])


def _failing(
    requirement: Requirement, tests: ExamTests, held: Mapping[str, Finding], most: int | None
) -> Iterator[RenderableType]:
    failing = tests.of(requirement)
    for test in failing[:most]:
        yield from _test(test)
        if finding := held.get(test.finding or ""):
            yield _way_to_accept(finding)
    yield from more(len(failing) - len(failing[:most]), "failing test")
    told = {test.finding for test in failing}
    untold = (held[id] for id in requirement.findings if id in held and id not in told)
    yield from map(_way_to_accept, islice(untold, most))


def _test(test: StoredAnswer) -> Iterator[RenderableType]:
    yield plain(place_of_test(test), "bold")
    yield _Quoted(code_lines(test, _LINES), "┃")
    if output := output_lines(test, _LINES):
        yield _Quoted(output, "│", FAINT)


def _way_to_accept(finding: Finding) -> Text:
    return plain(dotted(finding.rule, f"holdsup accept {finding.id}"), FAINT)


def _indented(parts: list[RenderableType]) -> RenderableType:
    return Padding(Group(*parts), (0, 0, 0, 2), expand=False)
