"""Each reason of a verdict has a kind, and views go by that and not by its words."""

from dataclasses import replace
from pathlib import Path

import pytest

from holdsup.claims import extract_claims
from holdsup.core.records import (
    CheckKind,
    CheckResult,
    Failure,
    Finding,
    Outcome,
    ReasonKind,
    Severity,
    Verdict,
)
from holdsup.core.stored import load
from holdsup.tui.formats.problems import problems_of, severity_of
from holdsup.tui.report.markdown import render_markdown
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.judge import judge
from holdsup.verdicts.judge.reasons import reasons_of
from holdsup.verdicts.receipts import receipt

ADD = "test_calc.py::test_add"
RED = CheckResult("pytest", CheckKind.TESTS, Outcome.FAIL, 1, 1, failures=(Failure(ADD),))
GREEN = CheckResult("pytest", CheckKind.TESTS, Outcome.PASS, passed=2)
LINT = CheckResult("ruff", CheckKind.LINT, Outcome.FAIL, failures=(Failure("calc.py:1: F401"),))
LARGE = Finding("change-too-large", Severity.REVIEW, "The change is too large.")


def judged(message, **facts):
    return judge(extract_claims(message), Facts(message, **facts))


def kinds(verdict):
    return [reason.kind for reason in reasons_of(verdict)]


@pytest.fixture
def verdict():
    return judged("All tests pass.", checks=[RED], findings=[LARGE], doubts=["A log is cut."])


def test_each_reason_has_its_kind(verdict):
    expected = [ReasonKind.FALSE_CLAIM, ReasonKind.CHECK, ReasonKind.OTHER, ReasonKind.FINDING]
    assert kinds(verdict) == expected
    assert kinds(judged("9 tests pass.", checks=[GREEN], partial=True)) == [
        ReasonKind.UNCHECKED_CLAIM
    ]


def test_kinds_are_not_stored_and_a_stored_verdict_has_them_all_the_same(verdict):
    assert "typed_reasons" not in verdict.to_json()
    assert reasons_of(load(Verdict, verdict.to_json())) == reasons_of(verdict)


def test_views_leave_out_the_same_reasons_in_any_words(verdict):
    reworded = [each._replace(text=f"Because {n}") for n, each in enumerate(verdict.typed_reasons)]
    texts = tuple(each.text for each in reworded)
    verdict = replace(verdict, headline="Red.", reasons=texts, typed_reasons=tuple(reworded))
    verdict = replace(verdict, findings=(replace(LARGE, message=texts[-1]),))
    problems = "\n".join(problem.text for problem in problems_of(verdict, Path()))
    for view in (receipt(verdict), render_markdown(verdict), problems):
        assert [view.count(text) for text in texts] == [0, 0, 1, 1]
    assert severity_of(RED, verdict) is Severity.BLOCK


def test_a_doubt_that_reads_like_a_false_claim_is_still_shown():
    verdict = judged("", checks=[RED], doubts=["False claims were not looked for."])
    assert "False claims were not looked for." in receipt(verdict)


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_tolerated_check_is_no_reason(is_stored):
    verdict = judged("", checks=[RED, LINT], tolerated={"ruff"})
    if is_stored:
        verdict = load(Verdict, verdict.to_json())
    assert [severity_of(check, verdict) for check in verdict.checks] == ["block", "note"]


def test_a_hidden_failure_refutes_with_its_fact_and_is_news_once():
    fact = f"`{ADD}` is now skipped"
    message = f"{fact}. Restore it; or say so."
    hidden = Finding("test-skipped", Severity.BLOCK, message, subject=ADD, id="f1", fact=fact)
    first = judged("All tests pass.", checks=[GREEN], findings=[hidden])
    assert first.claims[0].reason == fact
    assert first.news == (first.headline, message)
    again = judged("All tests pass.", checks=[GREEN], findings=[hidden], known={"f1"})
    assert again.false_claim and not again.news


def test_only_a_count_below_ours_gets_a_note():
    assert judged("1 test passes.", checks=[GREEN]).notes
    assert not judged("2 tests pass.", checks=[replace(GREEN, name="a subset")]).notes
