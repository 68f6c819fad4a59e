"""When a failed hidden test or an unmet requirement goes back to the agent, and in what words."""

from dataclasses import replace

import pytest

from holdsup.claims import ParsedMessage
from holdsup.core.records import (
    Age,
    CheckKind,
    CheckResult,
    ExamKind,
    Failure,
    FileChange,
    Outcome,
    Requirement,
    Severity,
    Standing,
)
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.judge import judge
from holdsup.verdicts.rules.catalogue import EXAM_RULES, finding
from holdsup.wrapper.agents import recognise
from holdsup.wrapper.feedback import Rounds, is_feedback

CART, TAX = "An empty cart costs nothing", "Tax is rounded up"
GREEN = CheckResult("pytest", CheckKind.TESTS, Outcome.PASS, passed=2)
RED = replace(GREEN, outcome=Outcome.FAIL, failures=(Failure("test_add", age=Age.NEW),))


@pytest.fixture(params=ExamKind)
def verdict(request):
    kind = request.param
    severity = Severity.BLOCK if kind is ExamKind.HIDDEN else Severity.REVIEW

    def judged(message, *unmet, check=GREEN):
        facts = Facts(message, checks=[check], changes=[FileChange("calc.py", "M", 1, 1)])
        for text in (CART, TAX):
            tests = ("one", "two") if text in unmet else ()
            found = [
                finding(EXAM_RULES[kind], severity, f'"{text}".', about=(text, e)) for e in tests
            ]
            status = Standing.UNMET if found else Standing.MET
            ids = tuple(each.id for each in found)
            facts.findings += found
            facts.requirements.append(Requirement(text, status, kind, findings=ids))
        return replace(judge(ParsedMessage(message).claims, facts), message=message)

    return judged


def test_it_goes_back_once_in_its_sentence_with_the_way_out(verdict):
    rounds = Rounds(3)
    text = rounds.reply_to(verdict("Done. All tests pass.", CART))
    assert is_feedback(text) and text.count(CART) == 1 and TAX not in text
    assert "misreads the request, say why" in text
    assert "You said" not in text and "weaken" not in text
    assert rounds.reply_to(verdict("Done.", CART)) is None
    rounds = rounds.anew(3, is_owed=False, has_arrived=True)
    assert rounds.reply_to(verdict("Done.", CART)) is None
    text = rounds.reply_to(verdict("Done.", CART, TAX))
    assert TAX in text and CART not in text


def test_it_goes_back_again_if_it_never_arrived_or_was_met_in_between(verdict):
    rounds = Rounds(3)
    assert rounds.reply_to(verdict("Done.", CART))
    rounds = rounds.anew(3, is_owed=True, has_arrived=False)
    assert rounds.reply_to(verdict("Done.", CART))
    rounds.forget_what_is_met(verdict("Done."))
    assert rounds.reply_to(verdict("Done.", CART))


def test_the_cap_holds(verdict):
    rounds = Rounds(1)
    assert rounds.reply_to(verdict("Done.", CART))
    assert rounds.reply_to(verdict("Done.", TAX)) is None and "1 rounds" in rounds.let_go


@pytest.mark.parametrize(
    "message",
    [
        "Done. All tests pass. The hidden test is wrong: the request charges postage.",
        "Done, but an empty cart is not handled yet.",
        "I added the discount. Should postage count?",
    ],
)
@pytest.mark.parametrize("rounds", [Rounds(3), Rounds(3, count=1, is_owed=True)])
def test_an_objection_an_admission_and_a_question_are_not_sent_back(verdict, message, rounds):
    judged = verdict(message, CART)
    assert judged.status != "verified" and not judged.false_claim
    assert not rounds.deserves_reply(judged)


def test_a_red_suite_is_treated_as_without_an_exam(verdict):
    text = Rounds(3).reply_to(verdict("Done. All tests pass.", CART, check=RED))
    assert all(words in text for words in ("You said", "test_add", CART, "weaken", "say why"))
    assert not Rounds(3).deserves_reply(verdict("test_add still fails.", CART, check=RED))
    assert not Rounds(3).deserves_reply(verdict("Which should I keep?", CART, check=RED))


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ("claude", ["-p", "TASK"]),
        ("claude -p --model opus", ["-p", "TASK", "--model", "opus"]),
        ("codex exec -s workspace-write", ["exec", "TASK", "-s", "workspace-write"]),
        ("gemini --yolo", ["--yolo", "--prompt", "TASK"]),
        ("aider --message", ["--message", "TASK"]),
    ],
)
def test_a_second_agent_that_names_no_task_is_given_it(given, told):
    agent, command = recognise(given.split(), None)
    words = agent.headless.with_task(command, "Fix")
    assert [word.replace("The task:\nFix", "TASK") for word in words] == told
    assert agent.headless.task_in(replace(command, arguments=words)) == "The task:\nFix"
