"""A verdict in Markdown with its exams' tests. Only `report` uses it: a comment is public."""

from collections.abc import Iterator

from ...core.records import Verdict
from ...core.text import counted
from ...history.answers import StoredAnswer
from ...verdicts.checklist import checklist
from ..exam_tests import HOLDS_HIDDEN_TESTS, ExamTests, code_lines, output_lines, place_of_test
from .markdown import code, escape, fenced, folded, render_markdown

_MOST_TESTS = 15
_LINES = 60
_DROPPED_LINES = 12


def render_with_tests(verdict: Verdict, tests: ExamTests) -> str:
    text = render_markdown(verdict, more=list(_blocks(verdict, tests)))
    return f"> ⚠️ {HOLDS_HIDDEN_TESTS}\n\n{text}" if tests.has_hidden else text


def _blocks(verdict: Verdict, tests: ExamTests) -> Iterator[str]:
    yield escape(tests.absence, 400)
    failing = [test for each in checklist(verdict) for test in tests.of(each)]
    yield from map(_failing, failing[:_MOST_TESTS])
    yield _rest(failing, "failing test", verdict)
    dropped = [*map(_dropped, tests.dropped[:_MOST_TESTS]), _rest(tests.dropped, "test", verdict)]
    yield folded(counted(len(tests.dropped), "dropped test"), "\n\n".join(filter(None, dropped)))


def _failing(test: StoredAnswer) -> str:
    parts = (
        code(place_of_test(test)),
        fenced(code_lines(test, _LINES)),
        fenced(output_lines(test, _LINES)),
    )
    return folded(f"The failing test of “{test.requirement}”", "\n\n".join(filter(None, parts)))


def _dropped(test: StoredAnswer) -> str:
    line = f"{code(place_of_test(test))}: {escape(test.reason)}"
    return f"{line}\n\n{fenced(output_lines(test, _DROPPED_LINES))}".rstrip()


def _rest(tests: list[StoredAnswer], noun: str, verdict: Verdict) -> str:
    if len(tests) <= _MOST_TESTS:
        return ""
    more = counted(len(tests) - _MOST_TESTS, f"more {noun}")
    return f"… and {more}: {code(f'holdsup show {verdict.id}')}"
