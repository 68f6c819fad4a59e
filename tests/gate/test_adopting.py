"""`holdsup accept --tests`, on exams that are stored as the pipeline stores them."""

import shutil
import subprocess
import sys

import pytest

from holdsup.core.records import ExamKind, Standing
from holdsup.evidence.syntax.cases import definitions_in
from holdsup.history.answers import StoredAnswer
from holdsup.verdicts.exams.papers import freeze
from support.checklists import examined
from support.histories import Past, honest
from support.repos import needs
from support.watching import WIDE, piloted, watching

pytestmark = pytest.mark.slow

GOOD = "import calc\n\n\ndef test_good():\n    assert calc.add(1, 2) == 3\n"
MIXED = f"{GOOD}\n\ndef test_failing():\n    assert 0\n\n\ndef test_dropped():\n    assert 0\n"
STATUSES = {"good": Standing.MET, "failing": Standing.UNMET, "dropped": Standing.UNTESTED}


@pytest.fixture
def past(repo):
    past = Past(repo.root)
    repo.commit()
    return past


def sat(past, files, kind=ExamKind.EXAMINER):
    """Each test has the status that its name gives."""
    answers = [
        StoredAnswer(test.name, status, path, test.line, test.name, "")
        for path, text in files.items()
        for test in definitions_in(path, text)
        for word, status in STATUSES.items()
        if word in test.name.lower()
    ]
    digest = freeze(past.project, {path: text.encode() for path, text in files.items()})
    return past.add(examined(past.project, answers, kind, digest=digest))


def changed(repo):
    return [line[3:] for line in repo.git("status", "--porcelain", "-uall").splitlines()]


def refusal(past, repo, *args):
    before = changed(repo)
    done = past.holdsup("accept", "--tests", *args)
    assert (done.returncode, done.stdout, changed(repo)) == (2, "", before)
    return done.stderr


def test_only_the_good_tests_of_the_latest_exam_are_copied_and_only_once(past, repo):
    sat(past, {"test_older.py": GOOD})
    verdict = sat(past, {"test_exam.py": MIXED, "test_none.py": "def test_failing(): assert 0\n"})
    past.add(honest())
    assert past.holdsup("accept", "--tests").stdout == (
        "Wrote test_exam.py, with 1 test.\n"
        f"Left out: 2 failed, 1 dropped. `holdsup show {verdict.id}` lists them.\n"
    )
    assert (repo.root / "test_exam.py").read_text() == GOOD

    repo.replace("test_exam.py", "(1, 2)", "(\n        1,\n        2,\n    )")
    assert "has 1 test of these already" in past.holdsup("accept", "--tests").stdout
    assert changed(repo) == ["test_exam.py"]


def test_a_file_that_exists_stays_and_the_new_tests_get_a_free_name(past, repo):
    own = (repo.root / "test_calc.py").read_text()
    (repo.root / "test_calc_2.py").symlink_to("nowhere")
    sat(past, {"test_calc.py": MIXED})
    assert "Wrote test_calc_3.py, with 1 test (test_calc.py was taken)." in (
        past.holdsup("accept", "--tests").stdout
    )
    assert (repo.root / "test_calc.py").read_text() == own
    assert changed(repo) == ["test_calc_2.py", "test_calc_3.py"]


def test_the_helpers_that_the_good_tests_need_come_along_and_no_others(past, repo):
    needed = {
        "tests/__init__.py": "",
        "tests/conftest.py": "import pytest\n@pytest.fixture\ndef three(): return 3\n",
        "tests/data/sum.txt": "3",
        "tests/reading.py": "def read(): return int(open('tests/data/' + 'sum.txt').read())\n",
        "tests/test_exam.py": (
            "import calc, pytest\nfrom .reading import read\nfrom .unused import x\n"
            "def test_good(three): assert calc.add(1, 2) == three == read()\n"
            "def test_failing(): assert x\n"
        ),
    }
    others = {"tests/unused.py": "x = 0\n", "calc.py": "add = max\n", "pytest.ini": "[pytest]\n"}
    sat(past, needed | others)
    assert "Wrote tests/conftest.py, which they need." in past.holdsup("accept", "--tests").stdout
    assert changed(repo) == list(needed)
    run = subprocess.run([sys.executable, "-m", "pytest"], cwd=repo.root, capture_output=True)
    assert b" 3 passed" in run.stdout


def test_the_projects_own_helper_is_kept_if_it_serves_and_else_nothing_is_copied(past, repo):
    sat(past, {"conftest.py": "def one(): ...\n", "test_exam.py": "def test_good(one): ...\n"})
    repo.write({"conftest.py": "def other(): ...\n"})
    assert "conftest.py exists, and the tests need the examiner's" in refusal(past, repo)
    repo.write({"conftest.py": "def other(): ...\ndef one(): ...\n"})
    assert "Kept your own conftest.py" in past.holdsup("accept", "--tests").stdout


@pytest.mark.parametrize(
    "path",
    [
        "../test_a.py",
        "{outside}/test_a.py",
        ".git/test_a.py",
        "link/test_a.py",
        "calc.py/test_a.py",
    ],
)
def test_nothing_is_written_outside_the_project_or_through_a_link(past, repo, tmp_path, path):
    (outside := tmp_path / "outside").mkdir()
    (repo.root / "link").symlink_to(outside)
    sat(past, {"a_test.py": GOOD, path.format(outside=outside): GOOD})
    assert "o test was copied" in refusal(past, repo)
    assert list(tmp_path.rglob("test_a.py")) == []


