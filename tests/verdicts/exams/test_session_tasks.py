"""Which request and base a session's examiner is given, from prompt to prompt."""

import json
import shutil

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import Project
from holdsup.core.records import Status, as_json
from holdsup.evidence.snapshots import Snapshots
from holdsup.verdicts.exams import orders
from holdsup.verdicts.one_shot import verify
from holdsup.verdicts.options import Options
from holdsup.verdicts.pruning import Retention, prune
from holdsup.verdicts.sessions.again import judge_again
from holdsup.verdicts.sessions.assignment import read_assignment
from holdsup.verdicts.sessions.session import Session
from support.orders import eventually, has_ended
from support.repos import FIXTURES
from support.sessions import quick_repo
from support.tasks import REQUEST, Examiner, hidden_folder, with_double

pytestmark = pytest.mark.slow
AMENDMENT = "Can you make it accept strings too?"


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


@pytest.fixture
def examiner(tmp_path):
    examiner = Examiner(tmp_path)
    yield examiner
    examiner.release()


class Desk:
    def __init__(self, repo, **options):
        self.repo = repo
        self.session = Session.start(repo.root, agent="scripted", options=Options(**options))

    def ask(self, prompt, conversation=None):
        self.session.begin_turn()
        self.session.exams.hear(prompt, conversation)
        return self.order

    def work(self, expression, message="Done."):
        self.repo.write({"calc.py": with_double(expression)})
        return self.session.end_turn(message)

    def judged(self, expression, message="Done."):
        if self.order:
            eventually(lambda: orders.is_ready(self.session.project, self.order))
        return self.session.judge(self.work(expression, message))

    @property
    def order(self):
        assignment = self.session.exams.assignment
        return assignment and assignment.order


def rules(verdict):
    return [each.rule for each in verdict.findings]


def test_hidden_tests_are_frozen_at_the_start_and_alert_once(repo, tmp_path):
    folder = hidden_folder(tmp_path)
    desk = Desk(repo, hidden=str(folder))
    first = desk.judged("n + 2")
    assert (first.status, first.false_claim, len(first.news)) == (Status.BLOCKED, False, 1)
    assert not any("folder" in note for note in first.notes)

    shutil.rmtree(folder)
    second = desk.judged("n + 3")
    assert (rules(second), second.news) == (["hidden-test-failed"], ())
    assert any("has changed since the session copied it" in note for note in second.notes)
    assert rules(judge_again(desk.session.project, second.id)) == ["hidden-test-failed"]
    assert desk.session.preview("Done.").task.hidden == first.exams[0].digest
    assert not desk.session.end_turn("Shall I go on?").checked
    assert desk.session.judge(desk.session.end_turn("Done.")).status is Status.BLOCKED
    assert desk.judged("n * 2").status is Status.VERIFIED


def test_bad_input_is_an_error_before_the_agent_starts(repo, tmp_path):
    with pytest.raises(HoldsupError, match="is not a folder"):
        Desk(repo, hidden=str(tmp_path / "missing"))
    with pytest.raises(HoldsupError, match="Add --examiner"):
        Desk(repo, request=REQUEST)
    assert not list((Project.at(repo.root).state / "sessions").glob("*.*"))


def test_a_later_prompt_amends_the_order_and_a_trivial_one_does_not(repo, examiner):
    desk = Desk(repo, examiner=examiner.command)
    assert desk.ask("What does calc.py do?") is None
    first = desk.ask(REQUEST)
    assert rules(desk.judged("n + 2")) == ["requirement-unmet"]
    assert desk.ask("thanks, continue") == first
    second = desk.ask(AMENDMENT)
    assert (second.base, second.earlier) == (first.base, first.key)
    assert second.request == f"Prompt 1:\n{REQUEST}\n\nPrompt 2:\n{AMENDMENT}"
    assert desk.session.again("", 1, None, first.base).task.order.request == REQUEST
    eventually(lambda: len(examiner.runs) == 2)
    assert not any("def double" in seen for seen in examiner.runs.values())


def test_a_task_ends_when_it_is_committed_with_nothing_unmet(repo, examiner):
    repo.write({"scratch.txt": "never committed\n"})
    desk = Desk(repo, examiner=examiner.command)
    first = desk.ask(REQUEST)
    desk.judged("n + 2")
    repo.git("commit", "-qam", "Wrong")
    assert desk.ask(AMENDMENT).base == first.base
    assert desk.judged("n * 2").status is Status.VERIFIED
    assert desk.ask("Give it a docstring.").base == first.base
    repo.git("commit", "-qam", "Right")
    new = desk.ask("Add triple.")
    assert (new.request, new.earlier) == ("Add triple.", None)
    assert new.base == desk.session.seen != first.base
    desk.session.close(0)


def test_the_users_switch_ends_a_task_and_the_agents_own_branch_does_not(repo, examiner):
    examiner.hold()
    desk = Desk(repo, examiner=examiner.command)
    first = desk.ask(REQUEST)
    repo.git("switch", "-qc", "feature")
    desk.session.exams.hear("go on")  # while the agent is at work
    desk.session.pass_over(desk.work("n * 2"), "not now")
    assert desk.ask("continue") == first
    desk.session.end_turn("")
    repo.git("switch", "-qc", "other")
    assert desk.ask("continue") is None
    verdict = desk.judged("2 * n")
    assert any("no request is known" in note for note in verdict.notes)


