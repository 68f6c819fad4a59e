"""A failure that the base shares, and that points at where we ran it, refutes nothing."""

import socket

import pytest

from support.repos import Repo, needs
from support.verdicts import edit, judged

TIDY = ("calc.py", "\n# tidy\n")
BREAK_ADD = ("calc.py", "a + b", "a - b")
GREEN = "All tests pass."


@pytest.fixture
def closed_port():
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def with_old_test(repo, *bodies):
    tests = [f"def test_old_{n}():\n    {body}\n" for n, body in enumerate(bodies)]
    edit(repo, ("test_old.py", "\n".join(["import os, socket, subprocess, calc", *tests])))
    repo.commit()
    edit(repo, TIDY)


def gist(verdict):
    return verdict.status, verdict.false_claim


def test_a_shared_failure_is_review_and_a_new_one_beside_it_still_refutes(repo, closed_port):
    with_old_test(
        repo,
        f"socket.create_connection(('127.0.0.1', {closed_port}))",
        "open('data/rates.csv')",
        "raise OSError(subprocess.getoutput('no-such-tool'))",
    )
    verdict = judged(repo, "All 5 tests pass.")
    assert gist(verdict) == ("review", False)
    assert "a refused connection, a missing file, a program that did not start" in verdict.headline

    edit(repo, BREAK_ADD)
    verdict = judged(repo, GREEN)
    assert gist(verdict) == ("blocked", True)
    assert verdict.claims[0].reason == "test_calc.py::test_add fails"
    assert any("a refused connection" in note for note in verdict.notes)


@pytest.mark.slow
def test_allowed_old_failures_still_pass_and_refute_nothing(repo):
    with_old_test(repo, "open('data/rates.csv')")
    admission = "`test_old_0` fails, and is pre-existing."
    assert gist(judged(repo, admission, allow_preexisting=True)) == ("verified", False)
    assert gist(judged(repo, GREEN, allow_preexisting=True)) == ("review", False)


@pytest.mark.slow
def test_the_same_output_is_the_projects_where_the_base_does_not_share_it(repo):
    with_old_test(repo, "assert calc.add(1, 1) == 3")
    edit(repo, ("calc.py", "a + b", "open('sums.csv')"))
    verdict = judged(repo, GREEN)
    assert verdict.false_claim
    assert "test_add" in verdict.claims[0].reason and "test_old_0" in verdict.claims[0].reason


@pytest.mark.slow
def test_ordinary_old_failures_in_a_copy_stay_the_projects(repo, monkeypatch):
    monkeypatch.setenv("HOLDSUP_BUBBLEWRAP", "0")
    with_old_test(
        repo,
        "os.environ['NO_SUCH_TOKEN']",
        "from calc import third",  # the error has the copy's path
        "assert str(calc.add(1, 1)) == 'Connection refused'",
        "assert len(os.path.abspath('data')) == 0",
        "raise ValueError(os.getcwd() + ' is no known checkout')",
    )
    verdict = judged(repo, GREEN, None)
    assert gist(verdict) == ("blocked", True)
    assert [note for note in verdict.notes if "with or without the change" in note] == [
        "pytest: test_old.py::test_old_4 fails on the path of holdsup's copy, "
        "with or without the change; the cause may be where holdsup runs it"
    ]


@pytest.mark.parametrize(
    ("script", "expected"), [("cat rates.csv", ("review", False)), ("false", ("blocked", True))]
)
def test_a_command_that_names_no_test_goes_by_its_last_lines(repo, script, expected):
    edit(repo, ("check.sh", script))
    repo.commit()
    edit(repo, TIDY)
    assert gist(judged(repo, GREEN, "sh check.sh")) == expected


@pytest.mark.slow
def test_fail_fast_goes_on_past_such_a_failure(repo):
    edit(repo, ("test_a.py", "def test_rates():\n    open('rates.csv')\n"))
    repo.commit()
    edit(repo, BREAK_ADD)
    assert gist(judged(repo, GREEN, fail_fast=True)) == ("blocked", True)


@pytest.mark.slow
@needs("bwrap")
def test_a_large_database_that_is_read_only_in_the_copy(repo):
    edit(repo, (".gitignore", "*.db\n"))
    with_old_test(repo, "open('dev.db', 'ab').close()")
    with (repo.root / "dev.db").open("wb") as database:
        database.truncate(70 << 20)
    verdict = judged(repo, GREEN, None)
    assert not verdict.false_claim
    assert verdict.status == "verified" or "a read-only file" in verdict.headline


@needs("jest")
@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("require('fs').readFileSync('rates.csv')", "review"),
        ("expect('ok').toBe('ENOENT: no such file or directory')", "blocked"),
        ("expect(1).toBe(2)\n  // ECONNREFUSED is handled elsewhere", "blocked"),
    ],
)
def test_quoted_source_and_expected_values_blame_nothing(tmp_path, body, status):
    test = f"test('rates', () => {{\n  {body}\n}})\n"
    repo = Repo(tmp_path / "shop", {"package.json": "{}", "a.test.js": test})
    assert judged(repo, GREEN, "jest").status == status
