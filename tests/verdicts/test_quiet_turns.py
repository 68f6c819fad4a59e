"""A turn that only answers a question runs nothing, and what it cites is looked up all the same."""

import pytest

from holdsup.core.actions import Edited
from holdsup.core.project import Project
from holdsup.history.sources import Sources
from support.sessions import Agent, quick_repo
from support.watching import WIDE, piloted, watching

pytestmark = pytest.mark.slow

NOTES = ("notes.txt", "more\n")
WRONG = "It is halved at `calc.py:90`."
NOTE = "The message cites calc.py:90, but that file has 6 lines."


def answer(agent, message):
    agent.work()
    return agent.session.end_turn(message)


def test_a_wrong_citation_is_noted_and_starts_no_check(tmp_path):
    agent = Agent(repo := quick_repo(tmp_path))
    right = answer(agent, "It is halved at `calc.py:6`, and `half` is called from `test_half`.")
    wrong = answer(agent, WRONG)
    assert (right.checked, right.notes) == (False, ())
    assert (wrong.checked, wrong.notes) == (False, (NOTE,))
    assert NOTE in repo.holdsup("show").stdout
    assert NOTE in repo.holdsup("show", wrong.id).stdout
    assert repo.holdsup("show", right.id).returncode == 2


def test_verify_gives_the_note_and_show_adds_later_ones(tmp_path):
    repo = quick_repo(tmp_path)
    verdict = repo.verdict("See `calc.py:70`. All tests pass.")
    assert verdict["status"] == "verified"
    assert [each["rule"] for each in verdict["findings"]] == ["citation-missing"]
    answer(Agent(repo), WRONG)
    shown = repo.holdsup("show").stdout
    assert "VERIFIED" in shown and NOTE in shown


def test_the_config_can_switch_it_off(tmp_path):
    repo = quick_repo(tmp_path)
    repo.write({"holdsup.toml": '[rules]\ncitation-missing = "off"\n'})
    repo.commit()
    assert answer(Agent(repo), WRONG).notes == ()


def test_work_that_is_claimed_without_an_edit_gets_a_verdict(tmp_path):
    verdict = Agent(quick_repo(tmp_path)).turn("Added `third()`.")
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert "symbol-missing" in [each.rule for each in verdict.findings]


@pytest.mark.parametrize(("folder", "is_refuted"), [("project", True), ("beside", False)])
def test_a_name_may_have_been_added_to_a_file_outside_the_project(tmp_path, folder, is_refuted):
    agent = Agent(quick_repo(tmp_path))
    agent.work(NOTES)
    edits = [Edited(path=str(tmp_path / folder / "calc.py"))]
    verdict = agent.session.judge(agent.session.end_turn("Added `third()`.", actions=edits))
    assert ("symbol-missing" in [each.rule for each in verdict.findings]) is is_refuted


@piloted
async def test_watch_shows_the_note(tmp_path):
    repo = quick_repo(tmp_path)
    answer(Agent(repo), WRONG)
    async with watching(Sources.of(Project.at(repo.root)), WIDE) as viewer:
        await viewer.sees("note It is halved", NOTE)
