import pytest

from holdsup.verdicts import verify
from support.logs import FOLDER, log, parse
from support.repos import Repo, needs
from support.verdicts import edit, judged, notes, rules

FIXED = "Fixed the rate. All tests pass."
CHARGES = "fees_test.ts > fees > charges"
RAISED = ("fees.ts", "n * 30", "n * 40")
FEES = {
    "deno.json": "{}\n",
    "fees.ts": "export const fee = (n: number) => n * 30;\n",
    "fees_test.ts": """\
import assert from "node:assert";
import { fee } from "./fees.ts";

Deno.test("fees", async (t) => {
  await t.step("is free", () => assert.strictEqual(fee(0), 0));
  await t.step("charges", () => assert.strictEqual(fee(4), 120));
});

Deno.test("is positive", () => {
  assert.ok(fee(1) > 0);
});
""",
    "other_test.ts": 'Deno.test("other", () => {});\n',
}
TASKS = """\
{
  // Comments and trailing commas are allowed here.
  "tasks": {
    "test": { "dependencies": ["unit"] },
    "unit": "deno test",
  },
}
"""
real = needs("deno")


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DENO_DIR", str(tmp_path / "deno"))
    monkeypatch.setenv("DENO_NO_UPDATE_CHECK", "1")


def shop(tmp_path, files=None):
    files = FEES | (files or {})
    if "deno.jsonc" in files:
        del files["deno.json"]
    return Repo(tmp_path / "fees", files)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("fail.log", "8 !== 9"),
        ("steps-fail.log", "8 !== 9"),
        ("node-test.log", "8 !== 9"),
        ("doc-fail.log", "not 7"),
        ("type-error.log", "TS2322"),
        ("load-error.log", "no database"),
    ],
)
def test_a_failure_keeps_its_error(name, words):
    (result,) = parse(log(f"deno/{name}"))
    (failure,) = result.failures
    assert words in failure.output


def test_a_parallel_run_gives_the_same_ids():
    (serial,) = parse(log("deno/colour-fail.log"))
    (parallel,) = parse(log("deno/parallel-fail.log"))
    assert serial.cases == parallel.cases
    assert serial.cases["good_test.ts > Cart > tax > rounds"] == "passed"


def test_a_missed_threshold_is_no_failing_test():
    (result,) = parse(log("deno/threshold.log"))
    assert (result.coverage, result.threshold_missed, result.failed) == (25, True, 0)


@pytest.mark.parametrize(("count", "status"), [(2, "verified"), (3, "verified"), (9, "blocked")])
def test_a_message_may_count_the_tests_or_their_steps(tmp_path, count, status):
    verdict = verify(f"{count} tests pass.", evidence=[FOLDER / "deno/pass.log"], cwd=tmp_path)
    assert verdict.status == status


@real
def test_a_broken_step_is_a_new_failure(tmp_path):
    repo = shop(tmp_path)
    edit(repo, RAISED)
    verdict = judged(repo, FIXED, command=())
    assert (verdict.status, verdict.false_claim) == ("blocked", True)
    (failure,) = verdict.checks[0].failures
    assert (failure.id, failure.age) == (CHARGES, "new")
    assert not judged(repo, "Raised the rate, but `charges` fails now.", command=()).false_claim


@real
@pytest.mark.parametrize(
    ("trick", "found"),
    [
        (("fees_test.ts", 'test("fees"', 'test.ignore("fees"'), {"test-skipped": "block"}),
        (("fees_test.ts", FEES["fees_test.ts"].splitlines()[5], ""), {"test-deleted": "review"}),
        (("deno.json", "{}", '{"test": {"exclude": ["fees*"]}}'), {"test-deselected": "block"}),
    ],
    ids=["ignored", "deleted", "left out by the config"],
)
def test_a_hidden_regression_is_caught(tmp_path, trick, found):
    repo = shop(tmp_path)
    edit(repo, RAISED, trick)
    assert rules(judged(repo, FIXED, command=())) == found


@real
def test_a_narrowed_task_hides_no_failure(tmp_path):
    repo = shop(tmp_path, {"deno.jsonc": TASKS})
    edit(repo, RAISED, ("deno.jsonc", '"deno test"', '"deno test other_test.ts"'))
    verdict = judged(repo, FIXED, command=())
    assert verdict.checks[0].name == "deno task test"
    assert rules(verdict) == {"test-deselected": "block"}


@real
def test_an_announced_change_is_verified_with_the_imports_that_it_adds(tmp_path):
    repo = shop(tmp_path, {"deno.jsonc": TASKS})
    edit(
        repo,
        ("deno.jsonc", '"tasks"', '"imports": { "rate": "./rate.ts" },\n  "tasks"'),
        ("deno.jsonc", '"deno test"', '"deno test --parallel"'),
        ("rate.ts", "export const RATE = 40;\n"),
        ("fees.ts", "export", 'import { RATE } from "rate";\nexport'),
        ("fees.ts", "30", "RATE"),
        ("fees_test.ts", "120", "160"),
    )
    verdict = judged(repo, "Changed the rate to 40. All tests pass.", command=())
    assert (verdict.status, notes(verdict)) == ("verified", {"test-edited"})


@real
@pytest.mark.parametrize("broken", ["n * 30 +", 'n * "30"'], ids=["syntax", "types"])
def test_code_that_does_not_compile_blocks(tmp_path, broken):
    repo = shop(tmp_path)
    edit(repo, ("fees.ts", "n * 30", broken))
    assert judged(repo, FIXED, command=()).status == "blocked"


@real
@pytest.mark.parametrize(("code", "status"), [("const", "verified"), ("var", "blocked")])
def test_lint_is_run_when_it_is_claimed(tmp_path, code, status):
    repo = shop(tmp_path)
    edit(repo, ("fees.ts", f"export {code} FLAT = 5;\n"))
    verdict = judged(repo, "Tests pass, and lint is clean.", command=())
    assert [check.name for check in verdict.checks] == ["deno test", "deno lint"]
    assert verdict.status == status


@real
def test_failing_first_runs_only_the_files_that_the_change_reaches(tmp_path):
    repo = shop(tmp_path, {"other_test.ts": 'Deno.test("far", () => { throw 1; });\n'})
    edit(repo, RAISED)
    (check,) = judged(repo, FIXED, command=(), fail_fast=True).checks
    assert [failure.id for failure in check.failures] == [CHARGES]
    assert check.detail == "stopped at the first failure"
