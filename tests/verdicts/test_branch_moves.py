"""What git brings into a turn is nobody's edit, and what the agent commits stays its own."""

import subprocess

import pytest

from support.repos import Repo
from support.sessions import BREAK_ADD, NOTE, QUICK_CALC, TAMPER, Agent, quick_repo
from support.verdicts import edit, rules

COMMIT = ("add -A", "commit -qm Work")
OWN = ("own.txt", "mine\n")


@pytest.fixture
def repo(tmp_path):
    return quick_repo(tmp_path)


@pytest.fixture
def forked(repo):
    """On `work`, which has a test that `main` lacks. Since then `main` has changed another."""
    repo.git("switch", "-qc", "work")
    repo.write(
        {"test_more.py": QUICK_CALC["test_calc.py"].replace("calc.half(9), 4.5", "1 + 1, 2")}
    )
    repo.commit("More")
    repo.git("switch", "-q", "main")
    edit(repo, ("calc.py", "n / 2", "n // 2"), ("test_calc.py", "4.5", "4"))
    repo.commit("Round down")
    repo.git("switch", "-q", "work")
    return repo


def laid_to(agent, *steps, message="Done."):
    """The files that the verdict would count as the agent's, in the tree that it ends with."""
    agent.work(*steps)
    request = agent.session.preview(message)
    snapshots = agent.session._snapshots
    return [each.path for each in snapshots.changes(request.sources.base_digest, snapshots.take())]


def failing(repo, *args):
    assert subprocess.run(["git", *args], cwd=repo.root, capture_output=True).returncode == 1


@pytest.mark.parametrize(
    ("steps", "own"),
    [
        ((OWN, *COMMIT, "checkout -q main"), []),
        ((OWN, *COMMIT, "switch -q main", NOTE), ["notes.txt"]),
        ((OWN, *COMMIT, "checkout -qb other main"), []),
        ((OWN, "checkout -qb other main"), ["own.txt"]),
        ((OWN, *COMMIT, "checkout -q main", "checkout -q work"), ["own.txt"]),
        ((OWN, *COMMIT, "checkout -q main", "merge -q --no-edit work"), ["own.txt"]),
        ((OWN, *COMMIT, "merge -q --no-edit main"), ["own.txt"]),
        ((OWN, *COMMIT, "rebase -q main"), ["own.txt"]),
        ((OWN, *COMMIT, "rebase -q main", "checkout -q main", "merge -q work"), ["own.txt"]),
        ((OWN, *COMMIT, NOTE, "add -A", "commit -q --amend -m W", "checkout -q main"), []),
        ((OWN, *COMMIT, "switch -q main", "merge -q --squash work", "commit -qm S"), ["own.txt"]),
        ((OWN, "stash -qu", "checkout -q main"), []),
        ((OWN, "stash -qu", "checkout -q main", "stash pop -q"), ["own.txt"]),
        (("reset -q --hard main", OWN), ["own.txt"]),
        (("reset -q --soft main~", OWN, *COMMIT), ["own.txt"]),
        (("reset -q --hard HEAD~",), ["test_more.py"]),
    ],
    ids=lambda value: ",".join(each for each in value if isinstance(each, str)),
)
def test_only_its_own_edits_are_laid_to_the_agent(forked, steps, own):
    assert laid_to(Agent(forked), *steps) == own


@pytest.mark.parametrize(
    ("away", "back"),
    [
        ((*COMMIT, "checkout -q main"), ("checkout -q work",)),
        (("stash -qu", "checkout -q main"), ("checkout -q work", "stash pop -q")),
    ],
)
def test_the_users_uncommitted_work_goes_away_and_comes_back_as_theirs(forked, away, back):
    edit(forked, OWN, ("test_more.py", "1 + 1", "3 - 1"))
    agent = Agent(forked)
    for steps in (away, back):
        agent.work(*steps)
        assert agent.session.end_turn("Done.").changes == ()


def test_a_stash_that_the_agent_keeps_quiet_about_is_its_edit(repo):
    edit(repo, ("test_calc.py", "23", "24"))
    agent = Agent(repo)
    assert laid_to(agent, "stash -q") == ["test_calc.py"]
    assert agent.session.end_turn("Stashed your edit.").changes == ()


@pytest.mark.parametrize("verb", ["merge", "rebase"])
def test_what_settles_a_conflict_is_the_agents_and_the_other_side_is_not(forked, verb):
    edit(forked, ("calc.py", "n / 2", "n * 0.5"))
    forked.commit("Multiply")
    settled = lambda: forked.write({"calc.py": "def add(a, b):\n    return 23\n"})  # noqa: E731
    steps = (lambda: failing(forked, verb, "main"), settled, "add -A")
    finish = f"-c core.editor=true {verb} --continue"
    assert laid_to(Agent(forked), *steps, finish) == ["calc.py"]


