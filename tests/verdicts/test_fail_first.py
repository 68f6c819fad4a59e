import json
import shutil
import subprocess

import pytest

from holdsup.core.project import Project
from holdsup.evidence.checks import Check
from holdsup.verdicts import verify
from holdsup.verdicts.gathering.suite_notes import CoverageMap, SuiteNotes
from holdsup.verdicts.sessions.session import Session
from support.repos import FIXTURES, Repo, needs

COMMAND = "python -m pytest -q"


@pytest.fixture
def slow(repo, tmp_path):
    """The first test in the suite's own order leaves this file, and reaches no code."""
    mark = tmp_path / "the-whole-suite-ran"
    test = f"def test_first():\n    open({str(mark)!r}, 'w').close()\n"
    repo.write({"test_aaa.py": test, "holdsup.toml": f'[checks.tests]\ncommand = "{COMMAND}"\n'})
    repo.commit()
    return mark


def judged(repo, **options):
    return verify("Done. All tests pass.", cwd=repo.root, **options)


def test_a_regression_blocks_before_the_rest_of_the_suite_runs(repo, slow):
    repo.replace("calc.py", "n / 2", "n / 3")
    verdict = judged(repo, fail_fast=True)
    assert (verdict.status, verdict.false_claim, slow.exists()) == ("blocked", True, False)
    assert [(f.id, f.age) for f in verdict.checks[0].failures] == [
        ("test_calc.py::test_half", "new")
    ]


def test_only_the_whole_suite_gives_verified(repo, slow):
    repo.replace("calc.py", "a + b", "b + a")
    quick = judged(repo, quick=True)
    assert (quick.status, quick.false_claim, slow.exists()) == ("review", False, False)
    whole = judged(repo, fail_fast=True)
    assert (whole.status, whole.checks[0].passed, slow.exists()) == ("verified", 3, True)


def test_a_fault_that_selection_misses_is_still_found(repo):
    test = "def test_limit():\n    assert open('limit.txt').read() == '5'\n"
    repo.write({"limit.txt": "5", "test_aaa.py": test})
    repo.commit()
    repo.write({"limit.txt": "6"})
    assert judged(repo, quick=True).status == "review"
    verdict = judged(repo, fail_fast=True)
    assert (verdict.status, verdict.checks[0].failures[0].age) == ("blocked", "new")
    assert "2 tests never ran" in verdict.checks[0].detail or verdict.checks[0].passed == 0


def test_a_suite_that_depends_on_order_does_not_fail_by_ours(repo):
    first = "import os\n\n\ndef test_first():\n    os.environ['READY'] = '1'\n"
    repo.write({"test_aaa.py": first})
    repo.replace(
        "test_calc.py",
        "assert calc.add",
        "assert __import__('os').environ['READY']\n    assert calc.add",
    )
    repo.commit()
    repo.replace("calc.py", "a + b", "b + a")
    assert judged(repo, fail_fast=True).status == "verified"
    quick = judged(repo, quick=True)
    assert (quick.status, quick.false_claim) == ("review", False)


def test_a_module_that_no_longer_loads_blocks_at_once(repo, slow):
    repo.replace("calc.py", "def add", "1 / 0\n\n\ndef add")
    assert (judged(repo, fail_fast=True).status, slow.exists()) == ("blocked", False)


@pytest.fixture
def turn(repo, slow):
    """One turn of a session whose suite is known to be slow."""
    notes = SuiteNotes(Project.at(repo.root), Check("tests", COMMAND))
    notes.path.parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "suites" / "notes-1.json", notes.path)
    session = Session.start(repo.root, agent="scripted")

    def take(old, new):
        session.begin_turn()
        repo.replace("calc.py", old, new)
        return session.judge(session.end_turn(""))

    return take


def test_a_mended_test_that_cannot_run_alone_is_not_held_against_the_agent(repo, slow, turn):
    repo.replace("test_aaa.py", "open(", "__import__('os').environ['READY'] = '1'\n    open(")
    needs_first = "__import__('os').environ['READY']\n    assert calc.half"
    repo.replace("test_calc.py", "assert calc.half", needs_first)
    assert turn("n / 2", "n / 3").status == "blocked"
    assert turn("n / 3", "n * 0.5").status == "verified"


def test_in_a_session_a_slow_suite_is_red_early_and_the_failure_is_news_once(slow, turn):
    first, second = turn("n / 2", "n / 3"), turn("a + b", "b + a")
    assert (first.status, second.status, slow.exists()) == ("blocked", "blocked", False)
    assert (bool(first.news), second.news) == (True, ())
    assert (turn("n / 3", "n * 0.5").status, slow.exists()) == ("verified", True)


def test_the_map_finds_a_test_that_no_import_shows_and_may_be_stale(repo, slow):
    hidden = "def test_add():\n    assert getattr(__import__('ca' + 'lc'), 'add')(20, 3) == 23\n"
    repo.write({"test_calc.py": hidden})
    repo.commit()
    assert "Mapped 2 tests" in repo.holdsup("coverage", "build").stdout
    slow.unlink()
    repo.replace("calc.py", "a + b", "a - b")
    done = repo.holdsup("gate", "--fail-fast", "--json")
    assert (json.loads(done.stdout)["status"], slow.exists()) == ("blocked", False)
    shutil.copy(FIXTURES / "suites" / "map-1.json", CoverageMap(Project.at(repo.root), ".").path)
    assert CoverageMap(Project.at(repo.root), ".").tests_calling("calc.py", "add")
    repo.replace("calc.py", "a - b", "b + a")
    assert judged(repo, fail_fast=True).status == "verified"


def javascript(runner):
    return {
        "a.js": "exports.a = () => 1;\n",
        "a.test.js": "test('a', async () => expect((await import('./a.js')).a()).toBe(1));\n"
        if runner != "jest"
        else "test('a', () => expect(require('./a').a()).toBe(1));\n",
        "b.test.js": "test('b', () => expect(1).toBe(2));\n",
        "package.json": json.dumps({"scripts": {"test": runner}}),
        ".gitignore": "node_modules\n",
    }


GO = {
    "a/a.go": "package a\n\nfunc A() int { return 1 }\n",
    "a/a_test.go": 'package a\nimport "testing"\n'
    "func TestA(t *testing.T) { if A() > 1 { t.Fail() } }\n",
    "b/b_test.go": 'package b\nimport "testing"\nfunc TestB(t *testing.T) { t.Fail() }\n',
    "go.mod": "module m\n\ngo 1.20\n",
}


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(javascript("jest"), marks=needs("jest", "npm"), id="jest"),
        pytest.param(javascript("vitest run --globals"), marks=needs("vitest", "npm"), id="vitest"),
        pytest.param(GO, marks=needs("go"), id="go"),
    ],
)
def test_other_runners_are_narrowed_by_file_or_package(tmp_path, files):
    repo = Repo(tmp_path / "project", files)
    if files is GO:
        # A machine's first build compiles the standard library, which outlasts the early run.
        subprocess.run(["go", "test", "./a"], cwd=repo.root, check=True, capture_output=True)
    repo.replace(next(iter(files)), " 1", " 2")
    (check,) = judged(repo, fail_fast=True).checks
    assert (check.failed, check.detail) == (1, "stopped at the first failure")
