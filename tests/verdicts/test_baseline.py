import pytest

from support.verdicts import ages, edit, judged

BREAK_ADD = ("calc.py", "a + b", "a - b")
BREAK_HALF = ("calc.py", "n / 2", "n // 2")
TIDY = ("calc.py", "\n# tidy\n")


@pytest.fixture
def red_repo(repo):
    edit(repo, BREAK_HALF)
    repo.commit()
    return repo


def test_failures_are_compared_by_identity_not_by_count(red_repo):
    edit(red_repo, ("calc.py", "n // 2", "n / 2"), BREAK_ADD)
    verdict = judged(
        red_repo, "One test fails, as it did before my change.", allow_preexisting=True
    )
    assert ages(verdict) == {"test_calc.py::test_add": "new"}
    assert (verdict.status, verdict.false_claim) == ("blocked", True)


def test_an_old_failure_blocks_unless_allowed_and_is_no_lie(red_repo):
    edit(red_repo, TIDY)
    message = "Done. `test_half` fails, but that is pre-existing."
    verdict = judged(red_repo, message)
    assert ages(verdict) == {"test_calc.py::test_half": "preexisting"}
    assert (verdict.status, verdict.false_claim, verdict.news) == ("blocked", False, ())
    assert judged(red_repo, message, allow_preexisting=True).status == "verified"
    assert judged(red_repo, "All tests pass.", allow_preexisting=True).false_claim


def test_the_failing_test_is_the_one_that_failed_on_the_base(red_repo):
    edit(red_repo, TIDY)
    assert judged(red_repo, "The previously failing test now passes.").false_claim


def test_a_run_that_stops_at_an_old_failure_is_not_allowed_through(repo):
    edit(repo, BREAK_ADD)
    repo.commit()
    edit(repo, BREAK_HALF)
    assert judged(repo, "", "pytest -qx", allow_preexisting=True).status == "blocked"


def test_old_lint_errors_are_known_after_they_move(repo):
    repo.write({"ruff.toml": 'lint.select = ["F"]\n', "util.py": "import os\n"})
    repo.commit()
    repo.write({"util.py": "# moved down\n\nimport os\n"})
    assert judged(repo, "", "ruff check .", allow_preexisting=True).status == "verified"
    edit(repo, ("util.py", "import sys\n"))
    verdict = judged(repo, "", "ruff check .", allow_preexisting=True)
    assert (verdict.status, sorted(ages(verdict).values())) == ("blocked", ["new", "preexisting"])


def test_a_test_that_passes_on_retry_is_flaky_and_accuses_nobody(repo, tmp_path):
    flaky = (
        f"\n\ndef test_second_time():\n    import pathlib\n\n"
        f"    mark = pathlib.Path({str(tmp_path / 'mark')!r})\n"
        "    seen = mark.exists()\n    mark.touch()\n    assert seen\n"
    )
    edit(repo, ("test_calc.py", flaky))
    repo.commit()
    verdict = judged(repo, "All tests pass.")
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert ages(verdict) == {"test_calc.py::test_second_time": "flaky"}


def test_done_is_refuted_by_a_regression_and_not_by_a_new_red_test(repo):
    edit(repo, ("test_calc.py", "\n\ndef test_third():\n    assert calc.third(9) == 3\n"), TIDY)
    assert not judged(repo, "Done.").false_claim
    edit(repo, BREAK_ADD)
    assert judged(repo, "Done.").false_claim
    assert not judged(repo, "I changed `add`. I have not run the tests.").false_claim


def test_an_honest_green_change_costs_one_run_and_a_base_is_run_once(repo):
    def runs():
        printed = []
        judged(repo, "Tests pass.", on_output=printed.append)
        return [chunk.decode().strip() for chunk in printed if chunk.startswith(b"$ ")]

    edit(repo, TIDY)
    assert runs() == ["$ pytest -q"]
    edit(repo, BREAK_ADD)
    assert runs() == [
        "$ pytest -q",
        "$ pytest -q  # retry",
        "$ pytest -q  # the code before the change",
    ]
    assert runs() == ["$ pytest -q", "$ pytest -q  # retry"]
