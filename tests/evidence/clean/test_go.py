"""`--clean` with the real `go`, against a proxy on loopback."""

import pytest

from holdsup.verdicts import verify
from support.clean import clean, publish_go_module, tool, with_and_without_bubblewrap
from support.repos import needs

pytestmark = needs("go")


@with_and_without_bubblewrap
def test_declared_modules_are_fetched_once(go_repo, go_proxy, bubblewrap, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    first = clean(go_repo)
    assert first.status == "verified", first.receipt
    assert "/example.com/tax/@v/v1.0.0.zip" in go_proxy.requests
    assert [each.name for each in first.checks[0].tools] == ["go"]
    go_proxy.go_down()
    assert clean(go_repo).status == "verified"


def test_it_also_works_when_isolated(go_repo):
    verdict = clean(go_repo, isolated=True)
    assert verdict.status == "verified", verdict.receipt


def test_an_ignored_workspace_file_is_named(go_repo):
    go_repo.write({
        ".gitignore": "go.work\nlocal/\n",
        "go.work": "go 1.21\n\nuse (\n\t.\n\t./local\n)\n",
        "local/go.mod": "module example.com/local\n\ngo 1.21\n",
        "local/local.go": "package local\n",
        "more.go": 'package shop\n\nimport _ "example.com/local"\n',
    })  # fmt: skip
    assert verify("All tests pass.", cwd=go_repo.root).status == "verified"
    verdict = clean(go_repo)
    assert (verdict.status, verdict.false_claim) == ("blocked", False)
    assert "`example.com/local` is installed, but not declared" in verdict.headline


def test_a_workspace_in_the_source_is_used(go_repo):
    go_repo.write({
        "go.work": "go 1.21\n\nuse (\n\t.\n\t./local\n)\n",
        "local/go.mod": "module example.com/local\n\ngo 1.21\n",
        "local/local.go": "package local\n",
        "more.go": 'package shop\n\nimport _ "example.com/local"\n',
    })  # fmt: skip
    go_repo.commit()
    verdict = clean(go_repo, "go test ./...")
    assert verdict.status == "verified", verdict.receipt


def test_vendored_modules_need_no_registry(go_repo, go_proxy):
    tool(go_repo, "go", "mod", "vendor")
    go_repo.commit()
    go_proxy.go_down()
    assert clean(go_repo).status == "verified"


def test_the_base_runs_with_its_own_versions(go_repo, go_proxy):
    publish_go_module(go_proxy, "v1.1.0", 25)
    tool(go_repo, "go", "get", "example.com/tax@v1.1.0")
    verdict = clean(go_repo)
    assert verdict.false_claim
    assert [failure.age for failure in verdict.checks[0].failures] == ["new"]


@pytest.mark.parametrize("path", ["../tax", "/opt/tax"])
def test_a_module_outside_the_project_is_refused(go_repo, path):
    go_repo.replace("go.mod", "require", f"replace example.com/tax => {path}\n\nrequire")
    verdict = clean(go_repo)
    assert verdict.status == "review"
    assert f"needs {path}, which lies outside the project" in verdict.receipt
