"""A verdict as a flat list of problems, each at a place in the source where one is known."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...core.records import CheckResult, Outcome, ReasonKind, Severity, Status, Verdict
from ...core.redact import redact
from ...core.text import counted, printable
from ...verdicts.judge.reasons import is_a_reason, reasons_of
from ...verdicts.judge.wording import describe

_PLACE = re.compile(r"([^:\n]+?)(?::(\d{1,9})\b|::| > |$)")
_SEVERITIES = {Status.BLOCKED: Severity.BLOCK, Status.REVIEW: Severity.REVIEW}
_MOST_DETAIL = 2000
# The other reasons are problems already, as a claim, a check or a finding.
_WITH_NO_PROBLEM = (ReasonKind.UNCHECKED_CLAIM, ReasonKind.OTHER)


@dataclass(frozen=True)
class Problem:
    rule: str
    severity: Severity
    text: str
    path: str | None = None
    line: int | None = None
    key: str = ""  # tells it from others of its rule, and stays the same from run to run


def clean(text: str) -> str:
    return redact(printable(text))


def problems_of(verdict: Verdict, root: Path) -> list[Problem]:
    """The gravest first. The gravest is always as grave as the verdict."""
    found = [
        *(
            Problem("false-claim", Severity.BLOCK, f'"{c.text}", but {c.reason}.', key=c.text)
            for c in verdict.claims
            if c.is_false
        ),
        *(Problem(f.rule, f.severity, f.message, f.path, f.line, f.id) for f in verdict.findings),
        *(problem for check in verdict.checks for problem in _of_check(check, verdict, root)),
    ]
    if severity := _SEVERITIES.get(verdict.status):
        unsaid = [reason.text for reason in reasons_of(verdict) if reason.kind in _WITH_NO_PROBLEM]
        if not any(each.severity is severity for each in found):
            unsaid = unsaid or [verdict.headline]
        found += (Problem(f"verdict-{verdict.status}", severity, r, key=r) for r in unsaid)
    return sorted(found, key=lambda each: list(Severity).index(each.severity))


def severity_of(check: CheckResult, verdict: Verdict) -> Severity:
    """Of a check that is not green. One that is no reason for the verdict was tolerated."""
    if not is_a_reason(check, verdict):
        return Severity.NOTE
    return Severity.BLOCK if check.outcome in (Outcome.FAIL, Outcome.TIMEOUT) else Severity.REVIEW


def _of_check(check: CheckResult, verdict: Verdict, root: Path) -> Iterator[Problem]:
    if check.outcome is Outcome.PASS:
        return
    severity, rule = severity_of(check, verdict), f"check-{check.outcome}"
    if not check.failures:
        text = f"{describe(check)}.\n{check.output[-_MOST_DETAIL:]}".strip()
        yield Problem(rule, severity, text, key=check.name)
    known = {change.path for change in verdict.changes}
    for failure in check.failures:
        age = f" ({failure.age})" if failure.age else ""
        text = f"{check.name}: {failure.id}{age}\n{failure.output[-_MOST_DETAIL:]}".strip()
        place = _place(failure.id, failure.output, root, known)
        yield Problem(rule, severity, text, *place, key=f"{check.name} {failure.id}")
    if rest := left_unnamed(check):
        yield Problem(rule, severity, rest, key=check.name)


def left_unnamed(check: CheckResult) -> str:
    """What a list of its failures must end with, where it does not hold them all."""
    more = check.failure_count - len(check.failures)
    if not (check.failures and more):
        return ""
    return f"{check.name}: {counted(more, 'more failure')}, of {check.failure_count:,} in all"


def _place(name: str, output: str, root: Path, changed: set[str]) -> tuple[str | None, int | None]:
    """Where a runner's id starts with a file of the project, that file, and its line if told."""
    found = _PLACE.match(name)
    path = os.path.normpath(found[1]) if found else ""
    is_inside = not path.startswith(("/", "../"))
    if not (found and is_inside and (path in changed or os.path.isfile(root / path))):  # noqa: PTH113
        return None, None
    lines = [found[2]] if found[2] else re.findall(rf"{re.escape(path)}:(\d{{1,9}})", output)
    return path, int(lines[0]) or None if lines else None
