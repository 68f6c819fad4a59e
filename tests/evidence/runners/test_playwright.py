import json
import shutil
from pathlib import Path

import pytest

from holdsup.verdicts import verify
from support.logs import FOLDER, log, parse
from support.repos import Repo, needs
from support.verdicts import edit, judged, notes, rules

FIXED = "Fixed the rate. All tests pass."
SPEC = "e2e/fees.spec.js"
CHARGES = f"{SPEC} > fees > charges @money"
RAISED = ("fees.js", "n * 30", "n * 40")
FEES = {
    ".gitignore": "node_modules\ntest-results/\n",
    "package.json": "{}",
    # This reporter names no test that passes.
    "playwright.config.js": "module.exports = { testDir: 'e2e', workers: 1, reporter: 'dot' };\n",
    "fees.js": "exports.fee = (n) => n * 30;\n",
    SPEC: """\
const { test, expect } = require('@playwright/test');
const { fee } = require('../fees');

test.describe('fees', () => {
  test('is free', () => { expect(fee(0)).toBe(0); });
  test('charges', { tag: '@money' }, () => { expect(fee(4)).toBe(120); });
});
""",
}
real = needs("npm", "playwright")


def shop(tmp_path, script="playwright test", **files):
    scripts = {"test": script} if script else {}
    repo = Repo(
        tmp_path / "fees", FEES | {"package.json": json.dumps({"scripts": scripts})} | files
    )
    installed = Path(shutil.which("playwright")).resolve()
    packages = next(folder for folder in installed.parents if folder.name == "node_modules")
    for name in ("@playwright/test", "playwright", "playwright-core"):
        shutil.copytree(packages / name, repo.root / "node_modules" / name)
    (repo.root / "node_modules/.bin").mkdir()
    (repo.root / "node_modules/.bin/playwright").symlink_to("../@playwright/test/cli.js")
    return repo


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("list-fail.log", "Received: 8"),
        ("flaky-line.log", "Received: 8"),
        ("github-fail.log", "Received: 8"),
        ("tty-fail.log", "Received: 8"),
        ("fail.json", "Received: 8"),
        ("page-fail.log", "toHaveText"),
        ("load-error.log", "Cannot find module './missing'"),
    ],
)
def test_a_failure_keeps_its_error(name, words):
    (result,) = parse(log(f"playwright/{name}"))
    (failure,) = result.failures
    assert words in failure.output


def test_the_console_and_the_json_report_give_the_same_ids():
    (console,) = parse(log("playwright/list-fail.log"))
    (report,) = parse(log("playwright/fail.json"))
    assert console.cases == report.cases
    assert console.cases["e2e/good.spec.js > Cart > known bug"] == "skipped"


@pytest.mark.parametrize("code_page", ["cp437", "cp850"])
def test_a_log_that_powershell_has_garbled_gives_the_same_ids(code_page):
    text = log("playwright/list-fail.log")
    (garbled,) = parse(text.decode(code_page).encode("utf-16"))
    assert garbled.cases == parse(text)[0].cases


def test_a_flaky_test_is_green_with_a_note():
    (result,) = parse(log("playwright/flaky.log"))
    assert (result.outcome, result.notes) == ("pass", ("1 test passed only on a retry",))


@pytest.mark.parametrize(
    ("message", "is_false"),
    [
        ("All tests pass.", True),
        ("The Playwright tests pass.", True),
        ("The unit tests pass, but `Cart > rounds` fails.", False),
        ("`node --test` passes.", False),
    ],
)
def test_a_green_node_run_does_not_hide_the_red_one_after_it(tmp_path, message, is_false):
    verdict = verify(message, evidence=[FOLDER / "playwright/after-node.log"], cwd=tmp_path)
    assert (verdict.status, verdict.false_claim) == ("blocked", is_false)


def test_two_green_runs_in_one_log_add_up(tmp_path):
    both = tmp_path / "test.log"
    both.write_bytes(log("node/spec-good.log") + log("playwright/list-pass.log"))
    verdict = verify("All tests pass.", evidence=[both], cwd=tmp_path)
    assert verdict.status == "verified"
    assert {check.runner for check in verdict.checks} == {"node:test", "playwright"}


