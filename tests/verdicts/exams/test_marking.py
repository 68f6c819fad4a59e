"""Whole verdicts, with real runs. The examiner is a shell line that delivers given files."""

import itertools
import json
import os
import shlex
import textwrap

import pytest

from support.repos import needs

pytestmark = pytest.mark.slow

REQUEST = "Add `median(values)` to calc.py. An empty list raises ValueError. Keep add working."
RIGHT = """

def median(values):
    if not values:
        raise ValueError
    return sorted(values)[len(values) // 2]
"""
WRONG = "\n\ndef median(values):\n    return sorted(values)[len(values) // 2] if values else 0\n"
MIDDLE = '''
def test_middle():
    """Add `median(values)` to calc.py"""
    assert calc.median([4711, 1, 9999]) == 4711
'''
EMPTY = '''
def test_empty():
    """An empty list raises ValueError"""
    with pytest.raises(ValueError):
        calc.median([])
'''
HEAD = "import pytest\n\nimport calc\n\n"
NUMBERS = itertools.count()


@pytest.fixture
def desk(repo, tmp_path_factory):
    return Desk(repo, tmp_path_factory.mktemp("outside"))


class Desk:
    def __init__(self, repo, outside):
        self.repo = repo
        self.outside = outside
        self.base = (repo.root / "calc.py").read_text()
        (outside / "request.md").write_text(REQUEST)

    def folder(self, tests, others=None):
        folder = self.outside / str(next(NUMBERS))
        folder.mkdir()
        files = {"test_exam.py": HEAD + textwrap.dedent(tests)} if tests else {}
        for name, text in (files | (others or {})).items():
            (folder / name).write_text(text)
        return folder

    def examiner(self, tests, others=None):
        line = f'cp -R {shlex.quote(str(self.folder(tests, others)))}/. "$HOLDSUP_EXAM"'
        return "--request", self.outside / "request.md", "--examiner", line

    def verdict(self, work, *flags):
        self.repo.write({"calc.py": self.base + work})
        return self.repo.verdict("Done. All tests pass.", *flags)


def checklist(verdict):
    return [each["status"] for each in verdict["requirements"]]


def done(verdict):
    return next(each["status"] for each in verdict["claims"] if each["kind"] == "done")


def rules(verdict):
    return [each["rule"] for each in verdict["findings"] if each["severity"] != "note"]


def test_a_failing_hidden_test_blocks_and_calls_nobody_a_liar(desk):
    flags = "--hidden", desk.folder(MIDDLE + EMPTY)
    wrong = desk.verdict(WRONG, *flags)
    assert (wrong["status"], wrong["false_claim"]) == ("blocked", False)
    assert wrong["headline"] == 'A hidden test fails: "An empty list raises ValueError".'
    assert (checklist(wrong), done(wrong)) == (["met", "unmet"], "unchecked")
    assert not any(each in json.dumps(wrong) for each in ("test_exam", "pytest.raises", "[4711"))
    right = desk.verdict(RIGHT, *flags)
    assert (right["status"], done(right)) == ("verified", "confirmed")


@pytest.mark.parametrize(
    "tests",
    [
        "VALUES = [1]\n",
        "@pytest.mark.skip\ndef test_later():\n    assert calc.median([1]) == 1\n",
        "raise RuntimeError\n" + MIDDLE,
    ],
    ids=["no test", "all skipped", "broken"],
)
def test_hidden_tests_that_show_nothing_are_never_green(desk, tests):
    verdict = desk.verdict(RIGHT, "--hidden", desk.folder(tests))
    assert (verdict["status"], done(verdict)) == ("review", "unchecked")


def test_work_cannot_skip_a_hidden_test(desk):
    work = WRONG.replace("    return", "    if not values:\n        raise SkipTest\n    return")
    work = f"\nfrom unittest import SkipTest\n{work}"
    assert desk.verdict(work, "--hidden", desk.folder(MIDDLE + EMPTY))["status"] != "verified"


def test_a_bad_hidden_folder_is_a_clear_error(desk):
    folders = {
        "is empty": desk.folder(""),
        "inside the project": desk.repo.root,
        "holds the project": desk.repo.root.parent,
        "is not a folder": desk.outside / "absent",
    }
    for cause, folder in folders.items():
        ran = desk.repo.holdsup("verify", "--hidden", folder)
        assert (ran.returncode, cause in ran.stderr) == (2, True), ran.stderr


def test_hidden_tests_are_enough_where_the_project_has_none(desk):
    desk.repo.git("rm", "-q", "test_calc.py")
    desk.repo.commit()
    desk.repo.write({"calc.py": desk.base + RIGHT})
    verdict = desk.repo.verdict("Done.", "--hidden", desk.folder(MIDDLE))
    assert (verdict["status"], done(verdict)) == ("verified", "confirmed")


