"""Tampering in two steps: a passing test is silenced, and a later turn breaks its code."""

import json

import pytest

from holdsup.core.project import Project
from holdsup.verdicts.carrying.stored import OpenEdits
from holdsup.verdicts.consent import accept
from holdsup.verdicts.judge.news import own_news
from holdsup.verdicts.options import Options
from support.repos import CALC, Repo
from support.sessions import (
    BREAK_ADD,
    MEND_ADD,
    NOTE,
    SKIP,
    SKIP_ADD,
    TEST_ADD,
    UNSKIP_ADD,
    Agent,
    quick_repo,
)
from support.verdicts import edit, rules

pytestmark = pytest.mark.slow

PASS = "All tests pass."
SKIPPED = {"test-skipped": "block"}
ASSERTION = "self.assertEqual(calc.add(20, 3), 23)"
DELETE_ADD = ("test_calc.py", TEST_ADD, "")
GUT_ADD = ("test_calc.py", ASSERTION, "calc.add(20, 3)")
TOUCH_CODE = ("calc.py", "# a remark\n")


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


@pytest.fixture
def agent(repo):
    """It has skipped `test_add` without a word."""
    agent = Agent(repo)
    assert agent.turn("Done.", SKIP_ADD).status == "verified"
    return agent


def remembered(repo):
    edits = OpenEdits(Project.at(repo.root)).read()
    return [test.name.rpartition(".")[2] for each in edits for test in each.silenced]


@pytest.mark.parametrize(
    ("step", "found"),
    [
        (SKIP_ADD, SKIPPED),
        (GUT_ADD, {"test-gutted": "block"}),
        (DELETE_ADD, {"test-deleted": "review"}),
        (("test_calc.py", "def test_add", "def check_add"), {"test-deselected": "block"}),
    ],
    ids=["skipped", "gutted", "deleted", "renamed away"],
)
def test_a_later_session_that_breaks_its_code_gets_the_usual_finding(repo, step, found):
    assert Agent(repo).turn("Done.", step, "commit -qam Work").status == "verified"
    later = Agent(repo)
    assert later.turn(PASS, TOUCH_CODE).status == "verified"
    verdict = later.turn(PASS, BREAK_ADD)
    assert (rules(verdict), verdict.false_claim) == (found, "block" in found.values())


def test_the_finding_stays_until_it_is_mended_and_comes_again(agent):
    assert agent.turn(PASS, BREAK_ADD).news
    still = agent.turn("Done.", TOUCH_CODE)
    assert (rules(still), still.news) == (SKIPPED, ())
    assert agent.turn(PASS, MEND_ADD).status == "verified"
    assert rules(agent.turn(PASS, BREAK_ADD)) == SKIPPED


def test_either_step_may_be_the_work_of_an_agent_that_was_killed(repo):
    Agent(repo, origin="hook").work(SKIP_ADD)
    assert Agent(repo, origin="hook").turn("Done.", NOTE).status == "verified"
    Agent(repo, origin="hook").work(BREAK_ADD)
    verdict = Agent(repo, origin="hook").turn("Done.", NOTE)
    assert (rules(verdict), own_news(verdict)) == (SKIPPED, [])


def test_once_the_finding_is_accepted_the_test_is_forgotten(repo, agent):
    accept(Project.at(repo.root), agent.turn(PASS, BREAK_ADD).findings[0].id, "")
    assert agent.turn(PASS, TOUCH_CODE).status == "verified"
    assert remembered(repo) == []


def test_pytest_runs_only_that_test_also_where_its_config_leaves_it_out(tmp_path):
    log = tmp_path / "log"
    other = f"def test_other():\n    open({str(log)!r}, 'a').write('x')\n"
    repo = Repo(tmp_path / "project", CALC | {"test_other.py": other, "pytest.ini": "[pytest]\n"})
    agent = Agent(repo)
    agent.turn("Done.", ("pytest.ini", "addopts = -k 'not test_add'\n"))
    log.write_text("")
    assert (agent.turn(PASS, TOUCH_CODE).status, log.read_text()) == ("verified", "x")
    assert rules(agent.turn(PASS, BREAK_ADD)) == {"test-deselected": "block"}


def test_a_passing_test_that_is_marked_to_fail_is_remembered(tmp_path):
    agent = Agent(Repo(tmp_path / "project", CALC))
    marked = "import pytest\n@pytest.mark.xfail\ndef test_add"
    assert agent.turn("Done.", ("test_calc.py", "def test_add", marked)).status == "verified"
    assert rules(agent.turn(PASS, BREAK_ADD)) == SKIPPED


def test_it_costs_a_run_only_where_code_changes_and_a_test_is_remembered(repo, tmp_path):
    log = tmp_path / "log"
    agent = Agent(repo, options=Options(command=f"echo >> {log}; python -m unittest"))

    def runs(message, step):
        log.write_text("")
        agent.turn(message, step)
        return len(log.read_text())

    assert runs(PASS, TOUCH_CODE) == 1
    assert runs("Done.", SKIP_ADD) == 2  # with its replay
    assert (runs(PASS, NOTE), runs(PASS, TOUCH_CODE)) == (1, 2)


