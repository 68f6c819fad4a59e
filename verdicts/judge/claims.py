"""Confirm or refute one claim. What nothing can check stays unchecked: it is not false."""

from ...core.records import STATEMENTS, Claim, ClaimKind, ClaimStatus, Severity
from ..facts import Facts
from .admissions import weigh_admission
from .done import weigh_done
from .fairness import in_fairness
from .left_out import within_what_ran
from .rulings import Ruling, confirmed, refuted, unchecked
from .suite import weigh_tests_pass
from .tools import weigh_tool

_COVERAGE_ROUNDING = 1.0


def weigh(claim: Claim, facts: Facts) -> Ruling:
    if claim.kind in STATEMENTS:
        return _weigh_statement(claim, facts)
    ruling = within_what_ran(claim, _by_its_kind(claim, facts), facts)
    if ruling.status is ClaimStatus.REFUTED and facts.differences:
        from .blame import by_the_projects_failures

        ruling = by_the_projects_failures(ruling, facts)
    if ruling.status is ClaimStatus.REFUTED:
        return in_fairness(claim, ruling, facts)
    return ruling


def _by_its_kind(claim: Claim, facts: Facts) -> Ruling:
    if facts.answers and claim.kind is not ClaimKind.TESTS:
        from .answers import weigh_answered

        if ruling := weigh_answered(claim, facts):
            return ruling
    match claim.kind:
        case ClaimKind.TESTS if claim.ok:
            return weigh_tests_pass(claim, facts)
        case ClaimKind.TESTS:
            return weigh_admission(claim, facts)
        case ClaimKind.LINT | ClaimKind.TYPES | ClaimKind.BUILD:
            return weigh_tool(claim, facts)
        case ClaimKind.DONE:
            return weigh_done(claim, facts)
        case ClaimKind.COVERAGE:
            return _weigh_coverage(claim, facts)
        case _:
            return _weigh_command(claim, facts)


def _weigh_coverage(claim: Claim, facts: Facts) -> Ruling:
    figures = _coverage_range(facts)
    if figures is None:
        return unchecked("no check measured coverage")
    if claim.percent is None:
        return unchecked("it gives no figure")
    percent, kindest = figures
    reason = f"coverage is {percent:g}%"
    if claim.percent <= percent + _COVERAGE_ROUNDING:
        return confirmed(reason)
    is_about_a_part = claim.scope or claim.names
    if is_about_a_part or facts.partial or claim.percent <= kindest + _COVERAGE_ROUNDING:
        return unchecked(reason)
    return refuted(reason)


def _coverage_range(facts: Facts) -> tuple[float, float] | None:
    """A total that a check printed has only one reading."""
    if printed := [check.coverage for check in facts.checks if check.coverage is not None]:
        return max(printed), max(printed)
    return facts.coverage_range


def _weigh_statement(claim: Claim, facts: Facts) -> Ruling:
    """It stays refuted only while its finding holds the verdict back."""
    weighed = facts.statements.get(claim)
    if weighed is None:
        return unchecked(
            "there is no earlier version to compare with"
            if facts.changes is None
            else "nothing shows it"
        )
    ruling, found = weighed.ruling, weighed.finding
    held = {each.id for each in facts.findings if each.severity is not Severity.NOTE}
    if ruling.status is ClaimStatus.REFUTED and not (found and found.id in held):
        return unchecked(ruling.reason)
    return ruling


def _weigh_command(claim: Claim, facts: Facts) -> Ruling:
    if facts.agent_runs is None:
        return unchecked("the agent's commands are not known")
    commands = facts.agent_runs.commands
    if any(name in each.command for name in claim.names for each in commands):
        return confirmed("the agent ran it")
    return unchecked("it is not among the agent's commands in this turn")
