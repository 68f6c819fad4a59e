import pytest

from holdsup.core.records import CaseOutcome
from support.logs import FOLDER, MANIFEST, log, outcome, parse, passed


@pytest.mark.parametrize("row", MANIFEST, ids=lambda row: row["file"])
def test_a_real_log_gives_its_outcome_count_and_failures(row):
    results = parse(log(row["file"]))
    assert outcome(results) == row["outcome"]
    assert row["passed"] in (None, passed(results))
    assert sorted(f.id for r in results for f in r.failures) == row.get("failures", [])
    for result in results:
        if result.kind == "tests":
            failed = {id for id, was in result.cases.items() if was is CaseOutcome.FAILED}
            assert failed == {failure.id for failure in result.failures}


def test_every_fixture_is_in_the_manifest():
    files = {str(path.relative_to(FOLDER)) for path in FOLDER.glob("*/*")}
    assert files == {row["file"] for row in MANIFEST}


@pytest.mark.parametrize(
    ("name", "id", "was"),
    [
        ("pytest/xdistv-pass.log", "g/test_good.py::test_p[1 failed - x]", "passed"),
        ("pytest/v-pass-skips.log", "tests/test_cart.py::test_keeps_order", "skipped"),
        ("unittest/v-pass.log", "u.test_u.T.test_a", "passed"),
        ("unittest/v-pass.log", "u.test_u.T.test_b", "passed"),
        ("jest/verbose-pass.log", "good.test.js > Cart > tax > later", "skipped"),
        ("vitest/verbose-pass.log", "good.test.js > Cart > tax > reports 3 errors", "passed"),
        ("mocha/spec-pass.log", "Cart > 1 failing", "passed"),
        ("node/spec-good.log", "Cart > tax > reports 3 errors", "passed"),
        ("node/tap-good.log", "Cart > tax > reports 3 errors", "passed"),
        ("go/v-subtests.log", "example.com/cart/good::TestA/b", "skipped"),
        ("go/json-subtests.log", "example.com/cart/good::TestA/b", "skipped"),
        ("cargo/lib.log", "cart::tests::panics", "passed"),
        ("cargo/pass.log", "cart::src/lib.rs - double", "passed"),
    ],
)
def test_ids_hold_no_timing_ordinal_or_absolute_path(name, id, was):
    (result,) = parse(log(name))
    assert result.cases[id] == was


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("pytest/v-fail.log", "assert ['a b'] == [2]"),
        ("pytest/collection-error.log", "No module named 'taxlib'"),
        ("unittest/fail.log", "10 != 11"),
        ("jest/fail.log", "Received: 8"),
        ("jest/suite-compile-error.log", "SyntaxError"),
        ("vitest/unhandled-error.log", "Error: boom"),
        ("mocha/fail.log", "10 !== 11"),
        ("node/spec-bad.log", "8 is not 9"),
        ("node/spec-load.log", "Cannot find module"),
        ("node/tap-fail.tap", "8 !== 9"),
        ("bun/bad.log", "8 is not 9"),
        ("go/v-fail.log", "got 8, want 9"),
        ("go/plain-subfail.log", "got 8"),
        ("go/json-subfail.log", "got 8"),
        ("go/build-failure.log", "undefined: missing"),
        ("cargo/fail.log", "left: 6"),
        ("cargo/compile-error.log", "mismatched types"),
        ("nextest/fail.log", "left: 8"),
        ("ctest/fail.log", "checking empty_cart"),
        ("maven/fail.log", "expected:<9> but was:<8>"),
        ("dotnet/fail.log", "Expected 9, got 8"),
        ("rspec/fail.log", "expected: 11"),
        ("minitest/fail.log", "Actual: 8"),
        ("phpunit/fail.log", "8 is identical to 9"),
        ("pytest/junit-fail.xml", "database is down"),
    ],
)
def test_a_failure_keeps_what_the_runner_said_of_it(name, words):
    (result,) = parse(log(name))
    assert any(words in failure.output for failure in result.failures)


@pytest.mark.parametrize(
    ("name", "percent", "missed"),
    [
        ("pytest/cov-fail-under.log", 29, True),
        ("pytest/coverage-under.log", 75, True),
        ("pytest/cov-pass.log", 75, False),
        ("jest/threshold.log", 66.66, True),
        ("go/v-subtests.log", 100, False),
    ],
)
def test_coverage_belongs_to_the_run_of_tests(name, percent, missed):
    (result,) = parse(log(name))
    assert (result.coverage, result.threshold_missed, result.failed) == (percent, missed, 0)


@pytest.mark.parametrize("name", ["pytest/rerun-pass.log", "maven/flaky.log", "maven/flaky.xml"])
def test_a_runners_own_retry_is_green_with_a_note(name):
    (result,) = parse(log(name))
    assert result.outcome == "pass"
    assert any("rerun" in note or "retry" in note for note in result.notes)


def test_plain_go_has_no_count_rather_than_a_count_of_zero():
    (result,) = parse(log("go/pass.log"))
    assert (result.outcome, result.passed) == ("pass", None)
