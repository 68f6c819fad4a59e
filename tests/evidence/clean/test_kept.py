"""The environments that `--clean` keeps: shared, pruned, and safe under a kill."""

import json
import os
import subprocess

from support.clean import clean, environments_of, publish_go_module, tool
from support.repos import HOLDSUP, needs
from support.terminals import until

pytestmark = needs("go")


def test_a_cold_run_shows_progress_and_a_warm_one_has_none(go_repo):
    cold, warm = [], []
    clean(go_repo, on_output=cold.append)
    clean(go_repo, on_output=warm.append)
    assert b"installing with go from go.mod, go.sum" in b"".join(cold)
    assert b"installing" not in b"".join(warm)


def test_worktrees_share_one(go_repo, go_proxy):
    first = clean(go_repo)
    go_proxy.go_down()
    second = clean(go_repo.worktree("../other"))
    assert second.status == "verified"
    assert second.checks[0].environment_digest == first.checks[0].environment_digest


def test_a_registry_that_is_down_could_not_run_and_nothing_is_kept(go_repo, go_proxy):
    go_proxy.go_down()
    verdict = clean(go_repo)
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert "could not run: go could not reach the package registry" in verdict.receipt
    assert environments_of(go_repo) == []


def test_one_that_a_kill_left_half_made_is_made_again(go_repo, go_proxy):
    go_proxy.may_answer.clear()
    argv = [HOLDSUP, "verify", "--clean"]
    with subprocess.Popen(argv, cwd=go_repo.root, stdin=subprocess.DEVNULL) as process:
        until(lambda: go_proxy.requests)
        process.kill()
    assert len(environments_of(go_repo)) == 1
    go_proxy.may_answer.set()
    assert clean(go_repo).status == "verified"


def test_prune_frees_by_age_and_by_size(go_repo, go_proxy):
    clean(go_repo)
    (old,) = environments_of(go_repo)
    publish_go_module(go_proxy, "v1.1.0", 20)
    tool(go_repo, "go", "get", "example.com/tax@v1.1.0")
    clean(go_repo)
    os.utime(old / "ready", (1, 1))

    assert "clean environments" in go_repo.holdsup("prune", "--dry-run").stdout
    assert len(environments_of(go_repo)) == 2
    go_repo.holdsup("prune")
    (left,) = environments_of(go_repo)
    assert left != old
    go_repo.holdsup("prune", "--max-size", "1")
    assert environments_of(go_repo) == []


def test_an_attestation_records_the_dependencies(go_repo):
    def predicate():
        return json.loads(go_repo.holdsup("attest", "--unsigned").stdout)["predicate"]

    go_repo.verdict("All tests pass.")
    usual = predicate()
    verdict = clean(go_repo)
    attested = predicate()
    assert attested["checks"][0]["environment_digest"] == verdict.checks[0].environment_digest
    assert usual["checks"][0]["environment_digest"] is None
    assert len({None, usual["dependency_digest"], attested["dependency_digest"]}) == 3
