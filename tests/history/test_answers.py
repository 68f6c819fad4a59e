import pytest

from holdsup.core.project import write_private
from holdsup.core.records import Exam, ExamKind
from holdsup.history.answers import answers_path, read_answers
from support.checklists import DROPPED, FAILING, PASSING
from support.repos import FIXTURES

SAMPLE = (FIXTURES / "exams/answers-1.json").read_bytes()


def read(state, data, name="first"):
    write_private(answers_path(state, name), data)
    return read_answers(state, Exam(ExamKind.HIDDEN, answers=name))


def test_the_first_format_still_opens(tmp_path):
    assert read(tmp_path, SAMPLE) == (PASSING, FAILING, DROPPED)


@pytest.mark.parametrize("data", [SAMPLE[:99], b"\xff", b"[]", SAMPLE.replace(b": 1,", b": 2,")])
def test_a_damaged_or_newer_file_holds_none(tmp_path, data):
    assert read(tmp_path, data) == ()


def test_a_name_from_a_verdict_leads_nowhere_else(tmp_path):
    assert read(tmp_path, SAMPLE, "../first") == ()
