"""A verdict as JUnit XML: `blocked` things are failures, and `review` things are errors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...core.records import (
    CheckResult,
    Claim,
    ClaimStatus,
    Outcome,
    Requirement,
    Severity,
    Standing,
    Status,
    Verdict,
)
from ...core.text import one_line
from ...verdicts.checklist import checklist, source_of
from ...verdicts.judge.wording import describe
from .problems import clean, left_unnamed, severity_of

_MARKS = {
    Severity.BLOCK: "failure",
    Severity.REVIEW: "error",
    Severity.NOTE: "skipped",
    Status.BLOCKED: "failure",
    ClaimStatus.REFUTED: "failure",
    ClaimStatus.UNCHECKED: "skipped",
}
_NOT_XML = re.compile("[\ufffe\uffff]")


@dataclass(frozen=True)
class _Case:
    name: str
    mark: str | None = None  # None where it passed
    message: str = ""
    detail: str = ""
    seconds: float = 0.0


def render_junit(verdict: Verdict) -> str:
    # Status.REVIEW and Severity.REVIEW are one key.
    overall = _Case("verdict", _MARKS.get(verdict.status), verdict.headline, verdict.receipt)
    suites = {
        "verdict": [overall],
        "claims": [
            _Case(f"{claim.kind}: {claim.text}", _mark_of(claim), claim.reason)
            for claim in verdict.claims
        ],
        "checks": [case for check in verdict.checks for case in _of_check(check, verdict)],
        "requirements": [_of_requirement(each, verdict) for each in checklist(verdict)],
        "findings": [
            _Case(f"{f.rule} {f.path or ''} {f.id}", _MARKS[f.severity], f.message)
            for f in verdict.findings
        ],
    }
    everything = [case for cases in suites.values() for case in cases]
    root = Element(
        "testsuites", _totals("holdsup", everything) | {"time": f"{verdict.seconds:.3f}"}
    )
    for name, cases in suites.items():
        if cases:
            _add_suite(root, f"holdsup.{name}", cases)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _mark_of(claim: Claim) -> str | None:
    if claim.status is ClaimStatus.REFUTED and not claim.is_false:
        return _MARKS[Severity.REVIEW]
    return _MARKS.get(claim.status)


def _of_check(check: CheckResult, verdict: Verdict) -> Iterator[_Case]:
    mark = None if check.outcome is Outcome.PASS else _MARKS[severity_of(check, verdict)]
    yield _Case(check.name, mark, describe(check), check.output, check.seconds or 0.0)
    for each in check.failures:
        age = f" ({each.age})" if each.age else ""
        yield _Case(f"{check.name}: {each.id}", mark, f"failed{age}", each.output)
    if rest := left_unnamed(check):
        yield _Case(f"{check.name}: other failures", mark, rest)


def _of_requirement(requirement: Requirement, verdict: Verdict) -> _Case:
    name = f"{source_of(requirement)}: {requirement.text}"
    if requirement.status is Standing.MET:
        return _Case(name)
    severities = [each.severity for each in verdict.findings if each.id in requirement.findings]
    gravest = min(severities, key=list(Severity).index, default=Severity.NOTE)
    why = f": {requirement.reason}" if requirement.reason else ""
    return _Case(name, _MARKS[gravest], f"{requirement.status}{why}")


def _add_suite(root: Element, name: str, cases: list[_Case]) -> None:
    skipped = str(sum(case.mark == "skipped" for case in cases))
    suite = SubElement(root, "testsuite", _totals(name, cases), skipped=skipped)
    for case in cases:
        title, time = one_line(_text(case.name)), f"{case.seconds:.3f}"
        element = SubElement(suite, "testcase", classname=name, name=title, time=time)
        if case.mark:
            mark = SubElement(element, case.mark, message=one_line(_text(case.message), 400))
            mark.text = _text(case.detail or case.message)  # GitLab shows only this


def _totals(name: str, cases: list[_Case]) -> dict[str, str]:
    marks = [case.mark for case in cases]
    counts = {
        "tests": len(cases),
        "failures": marks.count("failure"),
        "errors": marks.count("error"),
    }
    return {"name": name} | {key: str(count) for key, count in counts.items()}


def _text(text: str) -> str:
    return _NOT_XML.sub("", clean(text))
