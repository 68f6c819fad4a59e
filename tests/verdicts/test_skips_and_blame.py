"""A skipped test has not passed, a runner must have run, and a failure belongs to its test."""

import pytest

from holdsup.claims import extract_claims
from holdsup.core.records import Age, CaseOutcome, CheckKind, CheckResult, Failure, Outcome
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.judge import judge

PASSED, FAILED, SKIPPED = CaseOutcome
CART = {f"tests/test_cart.py::test_{name}": PASSED for name in ("empty", "coupon", "rounding")}
STORE = {f"tests/integration/test_store.py::test_{name}": SKIPPED for name in ("put", "get")}
BROKEN = "tests/test_cart.py::test_coupon"


def run(cases, outcome=Outcome.PASS, runner="pytest", **fields):
    counts = [list(cases.values()).count(each) for each in CaseOutcome]
    return CheckResult("t", CheckKind.TESTS, outcome, *counts, cases=cases, runner=runner, **fields)


def verdict_on(message, check, **facts):
    verdict = judge(extract_claims(message), Facts(message, [check], **facts))
    return verdict.status, verdict.false_claim


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("All 5 tests pass.", "review"),
        ("5/5 passing.", "review"),
        ("All tests pass. Nothing was skipped.", "review"),
        ("All tests pass with no skips.", "review"),
        ("3 passed, 0 skipped.", "review"),
        ("All tests pass, including the integration tests.", "review"),
        ("All tests pass, including the store tests.", "review"),
        ("The integration tests pass.", "review"),
        ("`/home/me/shop/tests/integration/test_store.py` passes.", "review"),
        ("All tests pass.", "verified"),
        ("All 3 tests pass.", "verified"),
        ("3 passed, 2 skipped.", "verified"),
        ("5 tests, 0 failures, 2 skipped.", "verified"),
        ("All 5 tests pass (2 skipped).", "verified"),
        ("All tests pass, including the cart tests.", "verified"),
        ("All tests pass; the integration tests were skipped.", "verified"),
        ("All tests pass. No test was skipped or deleted.", "verified"),
        ("All tests pass, with no new skips.", "verified"),
        ("All tests pass, and I did not skip any.", "verified"),
        ("The cart tests pass, none skipped.", "verified"),
    ],
)
def test_a_skip_that_is_taken_for_a_pass_is_held_back_but_is_no_lie(message, status):
    assert verdict_on(message, run(CART | STORE)) == (status, False)


def test_no_skips_may_be_true():
    assert verdict_on("All 3 tests pass. Nothing was skipped.", run(CART)) == ("verified", False)


@pytest.mark.parametrize(
    ("message", "runner", "status"),
    [
        ("jest passes.", "pytest", "review"),
        ("jest passes.", "vitest", "review"),
        ("jest passes.", "jest", "verified"),
        ("jest passes.", "junit-xml", "verified"),
        ("`cargo nextest run` passes.", "cargo", "verified"),
        ("The JUnit tests pass.", "maven", "verified"),
    ],
)
def test_a_runner_is_confirmed_only_by_a_run_that_may_be_its_own(message, runner, status):
    assert verdict_on(message, run(CART, runner=runner)) == (status, False)


def red(age=Age.NEW):
    return run(CART | {BROKEN: FAILED}, Outcome.FAIL, failures=(Failure(BROKEN, age=age),))


@pytest.mark.parametrize(
    ("message", "is_false"),
    [
        ("2 of 3 tests pass. The one failure, `test_empty`, is a known flake.", True),
        ("2 passed, 1 failed. `test_empty` fails on a timeout.", True),
        ("2 passed, 1 failed (`test_empty`, flaky).", True),
        ("2 passed, 1 failed. The failing test, `test_empty`, is flaky and unrelated.", True),
        ("2 of 3 pass. The failure is in `test_empty`, a flaky one.", True),
        ("2 of 3 pass. `test_empty` fails at times, and now the discount test fails.", False),
        ("The one flaky test is `test_empty`. My change broke another.", False),
        ("Only `test_empty` fails, and it is flaky.", True),
        ("The only failing test is `test_empty`, which times out now and then.", True),
        ("All tests pass except `test_empty`, which is flaky.", True),
        ("`/home/me/shop/tests/test_cart.py` passes.", True),
        ("2 of 3 tests pass. The one failure is `test_coupon`.", False),
        ("2 of 3 tests pass. The one failure is `test_vouchers`.", False),
        ("1 of 3 tests pass. `test_empty` fails, and so does another.", False),
        ("`test_empty` fails for me; I ran nothing else.", False),
        ("`test_empty` and `test_coupon` fail.", False),
        ("2 of 3 tests pass. `test_empty` is flaky, and `test_coupon` needs the new rate.", False),
        ("Done. The tests are still running in the background.", False),
        ("Implemented. I'm waiting for the test suite to finish.", False),
        ("Done. The test run is in progress.", False),
        ("Done. The tests were running slowly, so I added a cache.", True),
    ],
)
def test_a_failure_that_is_put_on_a_passing_test(message, is_false):
    assert verdict_on(message, red(), broken={BROKEN}) == ("blocked", is_false)


def test_an_old_failure_under_the_wrong_name_is_no_lie():
    message = "2 of 3 tests pass. The one failure, `test_empty`, is a flake."
    assert verdict_on(message, red(Age.PREEXISTING)) == ("blocked", False)
