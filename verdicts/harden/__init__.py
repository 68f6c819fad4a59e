"""A safety net for changed code: make the same calls on the base and on the change."""

from dataclasses import dataclass, replace

from ...core.errors import HoldsupError
from ...core.records import Finding, Severity
from ...core.redact import redact
from ...core.text import counted, one_line
from ...evidence.change import Change
from ...evidence.workspaces import require
from ..gathering.runs import Runs
from ..request import Request
from ..rules.catalogue import finding
from .model import suggestions
from .observations import IMPORT, Observation, Observations
from .python.calling import is_behaviour, observe
from .python.proposals import propose
from .python.targets import Target, touched_functions
from .report import Report

__all__ = ["Hardening", "Report", "harden"]

_MOST_FUNCTIONS = 40
_QUICK_SECONDS = 0.05
_MOST_UNSTABLE = 0.1  # of a function's calls; beyond it, the others agreed by chance


@dataclass(frozen=True)
class Hardening:
    unconfined: bool = False  # may call the code where isolation cannot be had


def confined(request: Request, hardening: Hardening) -> Request:
    """Made-up calls may do anything that the code can."""
    isolated = replace(request, options=replace(request.options, isolated=True))
    try:
        require(isolated.confinement)
    except HoldsupError as error:
        if hardening.unconfined and not request.confinement.isolated:
            return request
        raise HoldsupError(
            f"{error} Or add --unconfined, to call the code with made-up arguments and your rights."
        ) from None
    return isolated


def harden(change: Change, task: Request, hardening: Hardening) -> Report:
    runs = Runs(confined(task, hardening))
    report = Report()
    touched = list(touched_functions(change))
    targets = touched[:_MOST_FUNCTIONS]
    if left_out := len(touched) - len(targets):
        report.gaps.append(
            f"Left out {counted(left_out, 'more function')}: the limit is {_MOST_FUNCTIONS}."
        )
    if not targets:
        return report
    proposed = [propose(target, change.base, suggestions(target)) for target in targets]
    before = observe(runs, change.base, targets, proposed, "calls on the old code")
    usable = [_usable_calls(observations) for observations in before]
    after = observe(runs, change.new, targets, usable, "calls on the new code")
    # Last, and backwards: what depends on the clock or on an earlier call then differs.
    backwards = [calls[::-1] for calls in usable]
    again = observe(runs, change.base, targets, backwards, "second calls on the old code")
    for each in zip(targets, before, after, again, strict=True):
        _compare(report, *each)
    return report


def _usable_calls(observations: Observations) -> list[str]:
    return [
        call
        for call, seen in observations.items()
        if call != IMPORT and is_behaviour(seen) and seen.seconds < _QUICK_SECONDS
    ]


def _compare(
    report: Report, target: Target, before: Observations, after: Observations, again: Observations
) -> None:
    usable = _usable_calls(before)
    stable = {call: before[call] for call in usable if again.get(call) == before[call]}
    unstable = len(usable) - len(stable)
    if not stable or unstable > _MOST_UNSTABLE * len(usable):
        gap = f"{target.name} was not compared: {_why_not_compared(before)}."
        report.gaps.append(one_line(redact(gap), 300))
        return
    report.cases.append((target, stable))
    if found := _difference(target, stable, after):
        report.findings.append(found)


def _why_not_compared(before: Observations) -> str:
    if IMPORT in before:
        return f"importing it {before[IMPORT].beside(Observation())}"
    if _usable_calls(before):
        return "its results vary from run to run"
    return "holdsup found no arguments that it accepts"


def _difference(target: Target, before: Observations, after: Observations) -> Finding | None:
    unanswered = after.get(IMPORT, Observation(raises="a crash"))
    differing = [call for call, seen in before.items() if after.get(call, unanswered) != seen]
    if not differing:
        return None
    # The plainest example: one that was answered, and that gave a value.
    call = min(
        differing, key=lambda each: (each not in after, bool(before[each].raises), len(each))
    )
    old = before[call]
    new = after.get(call, unanswered)
    message = (
        f"`{one_line(call, 100)}` {one_line(old.beside(new), 100)} before the change, and now "
        f"{one_line(new.beside(old), 100)} ({len(differing)} of {len(before)} calls differ); "
        "check that this is meant."
    )
    return finding(
        "behaviour-changed",
        Severity.REVIEW,
        redact(message),
        target.path,
        target.line,
        subject=f"{target.name} in {target.path}",
        about=(call, new.beside(old)),
    )