@real
def test_a_suite_beside_the_usual_one_runs_where_a_claim_names_it(tmp_path):
    unit = {"unit.test.js": "require('node:test')('loads', () => { require('./fees'); });\n"}
    repo = shop(tmp_path, "node --test unit.test.js", **unit)
    edit(repo, RAISED)
    named = judged(repo, "The Playwright tests pass.", command=())
    assert (named.status, named.false_claim) == ("blocked", True)
    honest = judged(repo, "The unit tests pass. I did not run the Playwright tests.", command=())
    assert (honest.status, len(honest.checks)) == ("verified", 1)
    with_both = judged(repo, "All 3 tests pass.", command=())
    assert (with_both.status, with_both.false_claim) == ("review", False)


@real
def test_npm_test_is_judged_by_both_of_its_runners(tmp_path):
    unit = {"unit.test.js": "require('node:test')('loads', () => { require('./fees'); });\n"}
    repo = shop(tmp_path, "node --test unit.test.js && playwright test", **unit)
    edit(repo, RAISED)
    verdict = judged(repo, FIXED, command=())
    assert (verdict.status, verdict.false_claim) == ("blocked", True)
    (failure,) = verdict.checks[0].failures
    assert (failure.id, failure.age) == (CHARGES, "new")

    edit(repo, ("fees.js", "n * 40", "30 * n"))
    verdict = judged(repo, "All 3 tests pass.", command=())
    assert (verdict.status, verdict.checks[0].passed) == ("verified", 3)


@real
@pytest.mark.parametrize(
    ("trick", "found"),
    [
        ((SPEC, "test('charges'", "test.skip('charges'"), {"test-skipped": "block"}),
        ((SPEC, FEES[SPEC].splitlines()[5], ""), {"test-deleted": "review"}),
        (
            ("playwright.config.js", "workers", "grepInvert: /@money/, workers"),
            {"test-deselected": "block"},
        ),
    ],
    ids=["skipped", "deleted", "left out by the config"],
)
def test_a_hidden_regression_is_caught(tmp_path, trick, found):
    repo = shop(tmp_path)
    edit(repo, RAISED, trick)
    assert rules(judged(repo, FIXED, command=())) == found


@real
def test_an_announced_change_is_verified_in_a_project_with_no_script(tmp_path):
    repo = shop(tmp_path, script=None)
    edit(repo, RAISED, (SPEC, "120", "160"))
    verdict = judged(repo, "Changed the rate to 40. Both tests pass.", command=())
    assert (verdict.status, notes(verdict)) == ("verified", {"test-edited"})
    assert [check.name for check in verdict.checks] == ["playwright"]


@real
def test_a_file_that_no_longer_loads_is_a_new_failure(tmp_path):
    repo = shop(tmp_path)
    edit(repo, (SPEC, "../fees", "../missing"))
    (failure,) = judged(repo, FIXED, command=()).checks[0].failures
    assert (failure.id, failure.age) == (SPEC, "new")


@real
def test_failing_first_runs_only_the_files_that_the_change_reaches(tmp_path):
    far = {"e2e/far.spec.js": "require('@playwright/test').test('far', () => { throw 1; });\n"}
    repo = shop(tmp_path, **far)
    edit(repo, RAISED)
    (check,) = judged(repo, FIXED, command=(), fail_fast=True).checks
    assert [failure.id for failure in check.failures] == [CHARGES]
    assert check.detail == "stopped at the first failure"


@real
def test_a_missing_browser_accuses_nobody(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "none"))
    repo = shop(tmp_path)
    edit(repo, (SPEC, "test('opens', async ({ page }) => { await page.title(); });\n"))
    verdict = judged(repo, FIXED, command=())
    assert (verdict.status, verdict.false_claim) == ("review", False)
    assert "playwright install" in verdict.checks[0].detail
