"""Where a runner keeps files or packages apart, only those that an edit can reach are replayed."""

import pytest

from support.repos import Repo, needs
from support.verdicts import edit, judged, rules, with_its_runs

FEES = "exports.fee = (n) => n * 30;\n"
OPENINGS = {
    "jest": "const { fee } = require('./fees');\nconst assert = require('node:assert');\n",
    "vitest run --globals": "import { fee } from './fees';\nimport assert from 'node:assert';\n",
}
OPENINGS["node --test"] = OPENINGS["jest"] + "const { test } = require('node:test');\n"
CHARGES = "test('charges', () => { assert.equal(fee(4), 120); });\n"
FREE = "test('is free', () => { assert.equal(fee(0), 0); });\n"
SELECTING = [pytest.param(each, marks=needs(each.split()[0])) for each in list(OPENINGS)[:2]]


def node_project(tmp_path, command):
    files = {"fees.test.js": CHARGES, "other.test.js": FREE}
    tests = {name: OPENINGS[command] + text for name, text in files.items()}
    return Repo(tmp_path / "fees", {"package.json": "{}", "fees.js": FEES, **tests})


@pytest.mark.parametrize("command", [*SELECTING, pytest.param("node --test", marks=needs("npm"))])
def test_a_new_file_needs_no_replay(tmp_path, command):
    repo = node_project(tmp_path, command)
    edit(repo, ("new.test.js", OPENINGS[command] + FREE))
    verdict, runs = with_its_runs(repo, "All tests pass.", command)
    assert (verdict.status, runs) == ("verified", [])


@pytest.mark.parametrize("command", SELECTING)
def test_of_an_edited_file_only_that_is_replayed(tmp_path, command):
    repo = node_project(tmp_path, command)
    edit(repo, ("fees.test.js", FREE))
    printed = []
    assert judged(repo, "", command, on_output=printed.append).status == "verified"
    assert b"1 passed" in b"".join(printed).partition(b"# the old tests")[2]


@needs("jest")
def test_an_added_only_that_hides_a_failure_is_found(tmp_path):
    repo = node_project(tmp_path, "jest")
    edit(repo, ("fees.js", "30", "31"), ("fees.test.js", FREE.replace("test(", "test.only(")))
    assert rules(judged(repo, "All tests pass.", "jest")) == {"test-skipped": "block"}


@needs("npm")
@pytest.mark.parametrize(
    "steps",
    [
        [("new.test.js", "require('node:fs').writeFileSync('rate.txt', '30');\n")],
        [("new.test.js", "\n"), ("fees.js", "if (false) require('./new.test');\n")],
        [("new.test.js", "\n"), ("__mocks__/fees.js", "\n")],
    ],
    ids=["writes a file", "is loaded by the code", "comes with a mock"],
)
def test_a_new_file_that_may_reach_further_is_replayed(tmp_path, steps):
    repo = node_project(tmp_path, "node --test")
    edit(repo, *steps)
    assert with_its_runs(repo, "", "node --test")[1] == ["the old tests on the new code"]


GO_TEST = """\
package {0}

import "testing"

func Test{1}(t *testing.T) {{
	if Rate != 30 {{
		t.Fatal(Rate)
	}}
}}
"""


@needs("go")
def test_in_go_the_package_is_replayed_and_an_init_that_hides_a_failure_is_found(tmp_path):
    files = {"go.mod": "module example.com/shop\n\ngo 1.19\n"}
    for name in ("fees", "tax"):
        files[f"{name}/rate.go"] = f"package {name}\n\nvar Rate = 30\n"
        files[f"{name}/rate_test.go"] = GO_TEST.format(name, "Rate")
    repo = Repo(tmp_path / "shop", files)
    edit(repo, ("fees/new_test.go", GO_TEST.format("fees", "New")))
    printed = []
    assert judged(repo, "", "go test ./...", on_output=printed.append).status == "verified"
    assert any(chunk.startswith(b"$ go test ./fees  # the old tests") for chunk in printed)

    edit(repo, ("fees/rate.go", "30", "31"), ("fees/new_test.go", "\nfunc init() { Rate = 30 }\n"))
    assert rules(judged(repo, "All tests pass.", "go test ./..."))
