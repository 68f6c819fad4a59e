"""tox in parallel mode, which holds back the output of green environments, or mixes it."""

import json

import pytest

from support.logs import FOLDER, gist, log, outcome, parse
from support.repos import holdsup

WITHHELD = log("tox/parallel-pass.log")
LIVE = log("tox/parallel-live-pass.log")


def test_green_environments_that_are_not_shown_pass_with_no_count():
    (result,) = parse(WITHHELD)
    assert (result.kind, result.outcome, result.passed) == ("tests", "pass", None)
    assert result.notes == ("parallel mode hid the output of unit, integration",)


def with_only(environment):
    return (
        log("tox/parallel-pass.log").replace(b"unit", b"lint").replace(b"integration", environment)
    )


@pytest.mark.parametrize("name", [b"py", b"py312-django5", b"3.13", b"pypy3", b"tests", b"e2e"])
def test_an_environment_that_is_named_for_tests_counts(name):
    assert outcome(parse(with_only(name))) == "pass"


@pytest.mark.parametrize("name", [b"docs", b"py312-lint", b"py-docs", b"type", b"mypy", b"ci"])
def test_any_other_environment_proves_no_tests(name):
    assert parse(with_only(name)) == []


def test_an_environment_that_ran_no_command_proves_nothing():
    assert parse("  py: OK (0.21 seconds)\n  congratulations :) (0.30 seconds)\n") == []


def test_the_tail_of_a_log_keeps_the_count_that_it_shows():
    lines = log("tox/pass.log").splitlines(keepends=True)
    tail = [line for line in lines[-4:] if not line.startswith(b"  unit")]
    (result,) = parse(*tail)
    assert (result.runner, result.passed) == ("pytest", 3)


@pytest.mark.parametrize("evidence", [("-e",), ("--", "cat")], ids=["log", "command"])
def test_a_count_that_includes_withheld_tests_is_not_called_false(tmp_path, evidence):
    path = str(FOLDER / "tox/parallel-partly-shown.log")
    done = holdsup("verify", "--json", "-C", "All 5 tests pass.", *evidence, path, cwd=tmp_path)
    verdict = json.loads(done.stdout)
    assert (verdict["status"], verdict["false_claim"]) == ("review", False)


def test_mixed_summaries_add_up_in_either_order():
    swapped = LIVE.replace(b" 2 passed", b" two").replace(b" 3 passed", b" 2 passed")
    assert gist(parse(swapped.replace(b" two", b" 3 passed"))) == ("pass", 5)


def test_mixed_output_with_a_summary_lost_has_no_count():
    (result,) = parse(LIVE.replace(b"2 passed in", b"2 pas"))
    assert (result.outcome, result.passed) == ("pass", None)


def test_mixed_output_is_incomplete_until_tox_ends():
    assert outcome(parse(LIVE.partition(b"  congratulations")[0])) == "incomplete"


def test_a_later_run_of_tox_does_not_finish_one_that_was_cut_off():
    cut = log("tox/pass.log").partition(b"=== 6 passed")[0].replace(b"unit:", b"py:")
    assert outcome(parse(cut, "\n", log("tox/pass.log"))) == "incomplete"
