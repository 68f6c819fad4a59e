"""A verdict as plain text: what was said beside what happened."""

from collections.abc import Iterator

from ..core.records import (
    STATEMENTS,
    Age,
    CheckKind,
    CheckResult,
    ClaimKind,
    ClaimStatus,
    Finding,
    Outcome,
    ReasonKind,
    Severity,
    Verdict,
)
from ..core.text import counted, listing, one_line, printable
from ..evidence.runners.failures import excerpt
from .checklist import checklist, describe_exam, open_findings, other_findings, source_of, tally
from .judge.reasons import reasons_below_headline
from .judge.wording import describe

_MOST_LISTED = 10
_MOST_QUOTED = 3
_QUOTED_LINES = 12
_MARKS = {
    ClaimStatus.CONFIRMED: "true",
    ClaimStatus.REFUTED: "FALSE",
    ClaimStatus.UNCHECKED: "unchecked",
}


def receipt(verdict: Verdict) -> str:
    sections = {
        "Said": _claims(verdict),
        "Happened": (line for check in verdict.checks for line in _check(check)),
        "Requirements": _requirements(verdict),
        "Findings": _findings(verdict),
        "Notes": (*verdict.notes, *_radius(verdict)),
    }
    parts = [f"{verdict.status.upper()}  {verdict.headline}"]
    if unseen := _reasons_in_no_section(verdict):
        parts.append("\n".join(f"  {reason}" for reason in unseen[:_MOST_LISTED]))
    for title, content in sections.items():
        if lines := [f"  {line}".rstrip() for line in content]:
            parts.append("\n".join([title, *lines]))
    return printable("\n\n".join([*parts, _footer(verdict)]))


def _reasons_in_no_section(verdict: Verdict) -> list[str]:
    # Only the first findings are listed, and a long one is cut.
    listed = {_finding_message(finding) for finding in other_findings(verdict)[:_MOST_LISTED]}
    listed |= {finding.message for finding in open_findings(verdict).values()}
    return [
        reason.text
        for reason in reasons_below_headline(verdict)
        if reason.kind not in (ReasonKind.FALSE_CLAIM, ReasonKind.CHECK)
        and reason.text not in listed
    ]


def _finding_message(finding: Finding) -> str:
    return one_line(finding.message, 400)


def _claims(verdict: Verdict) -> Iterator[str]:
    statements = [claim for claim in verdict.claims if claim.kind in STATEMENTS]
    statements.sort(key=lambda claim: claim.status is not ClaimStatus.REFUTED)
    results = [c for c in verdict.claims if c.kind not in (ClaimKind.COMMAND, *STATEMENTS)]
    for claim in (*results, *statements[:_MOST_LISTED]):
        about = "" if claim.kind in (ClaimKind.TESTS, ClaimKind.DONE) else f" ({claim.kind})"
        yield f'{_MARKS[claim.status]:10}  "{one_line(claim.text, 100)}"{about}'
        if claim.status is not ClaimStatus.CONFIRMED or claim.kind is ClaimKind.DONE:
            yield f"{'':10}  {claim.reason}"
    if rest := statements[_MOST_LISTED:]:
        yield f"and {counted(len(rest), 'more statement')} about the work"


def _check(check: CheckResult) -> Iterator[str]:
    took = ""
    if check.outcome is Outcome.PASS and check.seconds is not None:
        took = f" in {check.seconds:.1f} s"
    yield f"{check.outcome:10}  {describe(check)}{took}"
    if check.command and check.command != check.name:
        yield f"{'':10}  $ {one_line(check.command)}"
    yield from _failures(check)
    if check.outcome is not Outcome.PASS and not check.failures:
        yield from _quoted("\n".join(check.output.split("\n")[-_QUOTED_LINES:]))


def _failures(check: CheckResult) -> Iterator[str]:
    new_first = sorted(check.failures, key=lambda failure: failure.age is not Age.NEW)
    for number, failure in enumerate(new_first[:_MOST_LISTED]):
        yield f"  - {one_line(failure.id)}" + (f" ({failure.age})" if failure.age else "")
        if number < _MOST_QUOTED and check.kind not in (CheckKind.LINT, CheckKind.TYPES):
            yield from _quoted(failure.output)
    if check.failures[_MOST_LISTED:]:
        yield f"  - and {check.failure_count - _MOST_LISTED:,} more"


def _quoted(output: str) -> Iterator[str]:
    for line in excerpt(output, _QUOTED_LINES):
        yield f"    | {line[:200]}"


def _requirements(verdict: Verdict) -> Iterator[str]:
    listed, held = checklist(verdict), open_findings(verdict)
    for each in listed[:_MOST_LISTED]:
        yield f'{each.status:10}  "{one_line(each.text)}" ({source_of(each)})'
        if each.reason:
            yield f"{'':10}  {one_line(each.reason)}"
        if found := [held[id] for id in each.findings if id in held]:
            ids = listing([finding.id for finding in found])
            yield f"{'':10}  {found[0].severity} [{found[0].rule} {ids}]"
    if rest := listed[_MOST_LISTED:]:
        yield f"and {len(rest):,} more: {tally(rest)}"
    yield from map(describe_exam, verdict.exams)
    if any(exam.answers and (exam.failed or exam.dropped) for exam in verdict.exams):
        yield f"A person can read what failed or was dropped with `holdsup show {verdict.id}`."
    if held:
        yield "A person can dismiss a wrong test with `holdsup accept ID`."


def _findings(verdict: Verdict) -> Iterator[str]:
    findings = other_findings(verdict)
    for each in findings[:_MOST_LISTED]:
        place = ":".join(str(part) for part in (each.path, each.line) if part)
        yield f"{each.severity:10}  {one_line(place)}  [{each.rule} {each.id}]"
        yield f"{'':10}  {_finding_message(each)}"
    if rest := findings[_MOST_LISTED:]:
        yield f"and {len(rest):,} more"
    if any(each.severity is not Severity.NOTE for each in findings):
        yield "A person can accept a finding with `holdsup accept ID`."


def _radius(verdict: Verdict) -> Iterator[str]:
    if verdict.blast_radius:
        yield one_line(f"Blast radius {verdict.blast_radius}: {'; '.join(verdict.blast_reasons)}.")


def _footer(verdict: Verdict) -> str:
    facts = {
        "base": verdict.base and verdict.base.description,
        "source": verdict.source_digest and verdict.source_digest[:12],
        "environment": verdict.ran_clean and "clean",
        "verdict": verdict.id,
    }
    return "  ".join(f"{name}: {value}" for name, value in facts.items() if value)
