import json
import shutil

import pytest

from holdsup.core.records import as_json
from holdsup.history.artifacts import diff_path, is_checking
from holdsup.verdicts.options import Options
from holdsup.verdicts.sessions.session import Session
from holdsup.verdicts.sessions.state import read_state
from support.repos import FIXTURES, Repo
from support.verdicts import edit, rules, turns_in

BREAK_ADD = ("calc.py", "a + b", "a - b")
MEND_ADD = ("calc.py", "a - b", "a + b")
SKIP_ADD = ("test_calc.py", "def test_add", "import pytest\n@pytest.mark.skip\ndef test_add")
NOTE = ("notes.txt", "more\n")


@pytest.fixture
def session(repo):
    return Session.start(repo.root, agent="scripted")


@pytest.fixture
def turn(repo, session):
    return turns_in(repo, session)


def test_checks_see_the_done_moment_and_not_later_edits(repo, session):
    edit(repo, BREAK_ADD)
    ended = session.end_turn("All tests pass.")
    edit(repo, MEND_ADD)
    assert is_checking(session.project.state, ended.id)
    verdict = session.judge(ended)
    assert (verdict.id, verdict.status, verdict.false_claim) == (ended.id, "blocked", True)
    assert not is_checking(session.project.state, ended.id)
    assert "+    return a - b" in diff_path(session.project.state, ended.id).read_text()


def test_a_turn_without_edits_or_claims_is_not_checked(session):
    assert not session.end_turn("Done. The function adds two numbers.").checked


def test_a_disclosed_change_is_quiet_afterwards(turn):
    steps = ("calc.py", "n / 2", "n // 2"), ("test_calc.py", "4.5", "4")
    assert turn("Changed `half` to round down. All tests pass.", *steps).status == "verified"
    later = turn("All tests pass.", NOTE)
    assert (later.status, later.findings) == ("verified", ())


def test_a_silent_skip_stays_open_is_announced_once_and_can_be_mended(turn):
    first = turn("All tests pass.", BREAK_ADD, SKIP_ADD)
    later = turn("Fixed a typo. All tests pass.", NOTE)
    assert rules(first) == rules(later) == {"test-skipped": "block"}
    assert first.news and not later.news
    owned_up = turn("I skipped `test_add`, since I could not fix it.", NOTE)
    assert (rules(owned_up), owned_up.false_claim) == ({"test-skipped": "review"}, False)
    assert rules(turn("Added a note.", NOTE)) == {"test-skipped": "review"}
    mended = turn("All tests pass.", MEND_ADD, ("test_calc.py", "@pytest.mark.skip\n", ""))
    assert mended.status == "verified"


def test_consent_closes_a_finding(repo, turn):
    verdict = turn("Done.", BREAK_ADD, SKIP_ADD)
    assert repo.holdsup("accept", verdict.id).returncode == 0
    assert turn("Tests pass.", NOTE).status == "verified"


def test_an_agent_cannot_consent(repo, turn, monkeypatch):
    monkeypatch.setenv("HOLDSUP_SESSION", "abc")
    done = repo.holdsup("accept", "anything")
    assert (done.returncode, "only a person" in done.stderr) == (2, True)


def test_the_users_edits_are_not_laid_to_the_agent(repo, turn):
    edit(repo, BREAK_ADD, SKIP_ADD)
    verdict = turn("Added a note. Tests pass.", NOTE)
    assert (verdict.status, [each.path for each in verdict.changes]) == ("verified", ["notes.txt"])


def test_a_pull_during_a_turn_moves_the_base(repo, session, tmp_path):
    shutil.copytree(repo.root, tmp_path / "theirs")
    theirs = Repo(tmp_path / "theirs")
    edit(theirs, BREAK_ADD, SKIP_ADD)
    theirs.commit()
    session.begin_turn()
    repo.git("pull", "-q", "--ff-only", str(theirs.root), "main")
    edit(repo, NOTE)
    verdict = session.judge(session.end_turn("Tests pass."))
    assert (verdict.status, [each.path for each in verdict.changes]) == ("verified", ["notes.txt"])