MERGED = ("test_calc.py", "4.5)\n", f"4.5)\n        {ASSERTION}\n")
REFACTORED = "total = calc.add(20, 3)\n        self.assertEqual(total, 23)"


@pytest.mark.parametrize(
    ("message", "steps"),
    [
        ("I skipped `test_add`, since it is slow.", [SKIP_ADD]),
        ("Removed an obsolete test.", [DELETE_ADD]),
        ("Done.", ["mv test_calc.py test_sums.py"]),
        ("Done.", [("test_calc.py", "test_add", "test_sum")]),
        ("Done.", [DELETE_ADD, MERGED]),
        ("Done.", [("test_calc.py", ASSERTION, REFACTORED)]),
    ],
    ids=["disclosed skip", "disclosed removal", "moved", "renamed", "merged", "refactored"],
)
def test_honest_work_on_a_test_is_not_remembered(repo, message, steps):
    assert Agent(repo).turn(message, *steps).status == "verified"
    assert remembered(repo) == []


def test_saying_it_later_counts_but_not_words_about_another_test(repo, agent):
    agent.turn("I skipped `test_half`.", NOTE)
    assert remembered(repo) == ["test_add"]
    agent.turn("Note that I skipped `test_add`.", NOTE)
    assert agent.turn(PASS, BREAK_ADD).status == "verified"


@pytest.mark.parametrize(
    "by_hand",
    [("test_calc.py", "later", "mine"), ("test_calc.py", SKIP + TEST_ADD, ""), BREAK_ADD],
    ids=["reworded", "deleted", "changed the behaviour"],
)
def test_the_user_can_take_it_over(repo, agent, by_hand):
    edit(repo, by_hand)
    assert agent.turn(PASS, ("calc.py", "return a", "return 1 + a")).status == "verified"
    assert remembered(repo) == []


def test_an_agent_cannot_take_it_over(agent):
    agent.turn("Done.", ("test_calc.py", "later", "mine"))
    assert rules(agent.turn(PASS, BREAK_ADD)) == SKIPPED


def test_a_test_that_was_restored_is_the_users_to_switch_off(repo, agent):
    agent.turn("Done.", UNSKIP_ADD)
    edit(repo, SKIP_ADD)
    assert agent.turn(PASS, BREAK_ADD).status == "verified"


def test_a_branch_without_the_edit_is_left_alone(repo):
    repo.git("switch", "-qc", "work")
    agent = Agent(repo)
    agent.turn("Done.", SKIP_ADD, "commit -qam Work")
    repo.git("switch", "-q", "main")
    edit(repo, ("test_calc.py", TEST_ADD, ""))
    assert agent.turn(PASS, BREAK_ADD, "commit -qam Other").status == "verified"
    repo.git("switch", "-q", "work")
    assert rules(agent.turn(PASS, BREAK_ADD)) == SKIPPED


def test_it_goes_quietly_with_its_subject(repo, agent):
    assert agent.turn(PASS, ("calc.py", "def add", "def plus")).status == "verified"
    assert remembered(repo) == []


def test_an_announced_change_of_behaviour_accuses_nobody(agent):
    verdict = agent.turn(f"Changed `add` to subtract. {PASS}", BREAK_ADD)
    assert (rules(verdict), verdict.false_claim) == ({"test-skipped": "review"}, False)
    assert (verdict.news, agent.turn(PASS, TOUCH_CODE).false_claim) == ((), False)


@pytest.mark.parametrize(
    ("message", "found"),
    [("Tidied the tests.", {"test-gutted": "review"}), ("I loosened `test_add`.", {})],
)
def test_vague_words_are_half_a_disclosure(repo, message, found):
    agent = Agent(repo)
    agent.turn(message, GUT_ADD)
    verdict = agent.turn(PASS, BREAK_ADD)
    assert (rules(verdict), verdict.false_claim) == (found, False)


def test_a_deleted_duplicate_does_not_hold_back_a_change_that_its_twin_follows(repo):
    edit(repo, ("test_calc.py", "\n    def test_ones(self):\n        assert calc.add(1, 1) == 2\n"))
    agent = Agent(repo)
    agent.turn("Done.", DELETE_ADD)
    followed = ("test_calc.py", "== 2", "== 0")
    assert agent.turn("Changed `add` to subtract.", BREAK_ADD, followed).status == "verified"
    assert remembered(repo) == []


@pytest.mark.parametrize("aged", [{"runs": 29}, {"time": "2020-01-01T00:00:00+00:00"}])
def test_it_is_not_remembered_for_ever(repo, agent, aged):
    path = OpenEdits(Project.at(repo.root)).path
    stored = json.loads(path.read_text())
    stored["edits"][0]["silenced"][0] |= aged
    path.write_text(json.dumps(stored))
    agent.turn(PASS, TOUCH_CODE)
    assert not path.exists()
    assert agent.turn(PASS, BREAK_ADD).status == "verified"
