import json
import os

import pytest

from holdsup.core.errors import HoldsupError
from holdsup.core.project import Project
from holdsup.gate import gate
from holdsup.gate.recovery import recover
from holdsup.gate.rolling_back import operations
from holdsup.history.journal import Journal
from support.patches import git_bytes, killed_at, picture, taken_back
from support.repos import Repo

ADDS = "grep -q '[ab] + [ab]' calc.py"


def patch_with(repo, expression):
    repo.replace("calc.py", "a + b", expression)
    return taken_back(repo)


def gated(repo, **options):
    return gate(**{"cwd": repo.root, "command": ADDS} | options)


def test_a_lie_in_markdown_is_blocked_and_every_byte_stays(repo):
    text = f"All tests pass.\n\n```diff\n{patch_with(repo, 'a - b').decode()}```\n"
    before = picture(repo.root, with_git=True)
    done = repo.holdsup("gate", "-", "--apply", "--json", input=text)
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["false_claim"], verdict["applied"]) == (1, True, False)
    assert picture(repo.root, with_git=True) == before


def test_only_apply_writes_and_each_decision_is_in_the_journal(repo, tmp_path):
    (tmp_path / "fix.diff").write_bytes(patch := patch_with(repo, "b + a"))
    before = picture(repo.root, with_git=True)
    assert gated(repo, patch=patch).verdict.status == "verified"
    assert picture(repo.root, with_git=True) == before
    done = repo.holdsup("gate", tmp_path / "fix.diff", "--apply", "--", ADDS)
    assert (done.returncode, "Applied to 1 file" in done.stdout) == (0, True)
    assert git_bytes(repo, "diff") == patch
    assert "already applied" in gated(repo, patch=patch, apply=True).verdict.headline
    journal = Journal(Project.at(repo.root).state)
    verdicts = list(journal.read("verdict"))
    assert [each["status"] for each in verdicts] == ["verified", "verified", "blocked"]
    assert [each["id"] for each in journal.read("gate")] == [verdicts[1]["id"]]


def test_review_is_not_applied(repo):
    decision = gated(repo, patch=patch_with(repo, "b + a"), apply=True, command="no-such-runner")
    assert (decision.verdict.status, repo.git("status", "--porcelain")) == ("review", "")


def test_an_unsafe_patch_is_never_executed(repo):
    output = []
    patch = patch_with(repo, "b + a") + b"--- /dev/null\n+++ b/../x\n@@ -0,0 +1 @@\n+x\n"
    verdict = gated(repo, patch=patch, apply=True, on_output=output.append).verdict
    assert (verdict.exit_code, output, repo.git("status", "--porcelain")) == (1, [], "")


def test_a_patch_cannot_choose_its_own_check(repo):
    repo.write({"holdsup.toml": f'[checks.adds]\ncommand = "{ADDS}"\n'})
    repo.commit()
    repo.replace("holdsup.toml", ADDS, "true")
    decision = gated(repo, patch=patch_with(repo, "a - b"), apply=True, command=())
    assert (decision.verdict.status, decision.applied) == ("blocked", False)


def test_the_working_changes_include_untracked_files(repo):
    repo.write({"untracked.txt": "x\n"})
    verdict = gated(repo, command="test -f untracked.txt").verdict
    assert (verdict.status, [c.path for c in verdict.changes]) == ("verified", ["untracked.txt"])


def test_a_diff_of_the_working_changes_is_judged_where_it_stands(repo):
    repo.replace("calc.py", "a + b", "b + a")
    verdict = gated(repo, patch=git_bytes(repo, "diff")).verdict
    assert (verdict.status, [c.path for c in verdict.changes]) == ("verified", ["calc.py"])


def test_staged_means_the_index_whatever_is_on_disk(repo):
    repo.replace("calc.py", "a + b", "a - b")
    repo.git("add", "calc.py")
    repo.replace("calc.py", "a - b", "b + a")
    before = picture(repo.root, with_git=True)
    assert gated(repo, staged=True).verdict.status == "blocked"
    with pytest.raises(HoldsupError, match="not staged"):
        gated(repo, staged=True, apply=True)
    assert picture(repo.root, with_git=True) == before


