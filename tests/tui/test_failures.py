"""The failing assertion, the package of its test, and its line in the user's own files."""

from dataclasses import replace

import pytest

from holdsup.core.case_ids import CaseId
from holdsup.core.project import Project
from holdsup.core.records import Failure, Finding, Severity
from holdsup.evidence.logs import read_logs
from holdsup.evidence.runners.failures import assertion_lines, places_in
from holdsup.tui.failures import full_id
from holdsup.tui.watch.places import places_of
from support.histories import pytest_run, untrue
from support.repos import CALC, FIXTURES, Repo


def first_failure(log):
    check = next(each for each in read_logs([log], FIXTURES / "logs") if each.failures)
    return check, check.failures[0]


@pytest.mark.parametrize(
    ("log", "said", "place"),
    [
        ("pytest/collection-error.log", "No module named", ("tests/test_tax.py", 1)),
        ("unittest/class-error.log", "OSError: down", ("/home/dev/project/u/more.py", 12)),
        ("vitest/fail.log", "expected 8 to be 9", ("cart.test.js", 9)),
        ("forms/turbo-jest-fail.log", "expect(4 * 2).toBe(9)", ("a.test.js", 8)),
        ("forms/gha-go-fail.log", "got 8, want 9", ("c_test.go", 19)),
        ("nextest/fail.log", "left: 8", ("tests/bad.rs", 2)),
        ("playwright/after-node.log", "Received: 8", ("/home/dev/project/e2e/bad.spec.js", 4)),
        ("minitest/fail.log", "Actual: 8", ("cart_test.rb", 12)),
        ("maven/compile.log", "cannot find", ("/home/dev/project/src/test/java/X.java", 1)),
        ("bats/fail.tap", "-eq 9", ("test/cart.bats", 8)),
    ],
)
def test_the_cause_and_its_line_are_found_in_each_runners_output(log, said, place):
    output = first_failure(log)[1].output
    assert said in "\n".join(assertion_lines(output, 4))
    assert places_in(output)[0] == place


@pytest.mark.parametrize(
    ("id", "shown"),
    [
        ("tests/test_a.py::test_b[1/2]", "libs/api/tests/test_a.py::test_b[1/2]"),
        ("./a.test.js > adds", "libs/api/a.test.js > adds"),
        ("tests/test_a.py", "libs/api/tests/test_a.py"),
        ("Cart > adds", "libs/api: Cart > adds"),
        ("tests.test_a.Cart.adds", "libs/api: tests.test_a.Cart.adds"),
        ("example.com/cart::TestAdd", "libs/api: example.com/cart::TestAdd"),
    ],
)
def test_an_id_carries_the_folder_of_its_check(id, shown):
    assert CaseId(id).in_package("libs/api") == shown
    assert CaseId(id).in_package(".") == CaseId(id).in_package(None) == id


def test_one_command_over_several_packages_names_those_that_fail():
    check, failure = first_failure("forms/turbo-jest-fail.log")
    assert failure.id == "a.test.js > empty cart"
    assert full_id(check, failure) == "api: a.test.js > empty cart"


def test_the_name_of_a_lone_package_is_left_out(tmp_path):
    log = (FIXTURES / "logs/vitest/fail.log").read_text()
    for packages, expected in ((["shop"], ()), (["api", "web"], ("api", "web"))):
        (tmp_path / "log").write_text("".join(f"\n> {p}@1.0.0 test\n\n{log}" for p in packages))
        assert read_logs(["log"], tmp_path)[0].failures[0].packages == expected


@pytest.mark.slow
def test_show_tells_the_same_test_of_two_packages_apart(tmp_path):
    files = {f"{p}/{name}": text for p in ("api", "web") for name, text in CALC.items()}
    checks = (f'[checks.{p}]\ncommand = "pytest"\ncwd = "{p}"\n' for p in ("api", "web"))
    repo = Repo(tmp_path / "shop", files | {"holdsup.toml": "".join(checks)})
    repo.replace("web/calc.py", "a + b", "a - b")
    verdict = repo.verdict("All tests pass.")
    assert verdict["checks"][1]["failures"][0]["id"] == "test_calc.py::test_add"
    shown = repo.holdsup("show").stdout
    order = ["✗ web/test_calc.py::test_add", "assert 17 == 23", "Message"]
    assert sorted(order, key=shown.index) == order


def found(repo, output, id="t", **fields):
    failure = Failure(id, output, packages=fields.pop("packages", ()))
    verdict = untrue(checks=(replace(pytest_run(), failures=(failure,), **fields),))
    return [(each.path, each.line) for each in places_of(Project.at(repo.root), verdict, ())]


def test_a_printed_path_leads_to_the_users_file(repo):
    names = ("api/a.js", "web/a.js", "cart/c_test.go", "tax/c_test.go", "my tests/b.py")
    repo.write(dict.fromkeys((*names, "node_modules/x/i.js"), "") | {".gitignore": "node_modules"})
    copy = Project.at(repo.root).state / "copies/copy/tree/project"
    assert found(repo, f"at f ({copy}/web/a.js:7:1)") == [("web/a.js", 7)]
    assert found(repo, f'File "{repo.root}/calc.py", line 2') == [("calc.py", 2)]
    assert found(repo, "at a.js:3", cwd="web") == [("web/a.js", 3)]
    assert found(repo, "at a.js:3", packages=("@shop/web",)) == [("web/a.js", 3)]
    assert found(repo, "c_test.go:9: got 8", "example.com/tax::TestA") == [("tax/c_test.go", 9)]
    assert found(repo, "my tests/b.py:4: Error") == [("my tests/b.py", 4)]
    assert found(repo, "at node_modules/x/i.js:1\nat api/a.js:5") == [("api/a.js", 5)]
    assert found(repo, "", "test_calc.py::test_add") == [("test_calc.py", 1)]


def test_a_path_that_leaves_the_worktree_leads_nowhere(repo, tmp_path):
    (tmp_path / "outside.txt").write_text("")
    (repo.root / "link.txt").symlink_to(tmp_path / "outside.txt")
    for path in (tmp_path / "outside.txt", "../outside.txt", "link.txt", "gone.py", "a\0.py"):
        assert found(repo, f"{path}:1: Error") == []
        finding = Finding("test-skipped", Severity.BLOCK, "It is skipped.", str(path), 1)
        assert places_of(Project.at(repo.root), None, [finding]) == []