def test_it_refuses_an_agent_hidden_tests_and_an_exam_with_nothing_to_give(past, repo, monkeypatch):
    hidden = sat(past, {"test_hidden.py": GOOD}, ExamKind.HIDDEN)
    assert "no verdict with an examiner's tests" in refusal(past, repo)
    assert "hidden ones are never copied" in refusal(past, repo, hidden.id)
    sat(past, {"test_exam.py": "def test_failing(): assert 0\n"})
    assert "none of the examiner's tests passed" in refusal(past, repo)
    sat(past, {"test_exam.py": GOOD})
    for variable in ("HOLDSUP_SESSION", "CODEX_THREAD_ID"):
        with monkeypatch.context() as patch:
            patch.setenv(variable, "1")
            assert "only a person" in refusal(past, repo)
    shutil.rmtree(past.project.state / "exams" / "papers")
    assert "no longer kept" in refusal(past, repo)


def test_a_verdict_of_another_worktree_gives_its_tests_to_this_one(past, repo):
    linked = repo.worktree("../linked")
    verdict = sat(Past(linked.root), {"test_exam.py": GOOD})
    past.holdsup("accept", "--tests", verdict.id[:8])
    assert (changed(repo), changed(linked)) == (["test_exam.py"], [])


def test_the_tests_that_a_real_verdict_counts_are_those_copied(repo, tmp_path):
    quoting = '    """"half() of a negative number is negative" """\n'
    good = f"import calc\n\n\ndef test_sign():\n{quoting}    assert calc.half(-2) < 0\n"
    wrong = f"def test_wrong():\n{quoting}    assert calc.half(-2) == 4711\n"
    (tmp_path / "test_exam.py").write_text(f"{good}\n\n{wrong}\n\ndef test_unasked():\n    pass\n")
    (tmp_path / "request").write_text("Make sure that half() of a negative number is negative.")
    repo.replace("calc.py", "n / 2", "n * 0.5")
    examiner = f'cp {tmp_path}/test_exam.py "$HOLDSUP_EXAM"'
    repo.verdict("Done.", "--examiner", examiner, "--request", tmp_path / "request")
    shown = repo.holdsup("show").stdout
    assert "== 4711" in shown and "test_unasked" in shown
    assert "Left out: 1 failed, 1 dropped." in repo.holdsup("accept", "--tests").stdout
    assert (repo.root / "test_exam.py").read_text() == good


GO = """\
package calc

import (
\t"fmt"
\t"testing"
)

func TestGood(t *testing.T) { check(t, Add(1, 2), 3) }

func TestFailing(t *testing.T) { t.Fatal(fmt.Sprint(1)) }
"""
GO_HELPER = """\
package calc

import "testing"

func check(t *testing.T, got, want int) {
\tif got != want {
\t\tt.Fail()
\t}
}

func TestDropped(t *testing.T) { t.Fail() }
"""
GO_PROJECT = {
    "go.mod": "module calc\n\ngo 1.21\n",
    "calc.go": "package calc\n\nfunc Add(a, b int) int { return a + b }\n",
    "calc_test.go": "package calc\n",
}


@needs("go")
def test_go_still_builds_and_a_name_that_the_package_has_is_refused(past, repo):
    repo.write(GO_PROJECT | {"own_test.go": "package calc\n\nfunc check() {}\n"})
    sat(past, {"calc_test.go": GO, "more_test.go": GO_HELPER})
    assert "own_test.go defines check" in refusal(past, repo)
    (repo.root / "own_test.go").unlink()
    assert "Wrote calc_2_test.go" in past.holdsup("accept", "--tests").stdout
    run = subprocess.run(["go", "test", "-v"], cwd=repo.root, capture_output=True, text=True)
    assert (run.returncode, run.stdout.count("--- ")) == (0, 1), run.stdout + run.stderr


@needs("vitest")
def test_vitest_is_left_no_empty_group_and_no_focus(past, repo):
    groups = "describe('a', () => {\n  it.only('good', () => {})\n})\n"
    groups += "describe('b', () => {\n  it('failing', () => { throw 1 })\n})\n"
    repo.write({"exam.test.js": "it('own', () => {})\n"})
    sat(past, {"exam.test.js": groups})
    assert "Wrote exam_2.test.js" in past.holdsup("accept", "--tests").stdout
    assert "only" not in (repo.root / "exam_2.test.js").read_text()
    command = ["vitest", "run", "--globals", "--no-color"]
    run = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert run.returncode == 0 and "Tests  2 passed (2)" in run.stdout, run.stdout + run.stderr


@piloted
async def test_a_key_in_watch_copies_them(past, repo):
    sat(past, {"test_exam.py": MIXED})
    async with watching(past.sources, WIDE) as viewer:
        await viewer.sees("Requirements")
        await viewer.press("T")
        await viewer.sees("Wrote test_exam.py")
    assert (repo.root / "test_exam.py").read_text() == GOOD
