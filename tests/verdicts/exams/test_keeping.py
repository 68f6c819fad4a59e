"""`prune` bounds the stored exams, and spares those that are still needed."""

import os
import time

import pytest

from holdsup.core.records import Exam, ExamKind
from holdsup.history.answers import answers_path, save_answers
from holdsup.verdicts.exams import orders
from holdsup.verdicts.exams.papers import freeze, frozen
from holdsup.verdicts.pruning import Retention, prune
from support.histories import Past, honest
from support.orders import Ordering, eventually

WRITES = 'echo "assert f()" > "$HOLDSUP_EXAM/test_exam.py"'


def stored(project):
    return list(project.state.glob("exams/*/*.*"))


def prune_later(project, size="2G"):
    """As if all the exams had been written 40 days ago."""
    for path in stored(project):
        os.utime(path, (time.time() - 40 * 86400,) * 2)
    return prune(project, Retention.of(size=size))


def test_old_exams_go_and_a_recent_verdicts_go_only_to_make_room(tmp_path):
    past = Past(tmp_path / "past")
    project = past.project
    old, used = (freeze(project, {"test_a.py": text}) for text in (b"old", b"used"))
    answers = save_answers(project.state, [])
    past.add(honest(exams=(Exam(ExamKind.HIDDEN, used, answers=answers),)))

    assert prune_later(project).freed["exams"]
    assert not frozen(project, old)
    assert frozen(project, used)
    assert answers_path(project.state, answers).exists()
    prune_later(project, size="0")
    assert stored(project) == []


@pytest.mark.slow
def test_an_examiner_at_work_is_not_disturbed(repo, tmp_path):
    desk = Ordering(repo)
    order = desk.order(f"until [ -e {tmp_path}/go ]; do sleep 0.05; done; {WRITES}")
    orders.place(desk.project, order)
    prune_later(desk.project, size="0")
    (tmp_path / "go").touch()
    eventually(lambda: orders.is_ready(desk.project, order))
    assert desk.files(desk.collect(order))
