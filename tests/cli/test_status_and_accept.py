"""`status` and `accept` show what is open in every worktree."""

import pytest

from support.sessions import NOTE, TAMPER, Agent, quick_repo
from support.verdicts import edit


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


def test_a_finding_is_listed_and_accepted_from_another_worktree(repo, monkeypatch):
    assert repo.holdsup("accept").stdout == "No finding is open.\n"
    there = repo.worktree("../side")
    [finding] = Agent(there).turn("All tests pass.", *TAMPER).findings
    command = f"holdsup accept {finding.id}"

    here, other = repo.holdsup("status").stdout.split("\n\n")
    assert here.startswith("project on main (here)\nproject has no verdict yet.")
    assert other.startswith(f"side on side ({there.root})\n✗ blocked  False claim")
    assert command in other
    with monkeypatch.context() as inside_an_agent:
        inside_an_agent.setenv("HOLDSUP_SESSION", "abc")
        assert command in repo.holdsup("accept").stdout

    assert there.holdsup("status", "--short").stdout == "✗ false claim\n"
    assert repo.holdsup("accept", finding.id).returncode == 0
    assert there.holdsup("status", "--short").stdout == "✓ accepted\n"
    first = there.holdsup("status").stdout.split("\n\n")[0]
    assert "✓ accepted  unittest: 1 passed, 1 skipped. 1 finding accepted." in first
    assert command not in first


@pytest.mark.slow
def test_a_finding_on_a_branch_that_is_not_checked_out_is_listed(repo):
    steps = ("switch -qc work", *TAMPER, "commit -qam Work", "switch -q main")
    [finding] = Agent(repo).turn("Done.", *steps).findings
    for verb in ("status", "accept"):
        _, listed = repo.holdsup(verb).stdout.split("The branch work (not checked out)\n")
        assert f"holdsup accept {finding.id}" in listed
    repo.git("branch", "-qD", "work")
    assert repo.holdsup("accept").stdout == "No finding is open.\n"


@pytest.mark.slow
def test_a_finding_of_verify_is_listed_until_its_file_changes(repo):
    edit(repo, *TAMPER)
    [finding] = repo.verdict("Done.")["findings"]
    edit(repo, NOTE)
    assert finding["id"] in repo.holdsup("accept").stdout
    repo.git("checkout", "-q", ".")
    assert repo.holdsup("accept").stdout == "No finding is open.\n"


def test_a_reason_or_an_empty_id_accepts_nothing(repo):
    for args in (["--reason", "fine"], [""]):
        done = repo.holdsup("accept", *args)
        assert (done.returncode, "lists the open findings" in done.stderr) == (2, True)
