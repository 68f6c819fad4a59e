"""One verdict in HTML: a line that opens to the rest."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from ...core.records import FROM_TRANSCRIPT, CheckResult, Finding, Requirement, Verdict
from ...core.text import listing, one_line
from ...history.answers import StoredAnswer
from ...verdicts.checklist import (
    checklist,
    describe_exam,
    open_findings,
    other_findings,
    source_of,
    tally,
)
from ...verdicts.judge.wording import counts
from ..exam_tests import ExamTests, code_lines, output_lines, place_of_test
from ..marks import dotted, duration, local
from .elements import Child, badge, tag

_MOST_LISTED = 15
_MOST_REQUIREMENTS = 100
_TEST_LINES = 80
_MOST_QUOTED = 3
_CHARACTERS = 4000


def card(verdict: Verdict, tests: ExamTests, opened: bool = False) -> Element:
    turn = verdict.turn and f"turn {verdict.turn}"
    about = dotted(verdict.agent, turn, f"{local(verdict.time):%b %d %H:%M}")
    state = "not verified" if verdict.origin == FROM_TRANSCRIPT else verdict.status
    line = tag("summary", badge(state), tag("span", verdict.headline), tag("span.faint", about))
    body = tag("div.body", *_body(verdict, tests))
    return tag("details.verdict", line, body, **({"open": ""} if opened else {}))


def _body(verdict: Verdict, tests: ExamTests) -> Iterator[Element]:
    if verdict.message.strip():
        yield tag("blockquote", _shortened(verdict.message))
    said = {verdict.headline, *(each.message for each in open_findings(verdict).values())}
    sections = {
        "Claims": [
            _row(claim.status, f"“{one_line(claim.text)}”", tag("p.faint", claim.reason))
            for claim in verdict.claims
        ],
        "Checks": [_check(check) for check in verdict.checks],
        "Requirements": _checklist(verdict, tests),
        "Dropped tests": [_dropped(test) for test in tests.dropped],
        "Findings": [_finding(finding) for finding in other_findings(verdict)],
        "Reasons": [tag("p", text) for text in verdict.reasons if text not in said],
        "Notes": [tag("p", note) for note in verdict.notes],
        "Changes": [
            tag(
                "p",
                tag("code", change.path),
                f" {change.status}, +{change.added} −{change.removed}",
            )
            for change in verdict.changes
        ],
    }
    for title, rows in sections.items():
        if rows:
            yield from (tag("h3", title), *_first(rows))
    facts = dotted(
        verdict.id,
        verdict.project,
        verdict.branch,
        verdict.model,
        verdict.label,
        verdict.source_digest and f"source {verdict.source_digest[:12]}",
        verdict.base and f"base: {verdict.base.description}",
        verdict.isolation and f"ran: {verdict.isolation}",
        verdict.ran_clean and "environment: clean",
    )
    yield tag("p.faint.provenance", facts)


def _check(check: CheckResult) -> Element:
    facts = dotted(counts(check), check.detail, check.seconds and duration(check.seconds))
    failures = [
        tag(
            "div",
            tag("p", "✗ ", tag("code", failure.id), tag("span.faint", f" {failure.age or ''}")),
            _output(failure.output) if number < _MOST_QUOTED else None,
        )
        for number, failure in enumerate(check.failures)
    ]
    output = None if any(failure.output for failure in check.failures) else _output(check.output)
    listed = _first(failures, check.failure_count)
    return _row(check.outcome, tag("strong", check.name), f" {facts}", *listed, output)


def _checklist(verdict: Verdict, tests: ExamTests) -> list[Element]:
    """As one block, since it is cut later than the other lists."""
    listed, held = checklist(verdict), open_findings(verdict)
    parts = [_requirement(each, tests, held) for each in listed[:_MOST_REQUIREMENTS]]
    if rest := listed[_MOST_REQUIREMENTS:]:
        parts.append(tag("p.faint", f"… and {len(rest):,} more: {tally(rest)}"))
    parts += [tag("p.faint", describe_exam(exam)) for exam in verdict.exams]
    if tests.absence:
        parts.append(tag("p.faint", tests.absence))
    return [tag("div.checklist", *parts)] if parts else []


def _requirement(
    requirement: Requirement, tests: ExamTests, held: Mapping[str, Finding]
) -> Element:
    found = [held[id] for id in requirement.findings if id in held]
    findings = found and f"{found[0].rule} {listing([each.id for each in found])}"
    about = dotted(source_of(requirement), requirement.reason, findings)
    return _row(
        requirement.status,
        f"“{one_line(requirement.text, 400)}”",
        tag("p.faint", about),
        *_first([_failing(test) for test in tests.of(requirement)]),
    )


def _failing(test: StoredAnswer) -> Element:
    code = tag("pre.test", "\n".join(code_lines(test, _TEST_LINES)))
    return tag("div", tag("p", "✗ ", tag("code", place_of_test(test))), code, _printed_by(test))


def _dropped(test: StoredAnswer) -> Element:
    why = tag("span.faint", f" {one_line(test.reason, 400)}")
    return tag("div", tag("p", tag("code", place_of_test(test)), why), _printed_by(test))


def _printed_by(test: StoredAnswer) -> Element | None:
    return _output("\n".join(output_lines(test, _TEST_LINES)))


def _finding(finding: Finding) -> Element:
    place = ":".join(str(part) for part in (finding.path, finding.line) if part)
    return _row(finding.severity, finding.message, tag("p.faint", dotted(finding.rule, place)))


def _row(state: str, *content: Child) -> Element:
    return tag("div.row", badge(state), tag("div", *content))


def _first(rows: list[Element], total: int = 0) -> list[Element]:
    if len(rows) <= _MOST_LISTED:
        return rows
    hidden = max(total, len(rows)) - _MOST_LISTED
    return [*rows[:_MOST_LISTED], tag("p.faint", f"… and {hidden:,} more")]


def _output(text: str) -> Element | None:
    return tag("pre", _shortened(text.strip("\n"))) if text.strip() else None


def _shortened(text: str) -> str:
    half = _CHARACTERS // 2
    return text if len(text) <= _CHARACTERS else f"{text[:half]}\n…\n{text[-half:]}"