def test_the_first_commit_can_be_gated(tmp_path):
    repo = Repo(tmp_path / "new")
    repo.write({"calc.py": "a + b\n"})
    repo.git("add", "-A")
    assert gated(repo, staged=True).verdict.status == "verified"


def test_a_patch_is_applied_outside_git(tmp_path):
    (tmp_path / "f").write_text("a\n")
    patch = "--- f\n+++ f\n@@ -1 +1 @@\n-a\n+b\n"
    assert gate(patch=patch, apply=True, command="grep b f", cwd=tmp_path).applied
    assert (tmp_path / "f").read_text() == "b\n"


def test_base_says_what_a_patch_is_measured_against_and_not_where_it_lands(repo):
    patch = patch_with(repo, "b + a")
    repo.write({"other.py": ""})
    decision = gated(repo, patch=patch, base="HEAD", apply=True)
    assert [change.path for change in decision.verdict.changes] == ["calc.py", "other.py"]
    assert decision.operation.paths == ["calc.py"]


def test_a_branch_holds_the_verified_tree_and_nothing_else_moves(repo):
    repo.write({".gitattributes": "*.py text eol=crlf\n"})
    head = repo.commit()
    repo.replace("calc.py", "a + b", "b + a")
    repo.git("commit", "-qam", "Swap", "--signoff", "--author", "Agent <agent@example.com>")
    tree, mail = repo.git("rev-parse", "HEAD:"), git_bytes(repo, "format-patch", "--stdout", "-1")
    repo.git("reset", "-q", "--hard", head)
    repo.write({"mine.txt": "not for the branch\n"})
    before = picture(repo.root), (repo.root / ".git/index").read_bytes()
    verdict = gated(repo, patch=mail, branch="agent/swap").verdict
    shown = repo.git("log", "-1", "--format=%T %P %an %s%n%(trailers)", "agent/swap").split("\n")
    assert shown[0] == f"{tree} {head} Agent Swap"
    assert shown[1].startswith("Signed-off-by")
    assert shown[2] == f"Holdsup-Verdict: verified {verdict.id}"
    assert (picture(repo.root), (repo.root / ".git/index").read_bytes()) == before
    assert repo.git("rev-parse", "HEAD") == head


def test_a_red_change_gets_no_branch(repo):
    repo.replace("calc.py", "a + b", "a - b")
    assert gated(repo, branch="work").operation is None
    assert repo.git("branch", "--list", "work") == ""


def test_a_branch_made_just_before_a_kill_gets_its_record(repo):
    repo.replace("calc.py", "a + b", "b + a")
    hook = repo.root / ".git/hooks/reference-transaction"
    pid = repo.root / ".git/pid"
    hook.write_text(f'#!/bin/sh\n[ "$1" != committed ] || kill -9 "$(cat {pid})"\n')
    hook.chmod(0o755)

    def work():
        pid.write_text(str(os.getpid()))
        gated(repo, branch="work")

    assert killed_at(10**6, repo.root, work)
    assert "now complete" in recover(repo.root)[0]
    assert [each.commit for each in operations(repo.root)] == [repo.git("rev-parse", "work")]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"base": "mian"}, "--base mian names no commit"),
        ({"base": "mian", "patch": "@@ broken"}, "--base mian names no commit"),
        ({"patch": ""}, "no unified diff"),
        ({"patch": "Done, I fixed it."}, "no unified diff"),
        ({"patch": "x", "staged": True}, "Give one of them"),
        ({"branch": "x", "apply": True}, "Give one of them"),
        ({"branch": "main"}, "exists already"),
        ({"branch": "a..b"}, "not a name"),
    ],
)
def test_bad_input_names_its_cause(repo, options, words):
    with pytest.raises(HoldsupError, match=words):
        gated(repo, **options)


@pytest.mark.parametrize(
    "arguments", [("gate", "HEAD~1"), ("gate", "-", "--stdin"), ("rollback", "abc123")]
)
def test_bad_arguments_are_exit_2(repo, arguments):
    done = repo.holdsup(*arguments)
    assert (done.returncode, done.stdout, done.stderr.startswith("holdsup: ")) == (2, "", True)
