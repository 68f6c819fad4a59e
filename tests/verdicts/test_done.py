from holdsup.core.records import (
    CaseOutcome,
    CheckKind,
    CheckResult,
    ClaimKind,
    FileChange,
    Outcome,
)
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.judge import judge
from holdsup.verdicts.receipts import receipt

CASES = {"test_tax.py::test_rate": CaseOutcome.PASSED, "test_tax.py::test_net": CaseOutcome.SKIPPED}
GREEN = CheckResult("pytest", CheckKind.TESTS, Outcome.PASS, passed=1, skipped=1, cases=CASES)
CRITERION = CheckResult("./smoke.sh", CheckKind.OTHER, Outcome.PASS)


def judged(message, *checks, **more):
    facts = Facts(message, list(checks), changes=[FileChange("tax.py", "modified")], **more)
    return judge(facts.parsed.claims, facts)


def done_in(verdict):
    return next(claim for claim in verdict.claims if claim.kind is ClaimKind.DONE)


def test_green_tests_alone_do_not_confirm_done_and_the_headline_says_so():
    verdict = judged("Done. All tests pass, and ruff is clean.", GREEN)
    assert (verdict.status, done_in(verdict).status) == ("verified", "unchecked")
    assert verdict.headline == (
        "pytest: 1 passed, 1 skipped. Not checked: that the task is done, lint."
    )
    assert 'unchecked   "Done"' in receipt(verdict)


def test_a_criterion_for_the_task_confirms_done():
    verdict = judged("Done.", GREEN, CRITERION, criteria={"./smoke.sh"})
    assert done_in(verdict).status == "confirmed"
    assert "./smoke.sh" in done_in(verdict).reason
    assert "Not checked" not in verdict.headline


def test_one_more_of_the_projects_own_checks_is_no_criterion():
    verdict = judged("Done.", GREEN, CRITERION, required={"./smoke.sh"})
    assert done_in(verdict).status == "unchecked"


def test_a_test_that_is_named_as_fixed_must_have_passed():
    assert done_in(judged("Fixed `test_rate`.", GREEN)).status == "confirmed"
    assert done_in(judged("Fixed `test_net`.", GREEN)).status == "unchecked"
    assert done_in(judged("Fixed `test_other`.", GREEN)).status == "unchecked"


def test_many_checks_do_not_push_out_what_was_not_checked():
    many = [CheckResult(f"package number {n}", CheckKind.TESTS, Outcome.PASS) for n in range(40)]
    assert judged("Done.", *many).headline.endswith("Not checked: that the task is done.")
