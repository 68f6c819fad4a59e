"""The base that a CI job names, in clones as CI makes them."""

import copy
import json
import shlex

import pytest

from holdsup.evidence.base import choose_base
from support.repos import Repo

pytestmark = pytest.mark.slow

ZEROS = "0" * 40


@pytest.fixture
def history(repo):
    """A request of two commits forks at `old`. Main moves on, and CI merges the two."""
    commits = {"old": repo.git("rev-parse", "HEAD")}
    repo.git("switch", "-qc", "work")
    commits["first"], commits["head"] = repo.commit("First"), repo.commit("Second")
    repo.git("switch", "-q", "main")
    commits["main"] = repo.commit("Later")
    repo.git("switch", "-qc", "merged")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "work")
    return commits | {"merge": repo.git("rev-parse", "HEAD")}


@pytest.fixture
def job(tmp_path, monkeypatch):
    def start(event=None, **variables):
        if event:
            (tmp_path / "event.json").write_text(json.dumps(event))
            variables["GITHUB_EVENT_PATH"] = str(tmp_path / "event.json")
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return start


def cloned(repo, branch, depth=0):
    clone = copy.copy(repo)
    clone.root = repo.root.with_name(f"clone-{branch}-{depth}")
    shallow = [f"--depth={depth}"] if depth else []
    repo.git("clone", "-q", *shallow, "-b", branch, repo.root.as_uri(), clone.root)
    return clone


def chosen(repo, from_commit=None):
    base, doubts = choose_base(repo.root, None, from_commit)
    assert bool(base.commit) != bool(doubts)
    return base.commit or doubts[0]


def pull_request(base, head):
    return {"pull_request": {"base": {"sha": base, "ref": "main"}, "head": {"sha": head}}}


def push(before, ref="refs/heads/work"):
    return {"before": before, "ref": ref, "repository": {"default_branch": "main"}}


def merged_result(at, kind):
    return {
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": at["old"],
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": at["head"],
        "CI_MERGE_REQUEST_EVENT_TYPE": kind,
        "CI_COMMIT_SHA": at["merge"],
    }


@pytest.mark.parametrize("kind", ["pull_request", "merge_group", "merged_result", "merge_train"])
def test_the_base_of_cis_merge_is_its_first_parent(repo, history, job, kind):
    if kind == "pull_request":
        job(pull_request(history["old"], history["head"]))
    elif kind == "merge_group":
        job({kind: {"base_sha": history["old"], "head_sha": history["merge"]}})
    else:
        job(**merged_result(history, kind))
    assert chosen(repo) == chosen(cloned(repo, "merged", 2)) == history["main"]
    doubt = chosen(cloned(repo, "merged", 1))
    assert history["main"][:7] in doubt
    assert ("fetch-depth: 0" if kind in ("pull_request", "merge_group") else "GIT_DEPTH") in doubt


def test_a_commit_that_the_job_adds_to_the_merge_keeps_the_base(repo, history, job):
    event = pull_request(history["old"], history["head"])
    job(event, GITHUB_REF="refs/pull/7/merge", GITHUB_SHA=history["merge"])
    repo.commit("Format")
    assert chosen(repo) == history["main"]
    repo.git("switch", "-q", "work")
    assert chosen(repo) == history["old"]


@pytest.mark.parametrize("system", ["github", "gitlab"])
def test_a_request_that_ends_in_a_merge_of_main_is_judged_whole(repo, history, job, system):
    repo.git("switch", "-q", "work")
    repo.git("merge", "-q", "--no-edit", "main")
    head = repo.git("rev-parse", "HEAD")
    if system == "github":
        job(pull_request(history["old"], head))
    else:
        job(CI_MERGE_REQUEST_DIFF_BASE_SHA=history["main"], CI_COMMIT_SHA=head)
    assert chosen(cloned(repo, "work")) == history["main"]


def test_a_request_that_main_has_taken_in_keeps_its_base(repo, history, job):
    repo.git("branch", "-f", "main", "merged")
    job(pull_request(history["old"], history["head"]))
    assert chosen(cloned(repo, "work")) == history["old"]


def test_a_base_that_was_fetched_alone_serves_only_as_heads_parent(repo, history, job):
    clone = cloned(repo, "work", 1)
    clone.git("fetch", "-q", "--depth=1", "origin", "main", history["first"])
    job(pull_request(history["main"], history["head"]))
    assert "lacks the history back to" in chosen(clone)
    job(push(history["first"]))
    assert chosen(clone) == history["first"]


@pytest.mark.parametrize("before", [ZEROS, "1" * 40], ids=["new", "forced"])
def test_a_branch_with_new_history_is_judged_against_the_default(repo, history, job, before):
    job(push(before))
    assert chosen(cloned(repo, "work")) == history["old"]
    assert "fetch-depth: 0" in chosen(cloned(repo, "work", 1))


def test_a_tag_names_no_base_and_a_forced_push_to_main_needs_a_fetch(repo, job):
    job(push(ZEROS, "refs/tags/v1"))
    assert chosen(cloned(repo, "main", 1)) == repo.git("rev-parse", "HEAD")
    job(push("1" * 40, "refs/heads/main"))
    assert f"git fetch origin {'1' * 40}" in chosen(repo)


def test_a_repository_outside_the_jobs_folder_is_not_the_jobs(repo, history, job, tmp_path):
    job(pull_request(history["old"], history["head"]), GITHUB_WORKSPACE=str(repo.root))
    other = Repo(tmp_path / "other", {"a.txt": "a"})
    assert chosen(other) == other.git("rev-parse", "HEAD")


