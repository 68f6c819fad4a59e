"""Find the tests in an exam's files."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..added_tests.added import Added
from ..added_tests.copies import isolated_tests
from ..added_tests.hollow import Hollowness, hollowness
from ..source import Source
from ..syntax import trees
from ..syntax.assertions import disabled_assertions, live_calls
from ..syntax.cases import Definition
from ..syntax.surroundings import strength_with_helpers
from .questions import Question
from .style import ExamStyle, Label, exam_style_of
from .wording import Wording, first_of

UNTITLED = "a test whose title is worked out as it runs"


@dataclass(frozen=True, eq=False)
class Found:
    """A question, with what tells its results from those of the others."""

    question: Question
    labels: tuple[Label, ...]
    lines: range
    span: range  # of its bytes, with its marks


def tests_in(source: Source, path: str) -> list[Found]:
    style, text = exam_style_of(path), source.text(path)
    root = style.style.grammar.parse(path, text) if style else None
    if style is None or root is None:
        return []
    wording = Wording(style, root, text)
    data = text.encode(errors="replace")
    namesakes: Counter[str] = Counter()
    found: list[Found] = []
    for test in style.tests_in(path, root):
        labels = style.labels(test)
        name = style.joiner.join(label.text or "…" for label in labels)
        namesakes[name] += 1
        first = first_of(test.node, style)
        written = data[first.start_byte : test.node.end_byte].decode(errors="replace")
        question = Question(
            path,
            test.line,
            name if namesakes[name] == 1 else f"{name} ({namesakes[name]})",
            textwrap.dedent(_indent_before(data, first.start_byte) + written),
            test.code,
            wording.sentence(test, labels) or UNTITLED,
            wording.texts(test, labels),
            _why_hollow(test, style, source),
        )
        lines = range(trees.line_of(first), trees.last_line_of(test.node) + 1)
        span = range(first.start_byte, test.node.end_byte)
        found.append(Found(question, tuple(labels), lines, span))
    return found


def without(text: str, tests: Iterable[Found]) -> str:
    """The file with these tests taken out. All that stays keeps its line and its offset."""
    data = bytearray(text.encode(errors="replace"))
    for test in tests:
        style = exam_style_of(test.question.path)
        assert style
        start, stop = test.span.start, test.span.stop
        data[start:stop] = bytes(byte if byte == ord("\n") else 32 for byte in data[start:stop])
        data[start : start + len(style.nothing)] = style.nothing.encode()
    return data.decode(errors="replace")


def _indent_before(data: bytes, offset: int) -> str:
    before = data[data.rfind(b"\n", 0, offset) + 1 : offset]
    return "" if before.strip() else before.decode()


def _why_hollow(test: Definition, style: ExamStyle, source: Source) -> str:
    added = Added(test, style.forms)
    hollow = hollowness(added, source)
    if hollow and hollow.kind is Hollowness.PLAIN:
        return hollow.why
    if hollow and hollow.kind is Hollowness.UNLESS_STEADY:
        # That two calls give the same may be just what was asked for.
        compared = disabled_assertions(test.style, test.body)
        calls = (call for each in compared for call in trees.find(each, test.grammar.calls))
        is_a_call = any(not _only_asserts(test, test.grammar.callee(call)) for call in calls)
        return "" if is_a_call else hollow.why
    if test.skip_marks or strength_with_helpers(test, source).effective:
        return ""
    if test.is_titled and not trees.enclosing(test.body, test.grammar.functions):
        return ""  # its function is handed in
    if _runs_project_code(added, source):
        return ""
    return "it asserts nothing, and runs none of the project's code"


def _only_asserts(test: Definition, callee: str) -> bool:
    return bool(test.style.asserting_call.search(callee))


def _runs_project_code(added: Added, source: Source) -> bool:
    test, forms = added
    if forms.shares_scope:
        calls = live_calls(test.style, test.body)
        return forms.hands_itself_on(test) or not all(map(forms.reporting.fullmatch, calls))
    return not any(isolated_tests(source, [added]))