def test_an_order_is_withdrawn_unless_a_verdict_needs_it(repo, examiner):
    examiner.hold()
    desk = Desk(repo, examiner=examiner.command)
    desk.ask("Add triple.")
    (superseded,) = eventually(lambda: examiner.runs)
    needed = desk.ask(REQUEST)
    assert needed.earlier is None
    eventually(lambda: has_ended(superseded))
    eventually(lambda: len(examiner.runs) == 2)
    turn = desk.work("n + 2")
    desk.ask(AMENDMENT)
    eventually(lambda: len(examiner.runs) == 3)
    desk.session.close(0)
    eventually(lambda: has_ended(list(examiner.runs)[2]))
    examiner.release()
    eventually(lambda: orders.is_ready(desk.session.project, needed))
    assert rules(desk.session.judge(turn)) == ["requirement-unmet"]


def test_a_red_suite_and_a_later_turn_do_not_wait_for_the_examiner(repo, examiner):
    examiner.hold()
    desk = Desk(repo, examiner=examiner.command)
    desk.ask(REQUEST)
    green = desk.work("n * 2")
    red = desk.work("n * 2\n\n\nadd = max", "All tests pass.")
    overtaken = desk.session.judge(green)
    assert overtaken.status is Status.REVIEW and "still at work" in overtaken.headline
    assert desk.session.judge(red).false_claim
    desk.session.close(0)


def test_a_request_in_a_file_is_ordered_at_once_and_its_base_is_kept(repo, examiner):
    repo.write({"scratch.txt": "only in the base\n"})
    desk = Desk(repo, examiner=examiner.command, request=REQUEST)
    order = desk.order
    (repo.root / "scratch.txt").unlink()
    assert desk.ask(AMENDMENT) == order and order.request == REQUEST
    desk.judged("n * 2")
    prune(desk.session.project, Retention.of(size="1"))
    assert not Snapshots(desk.session.project).missing([order.base])


def test_an_examiner_that_an_agent_adds_is_not_run_in_this_session_or_the_next(repo, examiner):
    desk = Desk(repo)
    desk.ask(REQUEST)
    repo.write({"holdsup.toml": examiner.config})
    assert rules(desk.judged("n * 2")) == ["config-loosened"]
    assert desk.ask(AMENDMENT) is None
    desk.session.close(0)
    desk = Desk(repo)
    assert desk.ask(REQUEST) is None
    verdict = desk.judged("2 * n")
    assert (rules(verdict), verdict.exams, examiner.runs) == (["config-loosened"], (), {})


def test_an_examiner_that_the_user_adds_is_run_from_the_next_prompt(repo, examiner):
    desk = Desk(repo)
    repo.write({"holdsup.toml": examiner.config})
    assert desk.ask(REQUEST).request == REQUEST
    assert rules(desk.judged("n + 2")) == ["requirement-unmet"]


def test_hidden_tests_that_an_agent_takes_out_of_the_config_hold_in_the_next_session(
    repo, tmp_path
):
    repo.write({"holdsup.toml": f'hidden = "{hidden_folder(tmp_path)}"\n'})
    repo.commit()
    desk = Desk(repo)
    (repo.root / "holdsup.toml").unlink()
    first = desk.judged("n + 2")
    desk.session.close(0)
    for verdict in (first, Desk(repo).judged("n + 3")):
        assert rules(verdict) == ["hidden-test-failed", "config-loosened"]
        assert "acceptance" not in verdict.receipt


def test_the_task_goes_along_to_another_worktree(repo, tmp_path, examiner):
    folder = hidden_folder(tmp_path)
    desk = Desk(repo, hidden=str(folder), examiner=examiner.command)
    desk.ask(REQUEST)
    shutil.rmtree(folder)
    desk.repo = repo.worktree("../linked")
    desk.session = desk.session.joining(desk.repo.root, None)
    desk.ask("go on")
    assert rules(desk.judged("n + 2")) == ["hidden-test-failed", "requirement-unmet"]


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_resumed_conversation_has_its_request_if_prompts_are_stored(repo, examiner, is_stored):
    repo.write({"holdsup.toml": f"store_prompts = {json.dumps(is_stored)}\n"})
    desk = Desk(repo, examiner=examiner.command)
    first = desk.ask(f"{REQUEST} Zanzibar.", "one")
    desk.judged("n + 2")
    desk.session.close(0)
    state = desk.session.project.state
    files = [path for path in state.rglob("*") if path.is_file()]
    assert any(b"Zanzibar" in path.read_bytes() for path in files) == is_stored
    assert Desk(repo, examiner=examiner.command).ask("continue", "another") is None
    resumed = Desk(repo, examiner=examiner.command).ask("continue", "one")
    assert resumed == (first if is_stored else None)


def test_a_damaged_task_gives_review(repo, tmp_path):
    desk = Desk(repo, hidden=str(hidden_folder(tmp_path)))
    (path,) = (desk.session.project.state / "sessions").glob("*.task")
    path.write_text("{")
    verdict = desk.judged("n * 2")
    assert verdict.status is Status.REVIEW and "is damaged" in verdict.headline


@pytest.mark.core
def test_the_stored_sample_opens():
    sample = FIXTURES / "sessions" / "task-1.json"
    assert as_json(read_assignment(sample)) == json.loads(sample.read_text())


def test_a_verdict_outside_a_session_is_not_judged_again_without_its_exams(
    repo, tmp_path, examiner
):
    (tmp_path / "task").write_text(REQUEST)
    repo.write({"calc.py": with_double("n + 2")})
    exams = {"hidden": hidden_folder(tmp_path), "examiner": examiner.command}
    first = verify("Done.", cwd=repo.root, request=tmp_path / "task", **exams)
    again = judge_again(Project.at(repo.root), first.id)
    assert rules(again) == ["hidden-test-failed"]
    assert any("their request was not kept" in reason for reason in again.reasons)