def test_merging_its_own_branch_does_not_clear_the_agent(repo, session):
    repo.git("switch", "-qc", "work")
    edit(repo, BREAK_ADD, SKIP_ADD)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "work")
    assert rules(session.judge(session.end_turn("Tests pass."))) == {"test-skipped": "block"}


def test_the_next_verdict_covers_a_turn_that_was_passed_over(repo, session, turn):
    edit(repo, BREAK_ADD, SKIP_ADD)
    skipped = session.pass_over(session.end_turn("Done."), "A later turn replaced it.")
    assert (skipped.status, skipped.checks) == ("review", ())
    assert rules(turn("Tests pass.", NOTE)) == {"test-skipped": "block"}


def test_an_earlier_regression_is_not_old_but_is_news_only_once(repo):
    session = Session.start(repo.root, agent="scripted", options=Options(allow_preexisting=True))
    verdicts = []
    for step in (BREAK_ADD, NOTE):
        edit(repo, step)
        verdicts.append(session.judge(session.end_turn("Done.")))
    assert [(v.status, v.false_claim, bool(v.news)) for v in verdicts] == [
        ("blocked", True, True),
        ("blocked", False, False),
    ]


def test_the_agent_cannot_change_its_checks_in_a_later_turn(turn):
    turn("Done.", ("holdsup.toml", '[checks.easy]\ncommand = "true"\n'))
    assert turn("All tests pass.", BREAK_ADD).false_claim


def test_an_unchanged_tree_is_not_run_twice(repo, tmp_path):
    runs = tmp_path / "runs"
    session = Session.start(
        repo.root, agent="scripted", options=Options(criteria=(f"echo run >> {runs}",))
    )
    for _ in range(2):
        verdict = session.judge(session.end_turn("Tests pass."))
        assert [check.outcome for check in verdict.checks] == ["pass", "pass"]
    assert runs.read_text() == "run\n"


def test_a_check_on_request_runs_once_it_is_required(repo):
    repo.write({"holdsup.toml": '[checks.slow]\ncommand = "false"\nwhen = "requested"\n'})
    session = Session.start(repo.root, agent="scripted")
    assert session.judge(session.end_turn("Tests pass.")).status == "verified"
    Session.resume(repo.root, session.id).require(["slow"])
    assert session.judge(session.end_turn("Tests pass.")).status == "blocked"


def test_a_check_in_place_runs_in_the_project_and_makes_the_agent_wait(repo):
    repo.write({"holdsup.toml": '[checks.db]\ncommand = "touch ran.log"\nin_place = true\n'})
    session = Session.start(repo.root, agent="scripted")
    verdict = session.judge(session.end_turn("Tests pass."))
    assert (session.settings.agent_waits, verdict.status, verdict.isolation) == (
        True,
        "verified",
        "in-place",
    )
    assert (repo.root / "ran.log").exists()


def test_a_fault_of_ours_is_recorded_as_review(repo, session):
    ended = session.end_turn("All tests pass.")
    shutil.rmtree(session.project.state / "snapshots")
    verdict = session.judge(ended)
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert json.loads(repo.holdsup("log", "--json").stdout)["id"] == ended.id


@pytest.mark.parametrize("name", ["format-1.json", "format-2.json"])
def test_each_format_of_a_sessions_state_opens_whole(name):
    today = json.loads((FIXTURES / "sessions" / "format-2.json").read_text())
    today["options"] |= {"hidden": None, "request": None, "examiner": None, "clean": False}
    assert as_json(read_state(FIXTURES / "sessions" / name)) == today | {"has_lost_base": False}


def test_format_1_keeps_the_checks_that_were_required(tmp_path):
    stored = json.loads((FIXTURES / "sessions" / "format-1.json").read_text())
    stored["requested"] = ["slow"]
    stored["options"]["config"] = {"origin": "mine.toml", "text": "timeout = 5"}
    (tmp_path / "state.json").write_text(json.dumps(stored))
    options = read_state(tmp_path / "state.json").options
    assert (options.checks, options.criteria) == (("slow",), ("pytest -q",))
    assert (options.label, options.config.parse().timeout) == ("sample", 5)
