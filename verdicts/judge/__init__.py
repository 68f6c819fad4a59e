"""The verdict rules. Pure: claims and facts in, a verdict out.

`claims` hands each claim to the table of rules for its kind: `suite`, `admissions`, `tools` or
`done`. Here their rulings, the checks and the findings become reasons, and the reasons a status.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.records import (
    OF_CHECKS,
    CheckResult,
    Claim,
    ClaimKind,
    ClaimStatus,
    Outcome,
    Reason,
    Severity,
    Status,
    Verdict,
)
from ...core.text import counted, one_line
from ..facts import Facts
from . import reasons
from .claims import weigh
from .extent import not_checked
from .left_out import left_out_for, why_left_out
from .news import news_of
from .rulings import Ruling
from .wording import Pause, describe, describe_exam, has_only_old_failures

_RED = (Outcome.FAIL, Outcome.TIMEOUT)
_ABOUT_CHECKS = (*OF_CHECKS, ClaimKind.DONE)


def judge(claims: Sequence[Claim], facts: Facts, require_claim: bool = False) -> Verdict:
    rulings = _weigh_all(claims, facts)
    weighed = [claim for claim, _ in rulings]
    refuted = refuted_among(weighed)

    says_done = _says_done(weighed)
    pause = None if refuted else _pause(facts, says_done)

    blocks = list(_blocks(refuted, facts, pause))
    if require_claim and not _says_success(claims):
        blocks.append(reasons.other("The message claims no success, and a claim is required."))
    doubts = list(_doubts(weighed, facts))
    doubts += [reasons.unchecked_claim(claim) for claim, ruling in rulings if ruling.needs_review]
    texts = tuple(dict.fromkeys(reason.text for reason in (*blocks, *doubts)))

    ruling_on = dict(rulings)
    refutations = [(claim, ruling_on[claim]) for claim in refuted]
    news = () if pause else news_of(refutations, facts, says_done=says_done)
    return Verdict(
        status=_status(blocks, doubts),
        headline=reasons.as_headline(_headline(texts, facts))
        if texts
        else _verified(weighed, facts),
        reasons=texts,
        typed_reasons=(*blocks, *doubts),
        notes=tuple(dict.fromkeys(_notes(rulings, facts))),
        news=tuple(dict.fromkeys(news)),
        false_claim=bool(refuted),
        claims=tuple(weighed),
        checks=tuple(facts.checks),
        findings=tuple(each for severity in Severity for each in facts.findings_of(severity)),
        changes=tuple(facts.changes or ()),
        blast_radius=facts.impact.score if facts.impact else None,
        blast_reasons=facts.impact.reasons if facts.impact else (),
        coverage=tuple(facts.coverage),
        isolation=facts.isolation,
        policy_digest=facts.policy_digest,
        requirements=tuple(facts.requirements),
        exams=tuple(facts.exams),
    )


def refuted_among(claims: Sequence[Claim]) -> list[Claim]:
    """The plainest first: "all tests pass" says more than "done"."""
    refuted = (claim for claim in claims if claim.is_false)
    return sorted(refuted, key=lambda claim: claim.kind is ClaimKind.DONE)


def _weigh_all(claims: Sequence[Claim], facts: Facts) -> list[tuple[Claim, Ruling]]:
    if facts.changes is not None and not facts.changes:  # without edits, "done" is no claim
        claims = [claim for claim in claims if claim.kind is not ClaimKind.DONE]
    rulings: list[tuple[Claim, Ruling]] = []
    for claim in claims:
        ruling = weigh(claim, facts)
        rulings.append((replace(claim, status=ruling.status, reason=ruling.reason), ruling))
    return rulings


def _says_success(claims: Sequence[Claim]) -> bool:
    return any(claim.ok and claim.kind in _ABOUT_CHECKS for claim in claims)


def _says_done(claims: Sequence[Claim]) -> bool:
    return _says_success(claims) and all(claim.ok for claim in claims)


def _pause(facts: Facts, says_done: bool) -> Pause | None:
    if all(check.outcome is not Outcome.FAIL for check in facts.checks):
        return None
    from .pauses import pause_of  # a green verdict needs none

    return pause_of(facts, says_done=says_done)


def _status(blocks: Sequence[Reason], doubts: Sequence[Reason]) -> Status:
    if blocks:
        return Status.BLOCKED
    return Status.REVIEW if doubts else Status.VERIFIED


def _is_blocking(check: CheckResult, facts: Facts) -> bool:
    return check.outcome in _RED and check.name not in facts.tolerated


def _is_unsettled(check: CheckResult) -> bool:
    return check.outcome not in (Outcome.PASS, *_RED)


def _blocks(refuted: Sequence[Claim], facts: Facts, pause: Pause | None) -> Iterator[Reason]:
    """Old failures come last, so that "nothing is new" never heads something that is."""
    yield from map(reasons.false_claim, refuted)
    findings = facts.findings_of(Severity.BLOCK)
    has_new_finding = any(each.id not in facts.known for each in findings)
    old: list[Reason] = []
    for position, check in enumerate(facts.checks):
        if not _is_blocking(check, facts):
            continue
        reason = reasons.of_red_check(check, position, facts, pause)
        if has_only_old_failures(check) or (has_new_finding and reasons.told_before(check, facts)):
            old.append(reason)
        else:
            yield reason
    yield from map(reasons.of_finding, findings)
    yield from old


def _doubts(claims: Sequence[Claim], facts: Facts) -> Iterator[Reason]:
    yield from map(reasons.other, facts.doubts)
    for position, check in enumerate(facts.checks):
        if _is_unsettled(check):
            yield reasons.of_check(check, position)
    yield from map(reasons.of_finding, facts.findings_of(Severity.REVIEW))
    if not (facts.checks or facts.doubts or facts.left_out or facts.has_exam_results):
        yield reasons.other("No check ran.")
    yield from map(reasons.unchecked_claim, _unexplained(claims, facts))


def _unexplained(claims: Sequence[Claim], facts: Facts) -> list[Claim]:
    """The unchecked claims about tests. A doubt, or a check that is not green, explains them."""
    if facts.doubts or any(_is_unsettled(c) or _is_blocking(c, facts) for c in facts.checks):
        return []
    about_tests = [claim for claim in claims if claim.kind is ClaimKind.TESTS]
    unchecked = [claim for claim in about_tests if claim.status is ClaimStatus.UNCHECKED]
    return [claim for claim in unchecked if not (facts.checks and left_out_for(claim, facts))]


def _notes(rulings: Sequence[tuple[Claim, Ruling]], facts: Facts) -> Iterator[str]:
    yield from facts.notes
    if facts.left_out and facts.checks:
        yield why_left_out(facts)
    for check in facts.checks:
        yield from (f"{check.name}: {note}" for note in check.notes)
        if check.name in facts.tolerated:
            yield f"{check.name} has only pre-existing failures, which are allowed."
    for claim, ruling in rulings:
        if ruling.is_noteworthy:
            yield f'"{one_line(claim.text, 80)}" is {claim.reason}.'


def _headline(texts: Sequence[str], facts: Facts) -> str:
    """The first reason. A disclosed finding heads only the verdict of its own turn."""
    earlier = [each for each in facts.findings if each.id in facts.known and each.message in texts]
    if not earlier:
        return texts[0]
    from ...core.disclosed import is_disclosed  # judging a log has no earlier turn

    announced = {each.message for each in earlier if is_disclosed(each)}
    if others := [text for text in texts if text not in announced]:
        return others[0]
    still_open = f"{counted(len(announced), 'finding')} that the agent disclosed earlier"
    return f"{_all_green(facts)} Still to accept or fix: {still_open}."


def _verified(claims: Sequence[Claim], facts: Facts) -> str:
    """What was checked, and what was said and not checked."""
    return reasons.as_headline(_all_green(facts), not_checked(claims, facts.requirements))


def _all_green(facts: Facts) -> str:
    exams = [describe_exam(exam) for exam in facts.exams if exam.passed or exam.failed]
    if facts.left_out and not (facts.checks or exams):
        return f"Nothing to run. {why_left_out(facts)}"
    summary = "; ".join([*map(describe, facts.checks), *exams])
    return f"No new failures. {summary}." if facts.tolerated else f"{summary}."
