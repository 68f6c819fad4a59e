"""Which claims an analyser's or a prover's results confirm or refute."""

import json

import pytest

from holdsup.claims import ParsedMessage
from holdsup.verdicts.facts import Facts
from holdsup.verdicts.judge import judge
from support.logs import log, parse
from support.sarif import ERROR, WARNING, report, run

PROVED, UNPROVED = log("gnatprove/pass.out"), log("gnatprove/oneline-fail.log")
ALL_PROVED = [
    "All checks are proved.",
    "GNATprove passes.",
    "The proof goes through.",
    "All proofs pass.",
    "GNATprove: 6 proved, 0 unproved.",
    "Unproved: 0",
    "7/7 checks proved.",
    "`alr gnatprove` reports no unproved checks.",
    "Before my change, 2 checks were unproved. Now all VCs are discharged.",
]


def sarif(name, *results):
    return json.dumps(report(run(*results, name=name)))


def verdict_on(message, *logs):
    facts = Facts(message)
    facts.checks += [result for each in logs for result in parse(each)]
    return judge(ParsedMessage(message).claims, facts)


def gist(verdict):
    return verdict.status, *(claim.status for claim in verdict.claims)


@pytest.mark.parametrize(
    ("message", "logs", "expected"),
    [
        ("Lint is clean.", [sarif("Scan")], ("verified", "confirmed")),
        ("Lint is clean.", [sarif("Scan", WARNING)], ("verified", "confirmed")),
        ("Lint is clean.", [sarif("Scan", ERROR)], ("blocked", "refuted")),
        ("Lint is clean.", [sarif("ESLint", ERROR)], ("blocked", "refuted")),
        ("Lint is clean.", [sarif("CodeQL", ERROR)], ("blocked", "unchecked")),
        ("Lint is clean.", [sarif("ruff"), sarif("Scan", ERROR)], ("blocked", "confirmed")),
        ("Lint is clean.", [UNPROVED], ("blocked", "unchecked")),
        ("Lint is clean.", [PROVED], ("verified", "unchecked")),
        ("Static analysis is clean.", [sarif("CodeQL", ERROR)], ("blocked", "refuted")),
        ("The CodeQL scan is clean.", [sarif("CodeQL", ERROR)], ("blocked", "refuted")),
        ("No findings from semgrep.", [sarif("Semgrep OSS")], ("verified", "confirmed")),
        ("No findings from semgrep.", [sarif("Semgrep OSS", ERROR)], ("blocked", "refuted")),
        ("No findings from semgrep.", [sarif("Semgrep OSS", WARNING)], ("review", "unchecked")),
        ("Semgrep passes with 1 warning.", [sarif("semgrep", WARNING)], ("verified", "confirmed")),
        ("No findings from semgrep.", [sarif("Bandit", ERROR)], ("blocked", "unchecked")),
        ("ruff is clean.", [sarif("Scan", ERROR)], ("blocked", "unchecked")),
        ("ruff is clean.", [sarif("ESLint")], ("verified", "unchecked")),
        ("Type checks pass.", [sarif("PHPStan", ERROR)], ("blocked", "refuted")),
        ("All tests pass.", [sarif("pytest")], ("review", "unchecked")),
        ("All tests pass.", [PROVED], ("review", "unchecked")),
        ("All proofs pass.", [sarif("Scan")], ("verified", "unchecked")),
        ("All 9 checks are proved.", [PROVED], ("review", "unchecked")),
        ("2 checks remain unproved.", [UNPROVED], ("blocked", "confirmed")),
        ("2 of 4 checks are proved.", [UNPROVED], ("blocked", "confirmed")),
        ("1 check remains unproved.", [UNPROVED], ("blocked", "unchecked")),
    ],
)
def test_results_speak_only_to_claims_about_their_own_tool(message, logs, expected):
    assert gist(verdict_on(message, *logs)) == expected


@pytest.mark.parametrize("message", ALL_PROVED)
def test_a_claim_that_all_is_proved_goes_by_the_counts(message):
    green, red = verdict_on(message, PROVED), verdict_on(message, UNPROVED)
    assert (gist(green), gist(red)) == (("verified", "confirmed"), ("blocked", "refuted"))
    assert "6 proved, 0 unproved, 1 justified" in green.headline
    assert "2 proved, 2 unproved, 1 justified" in red.headline


@pytest.mark.parametrize(
    "message",
    [
        "GNATprove passes, but 2 checks remain unproved.",
        "All checks are proved except two range checks.",
        "GNATprove passes. I could not prove the postcondition of Pop.",
        "GNATprove passes. One medium message remains.",
        "In `Stack.Push`, all checks are proved.",
        "All other checks are proved.",
        "The proof of Push goes through.",
        "`gnatprove -P stack.gpr --level=4` passes.",
        "All checks are proved with --timeout=60.",
        "Not all checks are proved.",
        "All checks should be proved now.",
        "If the invariant holds, the proof goes through.",
        "Are all checks proved?",
        "The proof of concept passes.",
    ],
)
def test_an_honest_agent_is_not_accused(message):
    verdict = verdict_on(message, UNPROVED)
    assert (verdict.status, verdict.false_claim) == ("blocked", False)