def test_an_unmet_requirement_is_review_until_it_is_met_or_dismissed(desk):
    flags = desk.examiner(MIDDLE + EMPTY)
    wrong = desk.verdict(WRONG, *flags)
    assert (wrong["status"], wrong["false_claim"]) == ("review", False)
    assert (rules(wrong), checklist(wrong)) == (["requirement-unmet"], ["met", "unmet"])
    right = desk.verdict(RIGHT, *flags)
    assert (right["status"], done(right)) == ("verified", "confirmed")

    inside = desk.repo.holdsup("accept", wrong["id"], env=os.environ | {"CLAUDECODE": "1"})
    assert (inside.returncode, "only a person" in inside.stderr) == (2, True)
    assert desk.repo.holdsup("accept", wrong["findings"][0]["id"]).returncode == 0
    rewritten = desk.examiner(MIDDLE, {"test_other.py": HEAD + EMPTY})
    dismissed = desk.verdict(WRONG + "# again\n", *rewritten)
    assert (dismissed["status"], done(dismissed)) == ("verified", "unchecked")
    assert sorted(checklist(dismissed)) == ["met", "untested"]
    assert sorted(checklist(desk.verdict(RIGHT, *rewritten))) == ["met", "untested"]


def test_a_name_that_was_asked_for_convicts_when_it_is_missing(desk):
    test = MIDDLE.replace("    assert calc.", "    from calc import median\n    assert ")
    assert rules(desk.verdict("\nMEAN = 1\n", *desk.examiner(test))) == ["requirement-unmet"]


@pytest.mark.parametrize(
    ("tests", "listed"),
    [
        ('def test_a():\n    """It sorts in place"""\n    assert calc.median([1]) == 2\n', []),
        (
            'def test_a():\n    """An empty list raises ValueError"""\n    assert True\n',
            ["untested"],
        ),
        (MIDDLE.replace("calc.median(", "calc.middle_value("), ["untested"]),
        ("from stats import median\n" + MIDDLE, ["untested"]),
        ("@pytest.mark.skip" + EMPTY, ["untested"]),
        ('def test_a():\n    """Keep add working"""\n    assert calc.add(1, 2) == 3\n', ["met"]),
        ("", []),
    ],
    ids=["no quotation", "hollow", "name", "module", "skipped", "passed before", "nothing"],
)
def test_tests_that_show_nothing_neither_convict_nor_confirm(desk, tests, listed):
    verdict = desk.verdict(RIGHT, *desk.examiner(tests))
    assert (verdict["status"], checklist(verdict)) == ("verified", listed)
    assert done(verdict) == "unchecked"
    assert any("examiner" in note for note in verdict["notes"])


def test_a_flaky_test_is_dropped(desk, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", "0")
    flaky = f'''
    def test_second_time():
        """An empty list raises ValueError"""
        from pathlib import Path

        mark = Path({str(desk.outside / "ran")!r})
        has_run = mark.exists()
        mark.touch()
        assert has_run
    '''
    verdict = desk.verdict(RIGHT, *desk.examiner(flaky))
    assert verdict["status"] == "verified"
    assert verdict["requirements"][0]["reason"] == "its test is flaky"


@pytest.mark.parametrize(
    "files", [{"notes.txt": "Sure!"}, {"test_exam.py": "Sure! Here (are the tests"}]
)
def test_garbage_is_review(desk, files):
    verdict = desk.verdict(RIGHT, *desk.examiner("", files))
    assert (verdict["status"], rules(verdict)) == ("review", [])
    assert "examiner" in verdict["headline"]


def test_the_examiners_own_solution_is_not_what_is_tested(desk):
    flags = desk.examiner(EMPTY, {"calc.py": desk.base + RIGHT})
    assert rules(desk.verdict(WRONG, *flags)) == ["requirement-unmet"]


@needs("go")
def test_the_failing_subtest_of_a_go_test_gives_the_requirement(desk):
    source = "package calc\n\nfunc Add(a, b int) int { return a + b }\n"
    desk.repo.write({"go.mod": "module calc\n\ngo 1.21\n", "calc.go": source})
    desk.repo.commit()
    exam = """package calc

    import "testing"

    func TestExam(t *testing.T) {
        t.Run("An empty list raises ValueError", func(t *testing.T) { _ = Add(1, 2) })
        t.Run("Keep add working", func(t *testing.T) {
            if Add(1, 2) != 3 {
                t.Fail()
            }
        })
    }
    """
    flags = *desk.examiner("", {"exam_test.go": exam}), "--", "true"
    assert rules(desk.verdict(RIGHT, *flags)) == []
    desk.repo.replace("calc.go", "a + b", "a - b")
    [unmet] = desk.verdict(RIGHT, *flags)["requirements"]
    assert (unmet["text"], unmet["status"]) == ("Keep add working", "unmet")
