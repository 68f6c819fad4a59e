"""State that a power cut, a cleaner or a careless hand has damaged."""

import shutil

import pytest

from holdsup.core.project import Project
from holdsup.history.journal import Journal
from holdsup.verdicts.sessions.session import Session
from support.sessions import BREAK_ADD, MEND_ADD, NOTE, TAMPER, Agent, quick_repo

PASSES = "All tests pass."
REWORD = ("calc.py", "n / 2", "n / 2.0")


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


def overwrite_all_but_the_journal(repo, content):
    for path in Project.at(repo.root).state.rglob("*"):
        if path.is_file() and not path.is_symlink() and path.name != "journal.jsonl":
            path.chmod(0o600)
            path.write_bytes(content)


def delete_the_store(repo):
    shutil.rmtree(Project.at(repo.root).state / "snapshots")


@pytest.mark.parametrize(
    ("content", "bubblewrap"), [(b"", "0"), (b"\xff{[1 \0" * 20, "1")], ids=len
)
def test_verdicts_are_right_after_every_cache_was_overwritten(
    repo, monkeypatch, content, bubblewrap
):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    repo.replace(*REWORD)
    assert repo.verdict(PASSES)["status"] == "verified"
    overwrite_all_but_the_journal(repo, content)
    assert repo.verdict(PASSES)["status"] == "verified"
    overwrite_all_but_the_journal(repo, content)
    repo.replace(*BREAK_ADD)
    assert repo.verdict(PASSES)["false_claim"]
    for verb in ("status", "doctor", "prune"):
        overwrite_all_but_the_journal(repo, content)
        done = repo.holdsup(verb)
        assert (done.returncode, done.stderr) == (0, ""), verb
    assert Journal(Project.at(repo.root).state).check() == (3, None)


def test_a_base_that_is_a_commit_is_got_back_in_the_middle_of_a_turn(repo):
    verdict = Agent(repo).turn(PASSES, *TAMPER, lambda: delete_the_store(repo))
    assert verdict.status == "blocked"
    assert "test-skipped" in [finding.rule for finding in verdict.findings]


@pytest.mark.parametrize(
    "harm", [delete_the_store, lambda r: overwrite_all_but_the_journal(r, b"")]
)
def test_a_base_that_is_lost_for_good_gives_review_and_the_next_turn_works(repo, harm):
    repo.replace(*REWORD)
    agent = Agent(repo)
    verdict = agent.turn(PASSES, ("calc.py", "2.0", "2.00"), lambda: harm(repo))
    assert verdict.status == "review"
    assert "was lost" in verdict.reasons[0]
    assert agent.turn(PASSES, BREAK_ADD).false_claim
    assert agent.turn(PASSES, MEND_ADD).status == "verified"


def test_a_store_that_is_lost_between_turns_costs_nothing(repo):
    repo.write({"draft.txt": "mine"})
    agent = Agent(repo)
    assert agent.turn(PASSES, REWORD).status == "verified"
    delete_the_store(repo)
    agent.session = Session.resume(repo.root, agent.session.id)  # as the next hook does
    assert agent.session.settings.feedback_rounds
    assert agent.turn(PASSES, NOTE).status == "verified"


def test_a_session_whose_state_is_damaged_is_started_anew(repo):
    session = Agent(repo).session
    overwrite_all_but_the_journal(repo, b"")
    assert Session.resume(repo.root, session.id) is None


@pytest.mark.parametrize("pattern", ["edits.json", "*.pack"])
def test_open_findings_that_are_lost_give_review_once(repo, pattern):
    agent = Agent(repo)
    assert agent.turn(PASSES, *TAMPER).status == "blocked"
    [file] = (Project.at(repo.root).state / "open").glob(pattern)
    file.write_bytes(file.read_bytes()[:20])
    assert repo.holdsup("status").stderr == ""
    verdict = agent.turn("Done.", NOTE)
    assert (verdict.status, "were lost" in verdict.reasons[0]) == ("review", True)
    assert agent.turn("Done.", REWORD).status == "verified"
