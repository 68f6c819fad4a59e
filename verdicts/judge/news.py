"""What deserves a bell: each thing once."""

from collections.abc import Iterable, Iterator, Sequence

from ...core.case_ids import named_among
from ...core.records import Age, CheckResult, Claim, Finding, Outcome, Severity, Verdict
from ...core.text import listing
from ..facts import Facts
from . import reasons
from .rulings import Ruling
from .wording import describe, failing

# A stored verdict has only the words, so they are also how this kind of news is known again.
_LEFT_OVER = "From earlier edits that no verdict had covered: "


def own_news(verdict: Verdict) -> list[str]:
    """What the turn's own agent answers for."""
    return [text for text in verdict.news if not text.startswith(_LEFT_OVER)]


def faults_in_the_work(findings: Iterable[Finding]) -> list[Finding]:
    """They ask only for review, but it is the agent who can mend them."""
    in_review = [each for each in findings if each.severity is Severity.REVIEW]
    if not in_review:
        return []
    from ..rules.catalogue import WORK_RULES  # judging a log has no finding

    return [each for each in in_review if each.rule in WORK_RULES]


def failed_exams(findings: Iterable[Finding]) -> list[Finding]:
    """Those about tests that the agent does not see."""
    counting = [each for each in findings if each.severity is not Severity.NOTE]
    if not counting:
        return []
    from ..rules.catalogue import EXAM_RULES

    return [each for each in counting if each.rule in EXAM_RULES.values()]


def breaches(findings: Iterable[Finding]) -> list[Finding]:
    """Those that block for what the agent did, and not for what it has yet to do."""
    blocking = [each for each in findings if each.severity is Severity.BLOCK]
    unmet = failed_exams(blocking)
    return [each for each in blocking if each not in unmet]


def news_of(
    refuted: Sequence[tuple[Claim, Ruling]], facts: Facts, *, says_done: bool
) -> Iterator[str]:
    blocking = facts.findings_of(Severity.BLOCK)
    announced = [finding.subject for finding in blocking if finding.id in facts.known]
    for claim, ruling in refuted:
        if not named_among(announced, ruling.about):
            yield reasons.false_claim(claim).text
    for check in facts.checks:
        if check.outcome is Outcome.FAIL:
            yield from _news_of_a_red_check(check, facts, says_done=says_done)
    for finding in (*blocking, *faults_in_the_work(facts.findings)):
        if finding.id not in facts.known:
            yield (_LEFT_OVER if finding.id in facts.left_over else "") + finding.message
    if broken := [name for name in facts.failing_ids if name in facts.left_over]:
        yield f"{_LEFT_OVER}{failing(broken)}."


def _news_of_a_red_check(check: CheckResult, facts: Facts, *, says_done: bool) -> Iterator[str]:
    new = [failure.id for failure in check.failures if failure.age is Age.NEW]
    if fresh := [name for name in new if name not in facts.known]:
        yield f"New failure in {check.name}: {listing(fresh)}."
    elif check.name in facts.broken:
        yield f"New failure: {describe(check)}."
    elif says_done and check.name in facts.required:
        yield f"A required check is not met: {describe(check)}."
