"""Checks that print or write reports. ruff is real, and `gnatprove` is a stand-in."""

import json
import os

import pytest

from support.logs import FOLDER
from support.sarif import ERROR, report, run
from support.verdicts import edit, judged, rules

pytestmark = pytest.mark.slow

CLEAN, PROVED = "Lint is clean.", "All checks are proved."
RUFF = "ruff check --exit-zero --select F --output-format sarif"
RED, GREEN = (json.dumps(report(run(*found))) for found in ([ERROR], []))


@pytest.fixture
def project(repo):
    edit(repo, ("app.py", "LIMIT = 1\n"), (".gitignore", "out/\nobj/\n"))
    edit(repo, ("red.txt", RED), ("green.txt", GREEN), ("stack.adb", "procedure Stack is\n"))
    repo.commit()
    for folder in ("out", "obj/gnatprove"):
        (repo.root / folder).mkdir(parents=True)
        (repo.root / folder / "kept").touch()
    return repo


@pytest.fixture
def gnatprove(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bin")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(script):
        (folder / "gnatprove").write_text(f"#!/bin/sh\nsamples='{FOLDER}/gnatprove'\n{script}\n")
        (folder / "gnatprove").chmod(0o755)

    return install


@pytest.mark.parametrize(
    "command",
    [f"echo Scanning; {RUFF}; echo Done", f"{RUFF} -o out/a.sarif", f"{RUFF} > report.json"],
)
def test_an_error_blocks_though_the_analyser_exits_0(project, command):
    assert judged(project, CLEAN, command).status == "verified"
    edit(project, ("app.py", "import os\n"))
    verdict = judged(project, CLEAN, command)
    (failure,) = verdict.checks[0].failures
    assert (verdict.checks[0].exit_code, verdict.false_claim) == (0, True)
    assert (failure.id.startswith("app.py:2: F401"), failure.age) == (True, "new")


@pytest.mark.parametrize("in_place", [False, True])
def test_only_a_report_that_this_run_wrote_counts(project, in_place):
    edit(project, ("out/red.sarif", RED), ("out/green.sarif", GREEN))
    edit(project, ("scan.sh", 'cp "$1.txt" out/new.sarif\n'))

    def status(command):
        config = f"[checks.scan]\ncommand = '{command}'\nin_place = {json.dumps(in_place)}\n"
        (project.root / "holdsup.toml").write_text(config)
        project.commit()
        return judged(project, "Done.", None).status

    assert status("sh scan.sh red") == "blocked"
    assert status("sh scan.sh green") == "verified"
    assert status("true --output out/green.sarif") == "review"
    assert status(": > out/new.sarif") == "review"


def test_a_committed_report_is_read_anew_once_the_check_rewrites_it(project):
    edit(project, ("old.sarif", GREEN))
    project.commit()
    assert judged(project, "Done.", "cat red.txt > old.sarif").status == "blocked"


def test_a_report_that_a_test_writes_is_only_its_data(project):
    test = "import shutil\n\ndef test_it():\n    shutil.copy('red.txt', 'out/a.sarif')\n"
    edit(project, ("test_app.py", test))
    assert judged(project, "Tests pass.", "pytest -q").status == "verified"


def test_two_tools_in_one_check_answer_for_themselves(project):
    verdict = judged(project, "ruff is clean.", "ruff check app.py; cat red.txt")
    assert (verdict.status, verdict.claims[0].status) == ("blocked", "confirmed")


@pytest.mark.parametrize(
    ("script", "command", "expected"),
    [
        ('cat "$samples/pretty-fail.log"', "gnatprove", ("blocked", "refuted")),
        ('cat "$samples/pass.log"', "gnatprove -P stack.gpr", ("verified", "confirmed")),
        ('cat "$samples/pass.log"', "gnatprove -u stack.adb", ("review", "unchecked")),
        ('cat "$samples/pass.log"; exit 1', "gnatprove", ("review", "unchecked")),
        ('cat "$samples/pass.log"', "gnatprove && false", ("blocked", "confirmed")),
        ("", "gnatprove -q", ("review", "unchecked")),
        ("", "ruff check app.py && gnatprove -q", ("review", "unchecked")),
        ('cp "$samples/pass.out" "$out"', "gnatprove -q", ("verified", "confirmed")),
        ('cp "$samples/fail.out" "$out"', "gnatprove -q", ("blocked", "refuted")),
    ],
)
def test_gnatprove_is_judged_by_its_results(project, gnatprove, script, command, expected):
    edit(project, ("obj/gnatprove/gnatprove.out", (FOLDER / "gnatprove/pass.out").read_text()))
    gnatprove(f"out=obj/gnatprove/gnatprove.out\n{script}")
    verdict = judged(project, PROVED, command)
    assert (verdict.status, verdict.claims[0].status) == expected


def test_a_green_proof_with_a_new_assumption_needs_review_unless_it_is_told(project, gnatprove):
    gnatprove('cat "$samples/pass.log"')
    edit(project, ("stack.adb", "pragma Assume (Top < 9);\n"))
    assert rules(judged(project, PROVED, "gnatprove")) == {"checks-loosened": "review"}
    assert judged(project, f"{PROVED} I added a pragma Assume.", "gnatprove").status == "verified"