def test_a_commit_whose_parent_was_not_fetched_has_no_base(repo, history):
    assert "git fetch --unshallow" in chosen(cloned(repo, "work", 1), "HEAD")


@pytest.mark.parametrize("verb", ["verify", "gate"])
def test_without_the_base_green_is_review_and_red_is_blocked(repo, history, job, verb):
    job(CI_MERGE_REQUEST_DIFF_BASE_SHA=history["old"])
    clone = cloned(repo, "work", 1)
    done = clone.holdsup(verb, "--", "true")
    assert done.returncode == 3
    assert 'GIT_DEPTH: "0"' in done.stdout.splitlines()[0]
    assert clone.holdsup(verb, "--allow-preexisting", "--", "false").returncode == 1


# Each system's variables for a pull request into main. HEAD stands for its last commit.
REQUESTS = {
    "appveyor": "APPVEYOR_REPO_BRANCH=main APPVEYOR_PULL_REQUEST_NUMBER=7"
    " APPVEYOR_PULL_REQUEST_HEAD_COMMIT=HEAD",
    "azure": "SYSTEM_PULLREQUEST_TARGETBRANCH=refs/heads/main"
    " SYSTEM_PULLREQUEST_SOURCECOMMITID=HEAD",
    "bitbucket": "BITBUCKET_PR_DESTINATION_BRANCH=main",
    "buildkite": "BUILDKITE_PULL_REQUEST_BASE_BRANCH=main",
    "codebuild": "CODEBUILD_WEBHOOK_BASE_REF=refs/heads/main",
    "drone": "DRONE_TARGET_BRANCH=main DRONE_PULL_REQUEST=7 DRONE_COMMIT_SHA=HEAD",
    "github": "GITHUB_BASE_REF=main",
    "jenkins": "CHANGE_TARGET=main",
    "semaphore": "SEMAPHORE_GIT_BRANCH=main SEMAPHORE_GIT_PR_NUMBER=7 SEMAPHORE_GIT_PR_SHA=HEAD",
    "travis": "TRAVIS_BRANCH=main TRAVIS_PULL_REQUEST_SHA=HEAD",
    "woodpecker": "CI_COMMIT_TARGET_BRANCH=main CI_COMMIT_PULL_REQUEST=7",
}


def request_on(system, head):
    return dict(pair.split("=") for pair in REQUESTS[system].replace("=HEAD", f"={head}").split())


def test_a_target_that_any_system_names_is_the_base_or_is_missed(repo, history, monkeypatch):
    whole, shallow = cloned(repo, "work"), cloned(repo, "work", 1)
    merges = cloned(repo, "merged", 2), cloned(repo, "merged", 1)
    for system in REQUESTS:
        with monkeypatch.context() as patch:
            for name, value in request_on(system, history["head"]).items():
                patch.setenv(name, value)
            assert chosen(whole) == history["old"], system
            assert "lacks the merge base with main" in chosen(shallow), system
            if "=HEAD" in REQUESTS[system]:
                assert chosen(merges[0]) == history["main"], system
                assert "lacks the merge commit's first parent" in chosen(merges[1]), system


def test_a_push_on_those_systems_names_no_target(repo, history, job):
    job(TRAVIS_BRANCH="main", TRAVIS_PULL_REQUEST_SHA="", APPVEYOR_REPO_BRANCH="main")
    job(DRONE_TARGET_BRANCH="main", SEMAPHORE_GIT_BRANCH="main")
    assert chosen(cloned(repo, "main", 1)) == history["main"]


@pytest.mark.parametrize("depth", ["--depth=1", "--single-branch"])
def test_the_line_to_add_brings_the_base(repo, history, job, depth, tmp_path):
    job(CHANGE_TARGET="main")
    repo.git("clone", "-q", depth, "-b", "work", repo.root.as_uri(), tmp_path / "ci")
    repo.root = tmp_path / "ci"
    repo.git(*shlex.split(chosen(repo).split("`")[1])[1:])
    assert chosen(repo) == history["old"]


@pytest.mark.parametrize("system", ["jenkins", "bitbucket"])
def test_where_ci_merges_the_target_in_the_first_parent_is_no_base(repo, history, job, system):
    repo.git("switch", "-q", "work")
    repo.git("merge", "-q", "--no-edit", "main")
    job(**request_on(system, history["head"]))
    if system == "bitbucket":
        job(BITBUCKET_PR_DESTINATION_COMMIT=history["main"][:12])
    assert chosen(cloned(repo, "work", 0 if system == "jenkins" else 2)) == history["main"]


def test_a_request_is_never_its_own_base(repo, history, job):
    job(**request_on("woodpecker", history["head"]))
    clone = cloned(repo, "work", 1)
    clone.git("branch", "-m", "main")
    assert "lacks the merge base with main" in chosen(clone)
    repo.git("branch", "-f", "main", "merged")
    assert "main already contains HEAD" in chosen(cloned(repo, "work"))


def test_an_unknown_ci_is_told_that_no_change_was_examined(repo, history):
    clone = cloned(repo, "work", 1)
    assert "No change was examined" in clone.holdsup("verify", "--", "true").stdout
    (clone.root / "new.txt").write_text("new")
    assert "No change was examined" not in clone.holdsup("verify", "--", "true").stdout
