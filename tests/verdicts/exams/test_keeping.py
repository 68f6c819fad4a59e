"""`prune` bounds the stored exams, and spares those that are still needed."""

import os
import time
from dataclasses import replace

import pytest

from holdsup.core.records import Exam, ExamKind
from holdsup.evidence.snapshots import Snapshots
from holdsup.history.answers import answers_path, save_answers
from holdsup.verdicts.exams import orders
from holdsup.verdicts.exams.papers import freeze, frozen
from holdsup.verdicts.options import Options
from holdsup.verdicts.pruning import Retention, prune
from holdsup.verdicts.sessions.session import Session
from support.histories import Past, honest
from support.orders import REQUEST, Ordering, eventually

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
def test_an_open_session_keeps_its_exams_until_it_ends(repo, tmp_path):
    (tmp_path / "hidden").mkdir()
    (tmp_path / "hidden" / "test_hidden.py").write_text("def test_it(): ...\n")
    desk = Ordering(repo)
    desk.run(f"{WRITES} # of an earlier base")
    options = Options(hidden=str(tmp_path / "hidden"), request=REQUEST, examiner=f"{WRITES}; true")
    session = Session.start(repo.root, agent="toy", options=options)
    order = replace(desk.order(options.examiner), base=Snapshots(desk.project).take())
    eventually(lambda: orders.is_ready(desk.project, order))

    prune_later(desk.project, size="0")
    assert orders.is_ready(desk.project, order)
    assert {path.stem for path in desk.project.state.glob("exams/orders/*.*")} == {order.key}
    assert len(list(desk.project.state.glob("exams/papers/*"))) == 2
    session.close(0)
    eventually(lambda: prune_later(desk.project, size="0") and not stored(desk.project))


@pytest.mark.slow
def test_an_examiner_at_work_is_not_disturbed(repo, tmp_path):
    desk = Ordering(repo)
    order = desk.order(f"until [ -e {tmp_path}/go ]; do sleep 0.05; done; {WRITES}")
    orders.place(desk.project, order)
    prune_later(desk.project, size="0")
    (tmp_path / "go").touch()
    eventually(lambda: orders.is_ready(desk.project, order))
    assert desk.files(desk.collect(order))
