import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import Project
from holdsup.verdicts import verify
from holdsup.verdicts.consent import accept
from holdsup.verdicts.options import Options
from holdsup.verdicts.standing import run_again, standing
from support.sessions import BREAK_ADD, MEND_ADD, NOTE, TAMPER, Agent, quick_repo
from support.verdicts import edit, rules


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


@pytest.fixture
def project(repo):
    return Project.at(repo.root)


def test_an_acceptance_shows_at_once_and_a_question_hides_no_verdict(repo, project):
    assert standing(project).state is None
    agent = Agent(repo)
    verdict = agent.turn("All tests pass.", *TAMPER)
    assert agent.turn("It adds two numbers.") is None
    before = standing(project)
    assert (before.state, before.false_claim, before.is_current) == ("blocked", True, True)
    assert [each.rule for each in before.findings] == ["test-skipped"]

    accept(project, verdict.id, "")
    after = standing(project)
    assert (after.state, after.false_claim, after.findings) == ("accepted", False, ())


@pytest.mark.slow
def test_accepting_a_finding_does_not_excuse_a_red_test(repo, project):
    verdict = Agent(repo).turn("All tests pass.", *TAMPER, ("calc.py", "n / 2", "n / 3"))
    accept(project, verdict.id, "")
    now = standing(project)
    assert (now.state, now.false_claim, now.findings) == ("blocked", True, ())


@pytest.mark.slow
def test_a_tree_that_goes_back_has_its_earlier_verdict(repo, project):
    agent = Agent(repo)
    green = agent.turn("All tests pass.", NOTE)
    agent.turn("Done.", BREAK_ADD)
    edit(repo, MEND_ADD)
    back = standing(project)
    assert (back.state, back.record.id, back.is_current) == ("verified", green.id, True)
    edit(repo, NOTE)
    assert (standing(project).state, standing(project).is_current) == ("blocked", False)


def test_running_again_uses_the_turns_options_and_no_cached_run(repo, project, tmp_path):
    runs = tmp_path / "runs"
    agent = Agent(repo, options=Options(command=f"echo run >> {runs}"))
    first = agent.turn("Done.", NOTE)
    agent.session.close(0)
    second = run_again(project, first.id)
    assert (second.status, second.message, second.turn) == ("verified", "Done.", first.turn)
    assert (second.base, runs.read_text()) == (first.base, "run\nrun\n")
    assert standing(project).record.id == second.id != first.id


@pytest.mark.slow
def test_running_a_cancelled_turn_again_finds_what_it_did(repo, project):
    agent = Agent(repo)
    agent.work(*TAMPER)
    skipped = agent.session.pass_over(agent.session.end_turn("Done."), "Cancelled.")
    assert rules(run_again(project, skipped.id)) == {"test-skipped": "block"}


def test_verify_runs_again_with_its_command_but_a_log_does_not(repo, project, tmp_path):
    first = verify("Done.", command="test -f notes.txt", cwd=repo.root)
    edit(repo, NOTE)
    assert (first.status, run_again(project, first.id).status) == ("blocked", "verified")
    (tmp_path / "log").write_text("=== 2 passed in 0.01s ===\n")
    of_log = verify("Tests pass.", evidence=[tmp_path / "log"], cwd=repo.root)
    with pytest.raises(HoldsupError, match="nothing to run again"):
        run_again(project, of_log.id)
