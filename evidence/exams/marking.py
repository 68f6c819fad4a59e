"""Turn the reports of runs into one answer for each test."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.groups import grouped
from ...core.redact import redact
from ...core.text import printable
from .answers import Answer, Result
from .finding import UNTITLED, Found
from .laid import Laid
from .matching import Matcher
from .missing import names_missing
from .questions import Question
from .reports import Report, State
from .style import exam_style_of
from .wording import in_words

_MOST_OUTPUT = 8000
# Of a test's cases, the first of these decides.
_RESULTS = {
    State.FAILED: Result.FAILED,
    State.UNLOADED: Result.NOT_LOADED,
    State.PASSED: Result.PASSED,
    State.SKIPPED: Result.SKIPPED,
}
# What a file's or a group's state means for its tests.
_BEFALLING = {
    State.FAILED: State.UNLOADED,
    State.UNLOADED: State.UNLOADED,
    State.SKIPPED: State.SKIPPED,
}


@dataclass(frozen=True)
class Ending:
    """How a run came to its end."""

    output: str
    # Where time ran out: only what had started by this moment is to blame for that.
    hung_before: float | None = None
    last_output: float = 0.0


@dataclass
class Marking:
    source: Laid
    tests: Sequence[Found]
    answers: dict[Question, Answer] = field(default_factory=dict[Question, Answer])
    closed: set[str] = field(default_factory=set[str])  # files that did not load
    obstacles: list[Found] = field(default_factory=list[Found])  # they keep others from running

    @property
    def open(self) -> list[Found]:
        return [each for each in self.tests if each.question not in self.answers]

    def take(self, reports: Sequence[Report], ending: Ending) -> None:
        """An earlier run's answer stands."""
        matcher = Matcher([each for each in self.tests if each not in self.obstacles])
        cases: dict[Question, list[Report]] = {}
        of_groups: list[Report] = []
        culprits = _unfinished(reports, ending)
        # Such a file did load, whatever its runner makes of its sudden end.
        cut = {reports[number].path for number in culprits if reports[number].names}
        for number, report in enumerate(reports):
            if report.path in cut and not report.names:
                continue
            test = matcher.test_of(report)
            if number in culprits:
                report = _blamed(report, ending)
            if test and (number in culprits or not report.names):
                self.obstacles.append(test)
            if test:
                cases.setdefault(test.question, []).append(report)
            elif not report.names or matcher.inside(report):
                of_groups.append(report)
            elif report.path in self.source.files:
                cases.setdefault(_stand_in(report), []).append(report)
        for question, own in cases.items():
            self._answer(question, own)
        telling = (each for each in of_groups if each.state in _BEFALLING)
        for own in grouped(telling, lambda each: (each.path, each.names)).values():
            self._answer_all(matcher.inside(own[0]), own)

    def _answer(self, question: Question, reports: Sequence[Report]) -> None:
        by_state = grouped(reports, lambda each: each.state)
        state = next((each for each in _RESULTS if each in by_state), None)
        ended = sum(len(by_state.get(each, ())) for each in _RESULTS)
        planned = len(by_state.get(State.PLANNED, ()))
        if state is None or (state in (State.PASSED, State.SKIPPED) and ended < planned):
            return
        earlier = self.answers.get(question)
        if earlier and (earlier.output or earlier.result is not _RESULTS[state]):
            return
        deciding = by_state[state] if state is not State.PASSED else []
        code = question.code or self.source.text(question.path)
        lacked = [names_missing(each, code) for each in deciding]
        # One case that fails by itself is enough. A compiler's errors follow from each other.
        is_plain = state is State.FAILED and not all(lacked)
        names = [] if is_plain else [name for each in lacked for name in each]
        output = "\n\n".join(dict.fromkeys(each.output for each in deciding[:3]))
        missing = tuple(dict.fromkeys(names))
        titles = tuple(title for each in by_state[state] for title in each.titles)
        self.answers[question] = Answer(question, _RESULTS[state], shown(output), missing, titles)

    def _answer_all(self, tests: Sequence[Found], reports: Sequence[Report]) -> None:
        """What befalls a file or a group befalls those of its tests that have no result."""
        reports = [each._replace(state=_BEFALLING[each.state]) for each in reports]
        report = reports[0]
        questions = [each.question for each in tests]
        if not report.names:
            self.closed.add(report.path)
            has_any = any(each.question.path == report.path for each in self.tests)
            questions = questions if has_any or not report.output else [_stand_in(report)]
        for question in questions:
            if question not in self.answers:
                self._answer(question, reports)


def shown(output: str) -> str:
    """Both ends of a long one, since runners differ in where they put the cause."""
    text, half = printable(output).strip(), _MOST_OUTPUT // 2
    if len(text) <= _MOST_OUTPUT:
        return redact(text)
    return f"{redact(text, 0, half)}\n…\n{redact(text, -half)}"


def _unfinished(reports: Sequence[Report], ending: Ending) -> set[int]:
    """The places of the reports that start what was still running at the end: one for a file."""
    running: dict[str, int] = {}
    for number, report in enumerate(reports):
        if report.state is State.STARTED:
            running[report.path] = number
        elif report.state is not State.PLANNED and report.path in running:
            names = reports[running[report.path]].names
            is_abrupt = names and not report.names and report.state is not State.LEFT
            if names[: len(report.names)] == report.names and not is_abrupt:
                del running[report.path]
    if ending.hung_before is None:
        return set(running.values())
    starts = {number: reports[number].time or ending.last_output for number in running.values()}
    return {number for number in starts if starts[number] <= ending.hung_before}


def _blamed(start: Report, ending: Ending) -> Report:
    why = "The run ended here." if ending.hung_before is None else "It ran until time was up."
    state = State.FAILED if start.names else State.UNLOADED
    return start._replace(state=state, output=f"{start.output or ending.output}\n\n{why}")


def _stand_in(report: Report) -> Question:
    """For a test whose code we cannot find. A title may have values in it, so it is not used."""
    style = exam_style_of(report.path)
    if not report.names:
        name, sentence = posixpath.basename(report.path), "the tests of a file that does not load"
    elif style is None or style.has_titles:
        name, sentence = UNTITLED, UNTITLED
    else:
        name, sentence = style.joiner.join(report.names), in_words(report.names[-1])
    return Question(report.path, 1, name, "", (name,), sentence, ())
