"""A verdict in full: what was said beside what happened."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from textwrap import dedent

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from ..core.records import (
    FROM_TRANSCRIPT,
    Age,
    CheckKind,
    CheckResult,
    Claim,
    Failure,
    FileChange,
    Finding,
    Outcome,
    Reason,
    ReasonKind,
    Severity,
    Verdict,
)
from ..core.text import one_line
from ..core.tools import is_a_prover
from ..evidence.runners.failures import assertion_lines, places_in
from ..verdicts.checklist import other_findings
from ..verdicts.judge.reasons import is_given_for_a_claim, reasons_of
from ..verdicts.judge.wording import counts, is_told_by_counts
from .blocks import more, quoted, rows
from .exam_tests import NO_TESTS, ExamTests
from .failures import failures_of, full_id, place_of
from .marks import ACCENT, BAD, FAINT, GOOD, UNSURE, Mark, dotted, duration, local, mark, plain
from .message import render_message
from .requirements import render_dropped, render_requirements

_FAILURES = 20
_FAILURES_WITH_OUTPUT = 5
_OUTPUT_LINES = 12
_FILES = 30
_ASSERTION_LINES = 5
_PROMPT_CHARACTERS = 600
_AGES = {
    Age.NEW: ("new", BAD),
    Age.PREEXISTING: ("pre-existing", FAINT),
    Age.FLAKY: ("flaky", UNSURE),
}


def render_verdict(
    verdict: Verdict,
    diff: RenderableType | None = None,
    prompt: str | None = None,
    state: str | None = None,
    *,
    tests: ExamTests = NO_TESTS,
    most_tests: int | None = None,
) -> RenderableType:
    """For `Console.print` or a Textual `Static`, at any width and on any background.

    `state` is shown in place of its status, where later consent has changed that.
    """
    notes = [finding for finding in verdict.findings if finding.severity is Severity.NOTE]
    held = [finding for finding in other_findings(verdict) if finding not in notes]
    told = _told_in_full(verdict)
    return Group(
        *_heading(verdict, state or verdict.status),
        *render_first_failure(verdict),
        *_bullets(_other_reasons(verdict)),
        *section("Findings", render_findings(held)),
        *section("Requirements", render_requirements(verdict, tests, most_tests)),
        *render_exchange(prompt, verdict.message, verdict.claims),
        *section("Claims", [rows([_claim(c) for c in verdict.claims])] if verdict.claims else []),
        *section("Checks", [part for check in verdict.checks for part in _check(check, told)]),
        *section("Dropped tests", render_dropped(tests, most_tests)),
        *section("Notes", [*render_findings(notes), *_bullets(verdict.notes)]),
        *section("Blast radius", _radius(verdict)),
        *section("Changes", render_changes(verdict.changes)),
        *section("Diff", [diff] if diff else []),
        Text(),
        plain(_provenance(verdict), FAINT),
    )


def render_first_failure(verdict: Verdict) -> list[RenderableType]:
    """The assertion that failed, in the few lines that a small pane shows without scrolling."""
    failures = failures_of(verdict)
    if not failures:
        red = (check.output for check in verdict.checks if check.outcome is not Outcome.PASS)
        return quoted(_lines_of(next(red, ""))[-_ASSERTION_LINES:])
    check, failure = failures[0]
    lines = assertion_lines(failure.output, _ASSERTION_LINES)
    if not lines and check.kind is CheckKind.TESTS:
        return []
    title = _failure_title(check, failure)
    # Only the first failures of a check are stored.
    count = sum(each.failure_count for each in verdict.checks)
    if count > 1:
        title.append(f"  and {count - 1:,} more", FAINT)
    places = [f"at {PurePath(path).name}:{line}" for path, line in places_in(failure.output)[:1]]
    return [title, *quoted(dedent("\n".join(lines)).splitlines()), *quoted(places, FAINT)]


def _told_in_full(verdict: Verdict) -> list[Failure]:
    """The first failure, where little of its output is left once its assertion is quoted."""
    return [
        failure
        for _, failure in failures_of(verdict)[:1]
        if len(_lines_of(failure.output))
        <= len(assertion_lines(failure.output, _ASSERTION_LINES)) + 2
    ]


def render_exchange(
    prompt: str | None, message: str, claims: Sequence[Claim] = ()
) -> list[RenderableType]:
    return [
        *section("Prompt", [plain(one_line(prompt, _PROMPT_CHARACTERS))] if prompt else []),
        *section("Message", [render_message(message, claims)] if message.strip() else []),
    ]


def render_findings(findings: Sequence[Finding]) -> list[RenderableType]:
    return [rows([_finding(finding) for finding in findings])] if findings else []


def render_notes(notes: Sequence[str], title: str = "Notes") -> list[RenderableType]:
    return section(title, _bullets(notes))


def badge(status: Mark) -> Text:
    return plain(f" {status.sign} {status.word.upper()} ", f"bold reverse {status.colour}")


def section(title: str, parts: Sequence[RenderableType]) -> list[RenderableType]:
    """A titled, indented block, or nothing where it would be empty."""
    if not parts:
        return []
    heading = Text.assemble((title, f"bold {ACCENT}"))
    return [Text(), heading, Padding(Group(*parts), (0, 0, 0, 2), expand=False)]


def render_changes(changes: Sequence[FileChange]) -> list[RenderableType]:
    pairs: list[tuple[Text, Text]] = []
    for change in changes[:_FILES]:
        name = plain(f"{change.old_path} → {change.path}" if change.old_path else change.path)
        name.append(f"  +{change.added}", GOOD).append(f" −{change.removed}", BAD)
        pairs.append((plain(change.status, FAINT), name))
    return [rows(pairs), *more(len(changes) - _FILES, "file")] if pairs else []


def _heading(verdict: Verdict, state: str) -> Iterator[Text]:
    if verdict.origin == FROM_TRANSCRIPT:
        line = badge(Mark("~", "not verified", UNSURE))
        line.append(" from a transcript", UNSURE)
    else:
        line = badge(mark(state))
    if verdict.false_claim:
        line.append(" false claim", f"bold {BAD}")
    turn = verdict.turn and f"turn {verdict.turn}"
    when = f"{local(verdict.time):%b %d %H:%M}"
    about = dotted(verdict.agent, verdict.model, verdict.label, verdict.branch, turn, when)
    yield line + plain(f"  {about}", FAINT)
    # Where failures follow, they need the room, and the sections below say the rest.
    headline = one_line(verdict.headline) if failures_of(verdict) else verdict.headline
    yield plain(headline, "bold")


def _other_reasons(verdict: Verdict) -> list[str]:
    """Those that the headline, a claim, a check or a finding does not give already."""
    return [
        reason.text
        for reason in reasons_of(verdict)
        if reason.text != verdict.headline and not _is_given(reason, verdict)
    ]


def _is_given(reason: Reason, verdict: Verdict) -> bool:
    if reason.check is None:
        return reason.kind is not ReasonKind.OTHER
    check = verdict.checks[reason.check]
    if check.failures and is_told_by_counts(check):
        return True
    return is_given_for_a_claim(check, verdict)


def _claim(claim: Claim) -> tuple[Text, Text]:
    said = plain(f"“{' '.join(claim.text.split())}”")
    return mark(claim.status).text(), said + plain(f"\n{claim.reason}".rstrip(), FAINT)


def _check(check: CheckResult, told: Sequence[Failure]) -> Iterator[RenderableType]:
    numbers = {"failed": check.failed, "passed": check.passed, "skipped": check.skipped}
    tally = ", ".join(f"{number:,} {word}" for word, number in numbers.items() if number)
    line = mark(check.outcome).text() + plain(f"  {check.name}", "bold")
    facts = dotted(
        counts(check) if is_a_prover(check.runner) else tally,
        check.detail,
        check.seconds is not None and duration(check.seconds),
    )
    yield line + plain(f"  {facts}".rstrip())
    ordered = sorted(check.failures, key=lambda failure: failure.age is Age.PREEXISTING)
    details: list[RenderableType] = (
        [plain(f"$ {check.command}", FAINT)] if check.command not in (None, check.name) else []
    )
    for number, failure in enumerate(ordered[:_FAILURES]):
        details.append(_failure_title(check, failure))
        if number < _FAILURES_WITH_OUTPUT and all(failure is not each for each in told):
            details += _output(failure.output)
    if len(ordered) > _FAILURES:
        details += more(check.failure_count - _FAILURES, "failure")
    if not any(failure.output for failure in ordered):
        details += _output(check.output)
    details += [plain(note, FAINT) for note in check.notes]
    if details:
        yield Padding(Group(*details), (0, 0, 0, 2), expand=False)


def _failure_title(check: CheckResult, failure: Failure) -> Text:
    line = Text.assemble(("✗ ", BAD), plain(full_id(check, failure)))
    if failure.age:
        word, colour = _AGES[failure.age]
        line.append(f"  {word}", f"italic {colour}")
    return line


def _output(output: str) -> list[RenderableType]:
    """The last lines, which is where runners put the cause."""
    lines = _lines_of(output)
    return quoted(["…", *lines[-_OUTPUT_LINES:]] if len(lines) > _OUTPUT_LINES else lines, FAINT)


def _lines_of(output: str) -> list[str]:
    return [line for line in output.rstrip().split("\n") if line.strip()]


def _finding(finding: Finding) -> tuple[Text, Text]:
    accept = finding.id and finding.severity != "note" and f"holdsup accept {finding.id}"
    about = plain(f"\n{dotted(finding.rule, place_of(finding), accept)}", FAINT)
    return mark(finding.severity).text(), plain(finding.message) + about


def _radius(verdict: Verdict) -> list[RenderableType]:
    if not verdict.blast_radius:
        return []
    score = plain(verdict.blast_radius, UNSURE if verdict.blast_radius == "high" else "")
    return [rows([(score, plain("; ".join(verdict.blast_reasons), FAINT))])]


def _bullets(lines: Sequence[str]) -> list[RenderableType]:
    return [rows([(plain("·", FAINT), plain(line)) for line in lines], gap=1)] if lines else []


def _provenance(verdict: Verdict) -> str:
    return dotted(
        verdict.id,
        verdict.source_digest and f"source {verdict.source_digest[:10]}",
        verdict.base and f"base: {verdict.base.description}",
        verdict.isolation and f"ran: {verdict.isolation}",
        verdict.ran_clean and "environment: clean",
        verdict.claimed_without_run and "the agent made its claim without running the check",
    )
