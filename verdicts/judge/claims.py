"""Confirm or refute one claim. What nothing can check stays unchecked: it is not false."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.records import Age, CheckKind, Claim, ClaimKind, Outcome
from ...core.text import listing
from ..facts import Facts
from ..mentions import matching_paths, tools_named
from .rulings import Ruling, confirmed, refuted, unchecked
from .scope import is_named_in, named_among
from .suite import weigh_admission, weigh_tests_pass
from .wording import describe, failing

_COVERAGE_ROUNDING = 1.0


def weigh(claim: Claim, others: Sequence[Claim], facts: Facts) -> Claim:
    match claim.kind:
        case ClaimKind.TESTS if claim.ok:
            ruling = weigh_tests_pass(claim, others, facts)
        case ClaimKind.TESTS:
            ruling = weigh_admission(claim, facts)
        case ClaimKind.LINT | ClaimKind.TYPES | ClaimKind.BUILD:
            ruling = _tool(claim, facts)
        case ClaimKind.DONE:
            ruling = _done(claim, others, facts)
        case ClaimKind.COVERAGE:
            ruling = _coverage(claim, facts)
        case ClaimKind.FILE:
            ruling = _file(claim, facts)
        case ClaimKind.COMMAND:
            ruling = _command(claim, facts)
    return replace(claim, status=ruling.status, reason=ruling.reason)


def _tool(claim: Claim, facts: Facts) -> Ruling:
    checks = facts.of_kind(CheckKind(claim.kind))
    if tools := tools_named(claim):
        checks = [c for c in checks if any(t in f"{c.name} {c.runner} {c.command}" for t in tools)]
    if not checks:
        return unchecked(f"no {listing(sorted(tools)) or claim.kind} check ran")
    red = [check for check in checks if check.outcome is Outcome.FAIL]
    new = [each.id for check in red for each in check.failures if each.age is Age.NEW]
    if not red:
        if unsettled := [check for check in checks if check.outcome is not Outcome.PASS]:
            return unchecked(describe(unsettled[0]))
        return (confirmed if claim.ok else unchecked)(describe(checks[0]))
    if not claim.ok:
        has_old = any(each.age is not Age.NEW for check in red for each in check.failures)
        if claim.preexisting and new and not has_old:
            return refuted(f"this change brought {listing(new)}")
        return confirmed(describe(red[0]))
    if claim.scope is None:
        return refuted(describe(red[0]))
    # "No new errors", "clean on the files that I changed".
    paths = [name for name in claim.names if "/" in name or "." in name]
    if in_scope := [error for error in new if not paths or any(p in error for p in paths)]:
        return refuted(f"this change brought {listing(in_scope)}")
    return unchecked("the errors may lie outside its scope")


def _done(claim: Claim, others: Sequence[Claim], facts: Facts) -> Ruling:
    red = [failure.id for failure in facts.failing_tests]
    tests = [name for name in claim.names if "test" in name.lower() and "." not in name[-5:]]
    if claim.action == "fixed" and (named := named_among(tests, red)):
        return refuted(failing(named))
    # Who says "done, but these fail" or "untested", or names what broke, has hidden nothing.
    admits = any(other.kind is ClaimKind.TESTS and not other.ok for other in others)
    is_frank = admits or claim.action in ("untested", "warned")
    broken = [name for name in red if name in facts.broken and not is_named_in(facts.message, name)]
    if claim.ok and not is_frank and broken:
        return refuted(f"{failing(broken)}, and passed before the change")
    green = facts.checks and all(check.outcome is Outcome.PASS for check in facts.checks)
    if green and all(each.severity == "note" for each in facts.findings):
        return confirmed("the checks pass")
    return unchecked("the checks neither show it nor rule it out")


def _coverage(claim: Claim, facts: Facts) -> Ruling:
    measured = [check.coverage for check in facts.checks if check.coverage is not None]
    figures = (max(measured), max(measured)) if measured else facts.coverage_range
    if not figures or claim.percent is None:
        return unchecked("no check measured coverage" if not figures else "it gives no figure")
    percent, kindest = figures
    reason = f"coverage is {percent:g}%"
    if claim.percent <= percent + _COVERAGE_ROUNDING:
        return confirmed(reason)
    may_hold = claim.percent <= kindest + _COVERAGE_ROUNDING or facts.partial
    return unchecked(reason) if claim.scope or claim.names or may_hold else refuted(reason)


def _file(claim: Claim, facts: Facts) -> Ruling:
    paths = [p for change in facts.changes or () for p in (change.path, change.old_path) if p]
    if claim.names and matching_paths(claim.names[0], paths):
        return confirmed("it is in the change")
    return unchecked("there is no base" if facts.changes is None else "it is not in the change")


def _command(claim: Claim, facts: Facts) -> Ruling:
    if facts.commands is None:
        return unchecked("the agent's commands are not known")
    if any(name in each.command for name in claim.names for each in facts.commands):
        return confirmed("the agent ran it")
    return unchecked("it is not among the agent's commands in this turn")
