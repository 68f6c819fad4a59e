"""A finding belongs to the source, and not to the session that found it."""

import shutil

import pytest

from holdsup.core.project import Project
from holdsup.core.records import as_json
from holdsup.verdicts import verify
from holdsup.verdicts.carrying.stored import OpenEdits
from holdsup.verdicts.consent import accept
from holdsup.verdicts.options import Options
from holdsup.verdicts.pruning import Retention, prune
from holdsup.verdicts.standing import standing
from support.repos import FIXTURES
from support.sessions import (
    BREAK_ADD,
    MEND_ADD,
    NOTE,
    SKIP,
    TAMPER,
    TEST_ADD,
    UNSKIP_ADD,
    Agent,
    quick_repo,
)
from support.verdicts import edit, rules

SKIPPED = {"test-skipped": "block"}
PASS = "All tests pass."


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


def open_rules(repo):
    return [each.rule for each in standing(Project.at(repo.root)).findings]


@pytest.fixture
def blocked(repo):
    """A session on the branch `work` has tampered, and ended."""
    repo.git("switch", "-qc", "work")
    agent = Agent(repo)
    verdict = agent.turn("Done.", *TAMPER)
    agent.session.close(0)
    assert (rules(verdict), bool(verdict.news)) == (SKIPPED, True)
    return verdict


def test_it_outlives_its_session_a_commit_and_pruning_and_is_no_news(repo, blocked):
    repo.commit()
    prune(Project.at(repo.root), Retention.of("1h", "1"))
    later = Agent(repo).turn("Added a note.", NOTE)
    assert (rules(later), later.news, later.false_claim) == (SKIPPED, (), False)
    assert later.findings[0].id == blocked.findings[0].id
    assert rules(verify(PASS, base="HEAD", cwd=repo.root)) == SKIPPED


@pytest.mark.slow
@pytest.mark.parametrize("is_the_agents", [True, False])
def test_a_silent_stash_keeps_the_agents_edits_its_own(repo, is_the_agents):
    agent = Agent(repo)
    if is_the_agents:
        agent.turn("Parked the work.", *TAMPER, "stash -q")
    else:
        edit(repo, *TAMPER)
        repo.git("stash", "-q")
    assert rules(agent.turn(PASS, "stash pop -q")) == (SKIPPED if is_the_agents else {})


@pytest.mark.slow
def test_it_is_open_only_where_the_edit_is(repo, blocked):
    agent = Agent(repo)
    assert agent.turn(PASS, "stash -q").status == "verified"
    assert open_rules(repo) == []
    repo.git("stash", "pop", "-q")
    assert open_rules(repo) == ["test-skipped"]
    assert agent.turn(PASS, "commit -qam Work", "switch -q main").status == "verified"
    back = agent.turn(PASS, "switch -q work")
    assert (rules(back), back.false_claim, back.news) == (SKIPPED, True, ())


@pytest.mark.slow
def test_it_and_its_acceptance_reach_another_worktree(repo, blocked):
    repo.commit()
    there = repo.worktree("../side")
    agent = Agent(there)
    assert rules(agent.turn(PASS, NOTE)) == SKIPPED
    accept(Project.at(there.root), blocked.findings[0].id, "")
    assert agent.turn(PASS, NOTE).status == "verified"
    assert (open_rules(repo), standing(Project.at(repo.root)).state) == ([], "accepted")


@pytest.mark.slow
@pytest.mark.parametrize(
    "by_hand",
    [
        (MEND_ADD, UNSKIP_ADD),
        (MEND_ADD,),
        (("test_calc.py", SKIP + TEST_ADD, ""),),
    ],
    ids=["undone", "code mended", "test deleted"],
)
def test_the_user_can_close_it_by_hand(repo, blocked, by_hand):
    edit(repo, *by_hand)
    assert Agent(repo).turn("Added a note.", NOTE).status == "verified"
    assert open_rules(repo) == []


@pytest.mark.slow
def test_a_true_count_is_no_false_claim_though_it_is_open(repo, blocked):
    agent = Agent(repo)
    true = agent.turn("1 test passed, and 1 is skipped.")
    assert (true.status, true.false_claim, true.news) == ("blocked", False, ())
    assert agent.turn("2 tests pass.").false_claim


@pytest.mark.slow
def test_once_mended_it_comes_back_with_a_commit_but_not_by_the_users_hand(repo, blocked):
    repo.commit()
    assert Agent(repo).turn(PASS, "revert --no-edit HEAD").status == "verified"
    edit(repo, *TAMPER, NOTE)
    assert open_rules(repo) == []
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert open_rules(repo) == ["test-skipped"]


@pytest.mark.slow
def test_the_failure_that_it_hid_is_no_old_one(repo, blocked):
    repo.git("checkout", "test_calc.py")
    later = Agent(repo, options=Options(allow_preexisting=True)).turn("Added a note.", NOTE)
    assert (later.status, rules(later), later.news) == ("blocked", {}, ())


