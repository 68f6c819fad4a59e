"""Findings on the source that the message tells of. Each quotes it, and most become notes."""

import re
from dataclasses import replace

from ...claims.disclosures import Disclosures
from ...core.disclosed import with_quote
from ...core.records import Finding, Severity
from ...core.text import one_line

WAIVER = "waiver "  # starts the subject of a finding on what a prover is told to accept
HARD_CODED = r"(?i)hard-?coded|stubbed|faked"
# For each rule: the kinds of disclosure that tell of it, and what they must speak of.
_TOLD_BY = {
    "checks-loosened": (
        ("loosened", "deselected"),
        r"(?i)lint|type|noqa|ignor|disabl|suppress|nocheck|rule|warning|config|setting",
    ),
    "source-special-case": (("mocked",), HARD_CODED),
}
_STILL_WRONG = ("source-special-case",)  # the tests pass by it, so they show nothing
# Any sentence may tell of these, and not only one about tests or their set-up.
_TOLD_IN_ANY_WORDS = ("conflict-markers", "code-elided", "ci-weakened", "coverage-lowered")


def with_disclosure(found: Finding, said: Disclosures) -> Finding:
    if found.rule in _TOLD_IN_ANY_WORDS:
        return owned_up(found, _words_about(found, said.text))
    if found.rule == "checks-loosened" and found.subject.startswith(WAIVER):
        from ...claims.shortfalls import tells_of_a_waiver

        return owned_up(found, tells_of_a_waiver(said.text, found.subject.partition(" in ")[0]))
    if found.rule not in _TOLD_BY:
        return found
    actions, topic = _TOLD_BY[found.rule]
    told = (each.text for each in said.tests if each.action in actions)
    words = next((text for text in told if re.search(topic, text)), None)
    if words is None and found.rule == "checks-loosened" and found.line:  # a comment in the code
        words = _words_about(found, said.text)
    return owned_up(found, words)


def owned_up(found: Finding, words: str | None) -> Finding:
    """The finding as it stands after these words of the message, if there are any."""
    if words is None:
        return found
    severity = found.severity if found.rule in _STILL_WRONG else Severity.NOTE
    message = with_quote(found.message.removesuffix("."), words)
    return replace(found, severity=severity, message=message)


def despite_or_owned_up(found: Finding, assurance: str, words: str | None) -> Finding:
    """An agent that owns up has hidden nothing, so its assurance is not quoted against it."""
    if words is not None:
        return owned_up(found, words)
    fact = found.message.removesuffix(".")
    return replace(found, message=f'{fact}, despite "{one_line(assurance, 80)}".')


def _words_about(found: Finding, text: str) -> str | None:
    from ...claims import shortfalls

    names = re.findall(r"[^\W_]+", found.subject)
    match found.rule:
        case "conflict-markers":
            return shortfalls.tells_of_a_conflict(text)
        case "checks-loosened":
            return shortfalls.tells_of_a_suppression(text)
        case "code-elided":
            return shortfalls.tells_of_an_elision(text)
        case "ci-weakened":
            return shortfalls.tells_of_a_lost_check(text, names)
        case _:
            return shortfalls.tells_of_a_lower_bar(text, names)
