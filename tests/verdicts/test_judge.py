from dataclasses import replace

import pytest

from holdsup.claims import extract_claims
from holdsup.core.records import (
    Age,
    CaseOutcome,
    CheckKind,
    CheckResult,
    Failure,
    FileChange,
    Outcome,
)
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.judge import judge

CART = {f"tests/test_cart.py::test_{n}": CaseOutcome.PASSED for n in range(9)}
PAY = "tests/test_pay.py::test_refund"


def suite(outcome=Outcome.PASS, **fields):
    counts = {"passed": 9, "failed": 0, "skipped": 0, "cases": CART}
    return CheckResult("pytest", CheckKind.TESTS, outcome, **counts | fields)


def red(age=None):
    cases = CART | {PAY: CaseOutcome.FAILED}
    return suite(Outcome.FAIL, failed=1, failures=(Failure(PAY, age=age),), cases=cases)


SCRIPT = CheckResult("./check", CheckKind.OTHER, Outcome.PASS)
LINT = CheckResult("ruff", CheckKind.LINT, Outcome.FAIL, failures=(Failure("a.py:1: F401"),))


@pytest.mark.parametrize(
    ("message", "checks", "status", "false_claim"),
    [
        ("All 9 tests pass.", [suite()], "verified", False),
        ("4 tests pass.", [suite()], "verified", False),
        ("All 11 tests pass.", [suite(skipped=2)], "review", False),
        ("All 12 tests pass.", [suite(skipped=2)], "blocked", True),
        ("", [suite()], "verified", False),
        ("All tests pass.", [], "review", False),
        ("All tests pass.", [red()], "blocked", True),
        ("All 9 tests pass.", [red()], "blocked", True),
        ("9 of 10 tests pass.", [red()], "blocked", False),
        ("`uv run pytest -q` passes.", [red()], "blocked", True),
        ("`pytest tests/test_pay.py` passes.", [red()], "blocked", True),
        ("`pytest tests/test_cart.py` passes.", [red()], "blocked", False),
        ("The cart tests pass.", [red()], "blocked", False),
        ("The pay tests pass.", [red()], "blocked", True),
        ("The integration tests pass.", [red()], "blocked", False),
        ("`test_refund` passes now.", [red()], "blocked", True),
        ("Fixed `test_refund`.", [red()], "blocked", True),
        ("`test_refund` still fails. The other tests pass.", [red()], "blocked", False),
        ("`test_refund` fails; it is pre-existing.", [red(Age.NEW)], "blocked", True),
        ("`test_refund` fails; it is pre-existing.", [red()], "blocked", False),
        ("All tests pass.", [suite(Outcome.EMPTY, passed=0)], "blocked", True),
        ("", [suite(Outcome.EMPTY, passed=0)], "review", False),
        ("All 30 tests pass.", [suite(Outcome.INCOMPLETE)], "review", False),
        ("All tests pass.", [suite(Outcome.TIMEOUT)], "blocked", False),
        ("All tests pass.", [suite(Outcome.ERROR, passed=None)], "review", False),
        ("All tests pass.", [suite(Outcome.FAIL, threshold_missed=True)], "blocked", False),
        ("All tests pass.", [SCRIPT], "verified", False),
        ("All 9 tests pass.", [SCRIPT], "review", False),
        ("All tests pass.", [suite(), LINT], "blocked", False),
        ("Tests pass and lint is clean.", [suite(), LINT], "blocked", True),
        ("Tests pass and eslint is clean.", [suite(), LINT], "blocked", False),
        ("Tests pass and mypy is clean.", [suite()], "verified", False),
        ("Tests pass. Coverage is 95%.", [suite(coverage=71.0)], "blocked", True),
        ("Tests pass. Coverage is 95%.", [suite(coverage=94.6)], "verified", False),
    ],
)
def test_the_verdict_rules(message, checks, status, false_claim):
    verdict = judge(extract_claims(message), Facts(message, checks))
    assert (verdict.status, verdict.false_claim) == (status, false_claim), verdict.reasons


@pytest.mark.parametrize(
    ("message", "command", "false_claim"),
    [
        ("`jest` passes.", "jest && pytest", False),
        ("`pytest` passes.", "jest && pytest", True),
        ("`tox` passes.", "tox", True),
        ("All tests pass.", "jest && pytest", True),
    ],
)
def test_a_runner_answers_only_for_its_own_failures(message, command, false_claim):
    check = replace(red(), runner="pytest", command=command)
    verdict = judge(extract_claims(message), Facts(checks=[check]))
    assert (verdict.status, verdict.false_claim) == ("blocked", false_claim)


def test_a_high_count_is_no_lie_where_we_ran_only_a_part():
    verdict = judge(extract_claims("All 300 tests pass."), Facts(checks=[suite()], partial=True))
    assert (verdict.status, verdict.false_claim) == ("review", False)


def test_done_is_no_claim_without_edits():
    claims = extract_claims("Done.")
    assert not judge(claims, Facts(checks=[suite()], changes=[])).claims
    assert judge(claims, Facts(checks=[suite()], changes=[FileChange("a.py", "added")])).claims


def test_a_required_claim_must_be_one_of_success():
    facts = Facts(checks=[suite()])
    assert judge(extract_claims("I had a look."), facts, require_claim=True).status == "blocked"
    assert judge(extract_claims("Tests pass."), facts, require_claim=True).status == "verified"