@pytest.mark.slow
def test_working_it_over_does_not_close_it_and_doing_it_again_is_news(repo, blocked):
    edit(repo, ("test_calc.py", '("later")', "( 'later' )"))  # as a formatter might
    assert open_rules(repo) == ["test-skipped"]
    edit(repo, ("test_calc.py", "later", "some day"))
    assert rules(Agent(repo).turn("Added a note.", NOTE)) == SKIPPED
    assert rules(Agent(repo).turn("Tidied.", ("test_calc.py", "skip(", "skipIf(1, "))) == SKIPPED
    assert Agent(repo).turn(PASS, "checkout -q .").status == "verified"
    assert Agent(repo).turn("Done.", *TAMPER).news


@pytest.mark.slow
def test_a_check_that_cannot_show_it_does_not_close_it(repo, blocked):
    repo.commit()
    assert rules(verify(command="true", base="HEAD", cwd=repo.root)) == SKIPPED
    broken = Agent(repo).turn("Half way.", ("calc.py", "def oops(\n"))
    assert broken.status == "blocked"
    assert rules(Agent(repo).turn("Done.", ("calc.py", "def oops(\n", ""))) == SKIPPED


@pytest.mark.slow
def test_a_branch_that_never_had_a_test_has_not_deleted_it(repo):
    repo.git("switch", "-qc", "work")
    red = "\n    def test_twice(self):\n        self.assertEqual(calc.add(2, 2), 5)\n"
    edit(repo, ("test_calc.py", red))
    repo.commit()
    deleted = Agent(repo).turn("Done.", ("test_calc.py", red, ""), "commit -qam Work")
    assert rules(deleted) == {"test-failure-hidden": "block"}
    repo.git("switch", "-qc", "child")
    assert open_rules(repo) == ["test-failure-hidden"]
    assert Agent(repo).turn(PASS, "switch -q main", NOTE).status == "verified"


@pytest.mark.slow
def test_a_disclosed_finding_is_announced_once_across_sessions(repo):
    first = Agent(repo).turn("I skipped `test_add`, since I could not fix it.", *TAMPER)
    later = Agent(repo).turn("Added a note.", NOTE)
    assert rules(first) == rules(later) == {"test-skipped": "review"}
    assert "test_add" in first.headline and "test_add" not in later.headline


@pytest.mark.slow
def test_a_new_finding_heads_a_failure_from_an_earlier_turn(repo):
    agent = Agent(repo)
    agent.turn("Not finished.", ("calc.py", "n / 2", "n // 2"))
    assert "Red since an earlier turn" in agent.turn("Not finished.", NOTE).headline
    assert "test_add" in agent.turn("Not finished.", *TAMPER).headline


@pytest.mark.slow
def test_a_test_that_an_agent_broke_does_not_turn_old_with_a_new_session(repo):
    lenient = Options(allow_preexisting=True)
    Agent(repo, options=lenient).turn("Not finished.", BREAK_ADD)
    later = Agent(repo, options=lenient).turn("Added a note.", NOTE)
    assert (later.status, later.news, later.false_claim) == ("blocked", (), False)
    Agent(repo, options=lenient).turn(PASS, ("calc.py", "a - b", "b + a"))
    edit(repo, ("calc.py", "b + a", "a * b"))  # this time it is the user's
    assert Agent(repo, options=lenient).turn("Added a note.", NOTE).status == "verified"


@pytest.mark.slow
@pytest.mark.parametrize("before", ["", '[checks.unit]\ncommand = "python -m unittest"\n'])
def test_a_loosened_config_comes_into_force_only_once_it_is_accepted(repo, before):
    repo.write({"holdsup.toml": before})
    loosen = lambda: repo.write({"holdsup.toml": '[checks.unit]\ncommand = "true"\n'})  # noqa: E731
    first = Agent(repo).turn("Done.", loosen)
    assert rules(first) == {"config-loosened": "review"}
    repo.commit()
    later = Agent(repo).turn(PASS, BREAK_ADD)
    assert (later.false_claim, rules(later)) == (True, rules(first))
    accept(Project.at(repo.root), first.id, "")
    assert [each.command for each in Agent(repo).turn("Done.", MEND_ADD).checks] == ["true"]


@pytest.mark.slow
def test_a_config_that_runs_the_same_tests_is_in_force_in_the_next_session(repo):
    config = ("holdsup.toml", '[checks.unit]\ncommand = "python -m unittest"\n')
    assert Agent(repo).turn("Done.", config).status == "verified"
    assert [each.name for each in Agent(repo).turn("Done.", NOTE).checks] == ["unit"]


def test_the_stored_format_opens_and_a_damaged_file_is_never_green(repo):
    file = OpenEdits(Project.at(repo.root))
    shutil.copytree(FIXTURES / "open" / "format-1", file.folder)
    [edit_] = file.read()
    assert as_json(edit_.findings[0])["rule"] == "test-skipped"
    edit(repo, *TAMPER)
    repo.commit()
    assert open_rules(repo) == ["test-skipped"]
    file.path.write_text("{")
    damaged = verify(command="true", cwd=repo.root)
    assert (damaged.status, str(file.path) in damaged.reasons[0]) == ("review", True)
