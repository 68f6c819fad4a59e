"""What `--clean` keeps from a check, and what the verdict then says."""

import shutil

import pytest

from holdsup.verdicts import verify
from support.clean import clean, environments_of, with_and_without_bubblewrap
from support.registry import serving
from support.repos import Repo, needs
from support.verdicts import rules

pytestmark = pytest.mark.slow

COMMAND = "python3 -m unittest"
OPENING = "import os, unittest\n\n\nclass T(unittest.TestCase):\n    def test_it(self):\n"


def project(tmp_path, body, **files):
    test = f"{OPENING}        {body}\n"
    return Repo(tmp_path / "shop", {".gitignore": "__pycache__\n", "test_it.py": test, **files})


def ignore(repo, files):
    names = "\n".join(name.partition("/")[0] for name in files)
    repo.write({".gitignore": f"__pycache__\n{names}\n", **files})
    repo.commit()


@with_and_without_bubblewrap
@pytest.mark.parametrize(
    ("body", "path"),
    [
        ("open('data/rates.csv').close()", "data/rates.csv"),
        ("import local_settings", "local_settings.py"),
    ],
)
def test_an_ignored_file_is_named_and_is_no_false_claim(
    tmp_path, monkeypatch, bubblewrap, body, path
):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    repo = project(tmp_path, body)
    ignore(repo, {path: "", "unrelated.txt": ""})
    verdict = clean(repo, COMMAND)
    assert (verdict.status, verdict.false_claim) == ("blocked", False)
    assert f"it needs `{path}`, which git ignores" in verdict.headline

    repo.git("add", "--force", path)
    repo.commit()
    verdict = clean(repo, COMMAND)
    assert verdict.status == "verified"
    assert "environment: clean" in verdict.receipt


def test_where_the_output_names_no_file_the_likely_ones_are_listed(tmp_path):
    repo = project(tmp_path, "self.assertTrue(os.path.exists('.e' + 'nv'))")
    ignore(repo, {".env": "", "a.txt": ""})
    verdict = clean(repo, COMMAND)
    assert (verdict.status, verdict.false_claim) == ("blocked", False)
    assert "a file that git ignores (`.env`, `a.txt`)" in verdict.headline


def test_a_test_may_be_freed_of_what_is_undeclared_but_not_skipped(tmp_path):
    repo = project(tmp_path, "import local_rates; self.assertEqual(local_rates.RATE, 20)")
    repo.write({"rates.py": "RATE = 20\n", "test_more.py": f"{OPENING}        pass\n"})
    ignore(repo, {"local_rates.py": "RATE = 20\n"})
    repo.replace("test_it.py", "local_rates", "rates")
    verdict = clean(repo, COMMAND)
    assert verdict.status == "verified", verdict.receipt

    repo.git("checkout", ".")
    repo.replace("test_it.py", "import local_rates", "self.skipTest(''); import local_rates")
    assert clean(repo, COMMAND).status == "blocked"


def test_a_failure_that_the_live_environment_shares_is_a_false_claim(tmp_path):
    repo = project(tmp_path, "self.assertEqual(open('rate').read(), '20')", rate="20")
    repo.write({"rate": "25"})
    assert clean(repo, COMMAND).false_claim


@with_and_without_bubblewrap
def test_checks_have_no_network(tmp_path, monkeypatch, bubblewrap):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    with serving(tmp_path / "site") as site:
        repo = project(tmp_path, f"import urllib.request; urllib.request.urlopen('{site.url}')")
        verdict = clean(repo, COMMAND)
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert "it passes with the network, which --clean cuts off" in verdict.receipt


@with_and_without_bubblewrap
def test_a_check_reaches_its_own_server(tmp_path, monkeypatch, bubblewrap):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", bubblewrap)
    body = (
        "import socket; server = socket.create_server(('127.0.0.1', 0)); "
        "socket.create_connection(server.getsockname())"
    )
    assert clean(project(tmp_path, body), COMMAND).status == "verified"


def test_the_config_turns_it_on_and_a_change_cannot_turn_it_off(tmp_path):
    repo = project(tmp_path, "open('rates.csv').close()", **{"holdsup.toml": "clean = true\n"})
    ignore(repo, {"rates.csv": ""})
    repo.write({"holdsup.toml": "clean = false\n"})
    verdict = verify("All tests pass.", command=COMMAND, cwd=repo.root)
    assert verdict.status == "blocked"
    assert "config-loosened" in rules(verdict)


def test_a_project_with_no_safe_fetch_needs_review(tmp_path):
    repo = Repo(tmp_path / "shop", {"pom.xml": "<project/>"})
    verdict = clean(repo, f"{shutil.which('mvn') or 'mvn'} test")
    assert verdict.status == "review"
    assert "no safe way to fetch what pom.xml declares, since Maven runs" in verdict.receipt


@needs("fpm", "gfortran")
def test_an_fpm_project_is_refused_only_if_it_has_something_to_fetch(tmp_path):
    files = {".gitignore": "build/\n", "test/main.f90": "program main\nend program\n"}
    repo = Repo(tmp_path / "shop", {"fpm.toml": 'name = "shop"\n', **files})
    verdict = clean(repo)
    assert verdict.status == "verified", verdict.receipt
    assert "gfortran" in [tool.name for tool in verdict.checks[0].tools]
    assert environments_of(repo) == []

    repo.write({"fpm.toml": 'name = "shop"\n[dependencies]\ntax.git = "../tax.git"\n'})
    assert "no safe way to fetch what fpm.toml declares" in clean(repo).receipt


def test_a_patch_is_gated_with_it(tmp_path):
    repo = project(tmp_path, "import rates", **{"rates.py": "RATE = 20\n"})
    ignore(repo, {"local_settings.py": "RATE = 20\n"})
    repo.write({"rates.py": "from local_settings import RATE\n"})
    patch = tmp_path / "fix.diff"
    patch.write_text(repo.git("diff") + "\n")
    repo.git("checkout", ".")
    assert repo.holdsup("gate", patch, "--", COMMAND).returncode == 0
    done = repo.holdsup("gate", patch, "--clean", "--", COMMAND)
    assert done.returncode == 1
    assert "`local_settings.py`, which git ignores" in done.stdout


def test_a_log_cannot_stand_in_for_a_clean_run(repo):
    repo.write({"ci.log": "2 passed in 0.01s\n"})
    done = repo.holdsup("verify", "--clean", "-e", "ci.log")
    assert done.returncode == 2
    assert "--clean needs a run" in done.stderr