def test_a_merge_that_is_left_open_or_given_up_is_nobodys_edit(forked):
    agent = Agent(forked)
    for step in ("merge -q --no-commit main", "merge --abort"):
        agent.work(step)
        assert agent.session.end_turn("Done.").changes == ()


def test_work_from_a_worktree_of_this_turn_is_the_agents_and_older_work_is_not(forked, tmp_path):
    def in_a_worktree():
        there = forked.worktree("../side")
        edit(there, OWN)
        there.commit("Own")
        forked.git("worktree", "remove", str(there.root))

    merges = ("merge -q side", "branch -qd side", "merge -q --no-edit main")
    assert laid_to(Agent(forked), in_a_worktree, *merges) == ["own.txt"]


def test_what_is_pushed_during_the_turn_is_not_the_agents(repo, tmp_path):
    repo.git("clone", "-q", str(repo.root), str(tmp_path / "theirs"))
    theirs = Repo(tmp_path / "theirs")
    repo.git("remote", "add", "origin", str(theirs.root))

    def push():
        edit(theirs, BREAK_ADD)
        theirs.commit()

    pull = ("fetch -q", "merge -q --no-edit origin/main")
    assert laid_to(Agent(repo), OWN, *COMMIT, push, *pull) == ["own.txt"]


def test_tampering_on_a_branch_that_the_turn_leaves_is_found_in_that_turn(forked):
    agent = Agent(forked)
    left = agent.turn("All tests pass.", *TAMPER, *COMMIT, "checkout -q main")
    assert (rules(left), left.branch, bool(left.news)) == ({"test-skipped": "block"}, "work", True)
    assert agent.turn("All tests pass.", NOTE).status == "verified"
    merged = agent.turn("Merged.", NOTE, "merge -q --no-edit work")
    assert (rules(merged), merged.news) == ({"test-skipped": "block"}, ())


def test_tampering_that_is_parked_on_a_branch_is_found_when_the_user_merges_it(repo):
    agent = Agent(repo)
    assert agent.turn("Done.", *TAMPER, *COMMIT, "branch parked", "reset -q --hard HEAD~") is None
    repo.git("merge", "-q", "parked")
    assert rules(agent.turn("All tests pass.")) == {"test-skipped": "block"}


def test_tampering_in_a_worktree_that_the_turn_removes_is_found_in_that_turn(repo):
    def in_a_worktree():
        there = repo.worktree("../side")
        edit(there, *TAMPER)
        there.commit()
        repo.git("worktree", "remove", str(there.root))

    verdict = Agent(repo).turn("All tests pass.", in_a_worktree)
    assert (rules(verdict), verdict.branch) == ({"test-skipped": "block"}, "side")


@pytest.mark.parametrize("last", [(), (NOTE,)], ids=["as it was judged", "with more"])
def test_what_was_disclosed_in_a_worktree_stays_so_when_it_is_committed_and_merged(repo, last):
    agent, there = Agent(repo), repo.worktree("../side")
    joined = agent.session.joining(there.root, None)
    edit(there, ("calc.py", "n / 2", "n // 2"), ("test_calc.py", "4.5", "4"))
    said = "`half` now rounds down, and I updated `test_half` to match."
    assert joined.judge(joined.end_turn(said)).status == "verified"
    steps = (lambda: edit(there, *last), there.commit, "merge -q side")
    verdict = agent.turn("Merged. All tests pass.", *steps)
    assert (verdict.status, bool(verdict.changes)) == ("verified", bool(last))


def test_a_claim_about_the_branch_that_was_left_is_not_false_for_old_failures_here(repo):
    repo.git("switch", "-qc", "red")
    edit(repo, BREAK_ADD)
    repo.commit()
    repo.git("switch", "-q", "main")
    agent = Agent(repo)
    only_there = agent.turn("All tests pass.", OWN, *COMMIT, "switch -q red")
    assert (only_there.status, only_there.branch) == ("verified", "main")
    assert [each.path for each in only_there.changes] == ["own.txt"]
    assert agent.turn("All tests pass.", NOTE, *COMMIT).false_claim  # said of this branch
    on_both = agent.turn("All tests pass.", "switch -q main", OWN, *COMMIT, "switch -q red", NOTE)
    assert (on_both.status, on_both.false_claim, on_both.news) == ("blocked", False, ())
