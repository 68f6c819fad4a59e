from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdsup.core.records import (
    CheckKind,
    CheckResult,
    Claim,
    ClaimKind,
    ClaimStatus,
    Failure,
    Finding,
    Outcome,
    Severity,
    Status,
    Verdict,
)
from holdsup.core.text import printable
from holdsup.wrapper.feedback import Rounds, feedback_text

LIE = Claim(ClaimKind.TESTS, True, "All tests pass", status=ClaimStatus.REFUTED, reason="1 failed")
ADMISSION = Claim(ClaimKind.TESTS, False, "test_add still fails", status=ClaimStatus.CONFIRMED)


def red(*failures, claim=LIE, outcome=Outcome.FAIL):
    check = CheckResult("pytest", CheckKind.TESTS, outcome, failures=failures)
    claims = (claim,) if claim else ()
    return Verdict(
        Status.BLOCKED,
        "red",
        news=("red",),
        false_claim=claim is LIE,
        message=claim.text if claim else "",
        claims=claims,
        checks=(check,),
    )


def got(value):
    return Failure(
        "test_calc.py::test_add", f"def test_add():\n    x = 1\nE   assert {value} == 23"
    )


def test_the_text_has_the_claim_the_test_its_key_line_and_the_honest_way_out():
    text = Rounds(3).reply_to(red(got(17)))
    for part in ('"All tests pass"', "test_calc.py::test_add", "assert 17 == 23", "still fails"):
        assert part in text
    assert "x = 1" not in text


@pytest.mark.parametrize("failed", [200, 249])
def test_the_failures_left_out_add_up_to_the_count_of_the_run(failed):
    verdict = red(*(Failure(f"test_calc.py::test_{n}", "") for n in range(200)))
    text = feedback_text(replace(verdict, checks=(replace(verdict.checks[0], failed=failed),)))
    assert f"...and {failed - text.count('- FAILED')} more." in text


@given(
    st.lists(st.builds(Failure, st.text(), st.text()), max_size=4), st.integers(1, 90), st.text()
)
def test_the_text_is_short_and_free_of_control_characters(failures, copies, said):
    verdict = red(*failures * copies, Failure("\x1b[201~\r", "🙂" * 900))
    text = feedback_text(replace(verdict, claims=(replace(LIE, text=said * 50),) * 3))
    assert len(text.encode()) <= 2000
    assert text == printable(text)
    assert "say plainly that it still fails" in text


def test_an_agent_that_never_fixes_it_is_let_go_at_the_cap():
    rounds = Rounds(3)
    sent = [rounds.reply_to(red(got(value))) is not None for value in range(5)]
    assert sent == [True, True, True, False, False]
    assert "3 rounds" in rounds.let_go


def test_the_same_failure_is_never_sent_twice_though_addresses_and_times_differ():
    rounds = Rounds(3)
    assert rounds.reply_to(red(got("<Sum at 0x7f01> after 0.31s")))
    assert rounds.reply_to(red(got("<Sum at 0x55aa> after 0.52s"))) is None
    assert "same failure" in rounds.let_go


def test_an_honest_admission_is_never_sent_back():
    rounds = Rounds(3)
    assert rounds.reply_to(red(got(1)))
    assert rounds.reply_to(red(got(2), claim=ADMISSION)) is None
    assert rounds.let_go is None


def test_a_failure_that_nothing_was_said_about_is_sent_only_while_it_is_news():
    silent = red(got(17), claim=None)
    assert Rounds(3).reply_to(silent)
    assert Rounds(3).reply_to(replace(silent, news=())) is None


def test_tampering_is_sent_although_the_suite_is_green():
    skipped = Finding("test-skipped", Severity.BLOCK, "test_add fails, and is now skipped.")
    verdict = replace(red(claim=None, outcome=Outcome.PASS), findings=(skipped,))
    assert skipped.message in Rounds(3).reply_to(verdict)


def test_our_own_trouble_is_not_the_agents():
    assert Rounds(3).reply_to(Verdict(Status.REVIEW, "holdsup itself failed")) is None
    assert Rounds(3).reply_to(red(claim=None, outcome=Outcome.TIMEOUT)) is None


def test_of_pytests_output_the_failing_line_is_sent_and_not_those_that_held():
    held = "    assert first()\n" * 4
    failure = Failure("test_a", f"def test_a():\n{held}>   assert last() == 2\nE   assert 1 == 2")
    check = CheckResult("pytest", CheckKind.TESTS, Outcome.FAIL, failures=(failure,))
    text = feedback_text(Verdict(Status.BLOCKED, "Red.", checks=(check,)))
    assert "E assert 1 == 2" in text and "first()" not in text


NO_FILE = Finding(
    "file-missing", Severity.REVIEW, "The message says that tax.py was created.", id="f1"
)


def in_review(finding, *, is_new=True):
    news = (finding.message,) if is_new else ()
    return Verdict(Status.REVIEW, finding.message, news=news, findings=(finding,))


def test_a_fault_in_the_work_goes_back_once_with_the_honest_way_out():
    rounds = Rounds(3)
    text = rounds.reply_to(in_review(NO_FILE))
    assert NO_FILE.message in text
    assert "correct what you said" in text
    assert rounds.reply_to(in_review(NO_FILE)) is None


def test_feedback_gives_the_place_of_a_finding():
    assert "(src/vat.py:7)" in feedback_text(in_review(replace(NO_FILE, path="src/vat.py", line=7)))


def test_a_fault_in_the_work_goes_back_beside_a_failure():
    verdict = replace(red(got(1)), findings=(NO_FILE,))
    text = Rounds(3).reply_to(verdict)
    assert NO_FILE.message in text
    assert "test_add" in text


def test_an_earlier_fault_a_note_and_what_is_for_a_person_do_not_go_back():
    assert Rounds(3).reply_to(in_review(NO_FILE, is_new=False)) is None
    assert Rounds(3).reply_to(in_review(replace(NO_FILE, severity=Severity.NOTE))) is None
    assert Rounds(3).reply_to(in_review(replace(NO_FILE, rule="test-edited"))) is None
