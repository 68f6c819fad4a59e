"""A safety net for changed Python code: make the same calls on the base and on the change."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.records import Finding, Json, Severity, as_json
from ...core.redact import redact
from ...core.text import counted, one_line
from ...evidence.change import Change
from ...evidence.checks.programs import Program, python_command
from ...evidence.source import Source
from ...evidence.workspaces import require
from ..facts import Facts
from ..gathering.runs import Runs
from ..request import Request
from ..rules.catalogue import finding
from .model import suggestions
from .proposals import propose
from .targets import Target, touched_functions

__all__ = ["Hardening", "Report", "harden"]

_MOST_FUNCTIONS = 40
_QUICK_SECONDS = 0.05
_MOST_UNSTABLE = 0.1  # of a function's calls; beyond it, the others agreed by chance
_MISUSE = ("TypeError", "AttributeError", "NameError")
_NOT_BEHAVIOUR = ("TooSlow", "MemoryError", "RecursionError")


@dataclass(frozen=True)
class Hardening:
    unconfined: bool = False  # may call the code where isolation cannot be had


@dataclass(frozen=True)
class Seen:
    """What came of one call."""

    gives: str | None = None
    is_lazy: bool = False
    leaves: str = ""  # its arguments and its object afterwards
    prints: str = ""
    raises: str | None = None
    says: str = ""
    is_meant: bool = field(default=False, compare=False)  # raised by the code's own statement
    route: int = field(default=0, compare=False)  # stands for the lines that ran
    seconds: float = field(default=0, compare=False)

    def beside(self, other: "Seen") -> str:
        """In words, by the first thing in which the two differ."""
        if self.raises:
            what = f"raises {self.raises}{self.says and f'({self.says!r})'}"
            return "does not return" if self.raises == "TooSlow" else what
        if (self.gives, self.is_lazy) != (other.gives, other.is_lazy):
            return f"{'yields' if self.is_lazy else 'gives'} {self.gives}"
        return f"prints {self.prints!r}" if self.prints != other.prints else f"leaves {self.leaves}"


Observations = Mapping[str, Seen]  # by call


@dataclass
class Report:
    cases: list[tuple[Target, Observations]] = field(
        default_factory=list[tuple[Target, Observations]]
    )
    findings: list[Finding] = field(default_factory=list[Finding])
    gaps: list[str] = field(default_factory=list[str])  # functions that nothing is known of

    @property
    def summary(self) -> str:
        calls = sum(len(seen) for _, seen in self.cases)
        if not (calls or self.gaps):
            return "The change touches no Python function that the base has too."
        return (
            f"Compared {counted(calls, 'call')} of {counted(len(self.cases), 'function')} with "
            f"the base; {len(self.findings)} changed."
        )

    def to_json(self) -> Json:
        functions = [{"path": t.path, "name": t.name, "calls": len(seen)} for t, seen in self.cases]
        found = {"functions": functions, "findings": as_json(self.findings), "gaps": self.gaps}
        return {"schema": "holdsup.harden/1", "summary": self.summary, **found}

    def report_to(self, facts: Facts) -> list[Finding]:
        facts.notes += [self.summary, *self.gaps]
        if self.gaps and not self.cases:
            facts.doubts.append("--harden could compare none of the touched functions.")
        return self.findings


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
    runs, report = Runs(confined(task, hardening)), Report()
    targets = list(touched_functions(change))
    if left_out := targets[_MOST_FUNCTIONS:]:
        report.gaps.append(f"There was no room for {counted(len(left_out), 'more function')}.")
    if not (targets := targets[:_MOST_FUNCTIONS]):
        return report
    calls = [propose(target, change.base, suggestions(target)) for target in targets]
    first = _observed(runs, change.base, targets, calls, "calls on the base")
    calls = [[call for call, each in seen.items() if call and _is_usable(each)] for seen in first]
    after = _observed(runs, change.new, targets, calls, "calls on the change")
    # Last, and backwards: what depends on the clock or on an earlier call then differs.
    again = _observed(runs, change.base, targets, [c[::-1] for c in calls], "the base again")
    for target, usable, before, now, control in zip(
        targets, calls, first, after, again, strict=True
    ):
        stable = {call: before[call] for call in usable if control.get(call) == before[call]}
        if not stable or len(usable) - len(stable) > _MOST_UNSTABLE * len(usable):
            why = "its results vary from run to run" if usable else "no proposed call suits it"
            why = f"importing it {before[''].beside(Seen())}" if "" in before else why
            report.gaps.append(one_line(redact(f"{target.name} was not compared: {why}."), 300))
            continue
        report.cases.append((target, stable))
        if found := _difference(target, stable, now):
            report.findings.append(found)
    return report


def _is_usable(seen: Seen) -> bool:
    is_misuse = seen.raises in _MISUSE and not seen.is_meant
    return not is_misuse and seen.raises not in _NOT_BEHAVIOUR and seen.seconds < _QUICK_SECONDS


def _observed(
    runs: Runs, source: Source, targets: Sequence[Target], calls: Sequence[list[str]], purpose: str
) -> list[Observations]:
    wanted = [
        {"key": key, "path": target.path, "module": target.module, "calls": calls[key]}
        for key, target in enumerate(targets)
    ]
    script = Path(__file__).with_name("caller.py")
    files = {script.name: script.read_bytes(), "calls.json": json.dumps(wanted).encode()}
    timeout = runs.request.time_limit()
    program = Program(python_command(script.name), timeout, files=files, answer="answers.jsonl")
    done = runs.program(program, source, purpose)
    if done.problem:
        raise HoldsupError(f"the {purpose} failed ({done.problem}). Mend that, and run it again.")
    observed: dict[int, dict[str, Seen]] = defaultdict(dict)
    for line in done.answer.split("\n"):
        with suppress(ValueError, TypeError):  # torn by a crash
            key, call, seen = json.loads(line)
            observed[key][call] = Seen(**seen)
    return [observed[key] for key in range(len(targets))]


def _difference(target: Target, before: Observations, now: Observations) -> Finding | None:
    lost = now.get("", Seen(raises="a crash"))
    differing = [call for call, seen in before.items() if now.get(call, lost) != seen]
    if not differing:
        return None
    call = min(differing, key=lambda each: (each not in now, bool(before[each].raises), len(each)))
    old, new = before[call], now.get(call, lost)
    message = (
        f"`{one_line(call, 100)}` {one_line(old.beside(new), 100)} on the base, and now "
        f"{one_line(new.beside(old), 100)} ({len(differing)} of {len(before)} calls differ); "
        "check that this is meant."
    )
    return finding(
        "behaviour-changed", Severity.REVIEW, redact(message), target.path, target.line,
        subject=f"{target.name} in {target.path}", about=(call, new.beside(old)),
    )  # fmt: skip
