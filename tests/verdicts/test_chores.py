"""Formatters and commit hooks are run when they are claimed, and fix nothing."""

import json

import pytest

from support.repos import Repo, needs
from support.verdicts import edit, judged

pytestmark = pytest.mark.slow

PYTHON = {"pyproject.toml": "[tool.ruff]\n", "old.py": "x=1\n", "app.py": "y = 1\n"}
TIDY, UNTIDY = ("app.py", "z = 2\n"), ("app.py", "z=2\n")


def outcome(repo, message):
    """Also holds the project's files, index and .git to what they were."""

    def files():
        return {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}

    before = files()
    verdict = judged(repo, message, "true")
    assert files() == before
    (claim,) = [each for each in verdict.claims if each.kind == "command"]
    return verdict.status, claim.status


@pytest.mark.parametrize(
    ("message", "step", "expected"),
    [
        ("`ruff format --check` passes.", UNTIDY, ("blocked", "refuted")),
        ("`ruff format --check` passes.", TIDY, ("verified", "confirmed")),
        ("I ran the formatter.", UNTIDY, ("blocked", "unchecked")),
        ("The format check passes.", ("my file.py", "z=2\n"), ("blocked", "refuted")),
        ("`ruff format --check lib/` passes.", UNTIDY, ("verified", "unchecked")),
        ("`ruff format --line-length 9 --check` passes.", UNTIDY, ("verified", "unchecked")),
    ],
)
def test_a_formatter_answers_for_the_changed_files(tmp_path, message, step, expected):
    repo = Repo(tmp_path, PYTHON)
    edit(repo, step)
    assert outcome(repo, message) == expected


def test_a_formatter_says_nothing_of_lint(tmp_path):
    repo = Repo(tmp_path, PYTHON)
    edit(repo, UNTIDY)
    verdict = judged(repo, "fmt and lint pass.", "true")
    assert {each.kind: each.status for each in verdict.claims} == {
        "command": "refuted",
        "lint": "confirmed",
    }


@needs("make")
@pytest.mark.parametrize(
    ("target", "recipe", "name"),
    [("fmt", "ruff format .", "ruff format"), ("fmt-check", "ruff format --check .", None)],
)
def test_a_script_is_run_only_if_it_does_not_fix(tmp_path, target, recipe, name):
    repo = Repo(tmp_path, PYTHON | {"Makefile": f"{target}:\n\t{recipe}\n"})
    edit(repo, UNTIDY)
    check = judged(repo, f"`make {target}` is clean.", "true").checks[-1]
    assert (check.name, check.outcome) == (name or f"make {target}", "fail")


GO = {"go.mod": "module m\n", "old.go": "package m\nvar  a=1\n", "m.go": "package m\n"}
RUST = {
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "mod old;\n",
    "src/old.rs": "fn  a(){}\n",
}
NODE = {"package.json": json.dumps({}), ".prettierrc": "{}\n", "old.js": "a=1", "m.js": ""}


@pytest.mark.parametrize(
    ("files", "path", "tidy"),
    [
        pytest.param(GO, "m.go", "\nvar b = 2\n", marks=needs("go", "gofmt")),
        pytest.param(RUST, "src/lib.rs", "\nconst B: u8 = 2;\n", marks=needs("cargo", "rustfmt")),
        pytest.param(NODE, "m.js", "b = 2;\n", marks=needs("node", "prettier")),
    ],
)
def test_other_languages(tmp_path, files, path, tidy):
    repo = Repo(tmp_path, files)
    edit(repo, (path, tidy))
    assert outcome(repo, "The format check passes.") == ("verified", "confirmed")
    edit(repo, (path, " = ", "="))
    assert outcome(repo, "The format check passes.") == ("blocked", "refuted")


def pre_commit(entry, *others):
    hook = {"id": "own", "name": "own", "entry": entry, "language": "system", "types": ["python"]}
    repos = [{"repo": "local", "hooks": [hook]}, *others]
    return {".pre-commit-config.yaml": json.dumps({"repos": repos})}


UNFETCHED = {"repo": "../hooks", "rev": "v1", "hooks": [{"id": "spelling"}]}
NO_NEW_Z = "#!/bin/sh\n! git diff --cached | grep '^+[xz]='\n"


@pytest.mark.parametrize(
    ("files", "step", "expected"),
    [
        (pre_commit("ruff format"), UNTIDY, ("blocked", "refuted")),
        (pre_commit("ruff format"), TIDY, ("verified", "confirmed")),
        (pre_commit("ruff format --check", UNFETCHED), UNTIDY, ("blocked", "refuted")),
        (pre_commit("ruff format --check", UNFETCHED), TIDY, ("verified", "unchecked")),
        (pre_commit("no-such-program"), TIDY, ("verified", "unchecked")),
        (pre_commit("ruff format --check ."), TIDY, ("review", "unchecked")),
        ({".husky/pre-commit": "ruff format .\r\n"}, UNTIDY, ("blocked", "refuted")),
        ({".husky/pre-commit": "ruff format .\n"}, TIDY, ("verified", "confirmed")),
        ({".husky/pre-commit": "git push\n"}, TIDY, ("verified", "unchecked")),
        ({".githooks/pre-commit": NO_NEW_Z}, UNTIDY, ("blocked", "refuted")),
        ({".githooks/pre-commit": NO_NEW_Z}, ("old.py", "w = 1\n"), ("verified", "confirmed")),
        ({}, UNTIDY, ("verified", "unchecked")),
    ],
)
def test_the_hooks_run_on_the_committed_change(tmp_path, monkeypatch, files, step, expected):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "store"))
    repo = Repo(tmp_path / "project", PYTHON | files)
    repo.git("switch", "-qc", "work")
    edit(repo, step)
    repo.commit()
    assert outcome(repo, "The pre-commit hooks pass.") == expected


def test_an_installed_hook_that_no_file_of_the_project_holds(tmp_path):
    repo = Repo(tmp_path, PYTHON)
    repo.write({".git/hooks/pre-commit": NO_NEW_Z})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    edit(repo, UNTIDY)
    assert outcome(repo, "The commit hook passes.") == ("blocked", "refuted")
