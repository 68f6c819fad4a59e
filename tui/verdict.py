"""A verdict in full: what was said beside what happened."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..core.records import (
    Age,
    CheckResult,
    Claim,
    Failure,
    FileChange,
    Finding,
    Reason,
    ReasonKind,
    Verdict,
)
from ..core.text import counted
from ..verdicts.judge.reasons import is_given_for_a_claim, reasons_of
from ..verdicts.judge.wording import is_told_by_counts
from .marks import ACCENT, BAD, FAINT, GOOD, UNSURE, Mark, dotted, duration, local, mark, plain

_FAILURES = 20
_FAILURES_WITH_OUTPUT = 5
_OUTPUT_LINES = 12
_FILES = 30
_MESSAGE_CHARACTERS = 20_000
_AGES = {
    Age.NEW: ("new", BAD),
    Age.PREEXISTING: ("pre-existing", FAINT),
    Age.FLAKY: ("flaky", UNSURE),
}


def render_verdict(verdict: Verdict, diff: RenderableType | None = None) -> RenderableType:
    """For `Console.print` or a Textual `Static`, at any width and on any background."""
    said = [render_message(verdict.message, verdict.claims)] if verdict.message.strip() else []
    return Group(
        *_heading(verdict),
        *_bullets(_other_reasons(verdict)),
        *section("Message", said),
        *section("Claims", [_rows([_claim(c) for c in verdict.claims])] if verdict.claims else []),
        *section("Checks", [part for check in verdict.checks for part in _check(check)]),
        *section(
            "Findings", [_rows([_finding(f) for f in verdict.findings])] if verdict.findings else []
        ),
        *section("Notes", _bullets(verdict.notes)),
        *section("Blast radius", _radius(verdict)),
        *section("Changes", render_changes(verdict.changes)),
        *section("Diff", [diff] if diff else []),
        Text(),
        plain(_provenance(verdict), FAINT),
    )


def badge(status: Mark) -> Text:
    return plain(f" {status.sign} {status.word.upper()} ", f"bold reverse {status.colour}")


def section(title: str, parts: Sequence[RenderableType]) -> list[RenderableType]:
    """A titled, indented block, or nothing where it would be empty."""
    if not parts:
        return []
    heading = Text.assemble((title, f"bold {ACCENT}"))
    return [Text(), heading, Padding(Group(*parts), (0, 0, 0, 2), expand=False)]


def render_message(message: str, claims: Sequence[Claim] = ()) -> Text:
    """The message, with each claim underlined and followed by the sign of its status."""
    text, position = Text(), 0
    located = sorted(((_locate(claim, message), claim) for claim in claims), key=lambda c: c[0])
    for (start, end), claim in located:
        if start == end:
            continue
        status = mark(claim.status)
        text += _shortened(message[position:start])
        text += plain(message[max(start, position) : end], f"underline {status.colour}")
        text.append(f" {status.sign}", f"bold {status.colour}")
        position = max(position, end)
    text += _shortened(message[position:])
    text.rstrip()
    return text


def render_changes(changes: Sequence[FileChange]) -> list[RenderableType]:
    rows: list[tuple[Text, Text]] = []
    for change in changes[:_FILES]:
        name = plain(f"{change.old_path} → {change.path}" if change.old_path else change.path)
        name.append(f"  +{change.added}", GOOD).append(f" −{change.removed}", BAD)
        rows.append((plain(change.status, FAINT), name))
    return [_rows(rows), *_more(len(changes) - _FILES, "file")] if rows else []


def _locate(claim: Claim, message: str) -> tuple[int, int]:
    """Redaction can shift a message under its spans, so a span must still hold the claim."""
    start, end = claim.span
    if start < end and message[start:end] == claim.text:
        return start, end
    if (found := message.find(claim.text)) >= 0:
        return found, found + len(claim.text)
    return (start, end) if 0 <= start < end <= len(message) else (0, 0)


def _shortened(prose: str) -> Text:
    if len(prose) <= _MESSAGE_CHARACTERS:
        return plain(prose)
    half, cut = _MESSAGE_CHARACTERS // 2, len(prose) - _MESSAGE_CHARACTERS
    gap = (f"\n… {counted(cut, 'character')} left out …\n", FAINT)
    return Text.assemble(plain(prose[:half]), gap, plain(prose[-half:]))


def _heading(verdict: Verdict) -> Iterator[Text]:
    if verdict.origin == "transcript":
        line = badge(Mark("~", "not verified", UNSURE))
        line.append(" from a transcript", UNSURE)
    else:
        line = badge(mark(verdict.status))
    if verdict.false_claim:
        line.append(" false claim", f"bold {BAD}")
    turn = verdict.turn and f"turn {verdict.turn}"
    when = f"{local(verdict.time):%b %d %H:%M}"
    yield line + plain(
        f"  {dotted(verdict.agent, verdict.model, verdict.label, turn, when)}", FAINT
    )
    yield plain(verdict.headline, "bold")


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


def _check(check: CheckResult) -> Iterator[RenderableType]:
    counts = {"failed": check.failed, "passed": check.passed, "skipped": check.skipped}
    line = mark(check.outcome).text() + plain(f"  {check.name}", "bold")
    facts = dotted(
        ", ".join(f"{number:,} {word}" for word, number in counts.items() if number),
        check.detail,
        check.seconds is not None and duration(check.seconds),
    )
    yield line + plain(f"  {facts}".rstrip())
    ordered = sorted(check.failures, key=lambda failure: failure.age is Age.PREEXISTING)
    details: list[RenderableType] = (
        [plain(f"$ {check.command}", FAINT)] if check.command not in (None, check.name) else []
    )
    for number, failure in enumerate(ordered[:_FAILURES]):
        details += _failure(failure, with_output=number < _FAILURES_WITH_OUTPUT)
    details += _more(len(ordered) - _FAILURES, "failure")
    if not any(failure.output for failure in ordered):
        details += _output(check.output)
    details += [plain(note, FAINT) for note in check.notes]
    if details:
        yield Padding(Group(*details), (0, 0, 0, 2), expand=False)


def _failure(failure: Failure, with_output: bool) -> list[RenderableType]:
    line = Text.assemble(("✗ ", BAD), plain(failure.id))
    if failure.age:
        word, colour = _AGES[failure.age]
        line.append(f"  {word}", f"italic {colour}")
    return [line, *_output(failure.output if with_output else "")]


def _output(output: str) -> list[RenderableType]:
    """The last lines, which is where runners put the cause."""
    lines = [line for line in output.rstrip().split("\n") if line.strip()]
    shown = ["…", *lines[-_OUTPUT_LINES:]] if len(lines) > _OUTPUT_LINES else lines
    rows = [(plain("│", FAINT), plain(line[:500], FAINT)) for line in shown]
    return [_rows(rows, gap=1)] if rows else []


def _finding(finding: Finding) -> tuple[Text, Text]:
    place = ":".join(str(part) for part in (finding.path, finding.line) if part)
    accept = finding.id and finding.severity != "note" and f"holdsup accept {finding.id}"
    about = plain(f"\n{dotted(finding.rule, place, accept)}", FAINT)
    return mark(finding.severity).text(), plain(finding.message) + about


def _radius(verdict: Verdict) -> list[RenderableType]:
    if not verdict.blast_radius:
        return []
    score = plain(verdict.blast_radius, UNSURE if verdict.blast_radius == "high" else "")
    return [_rows([(score, plain("; ".join(verdict.blast_reasons), FAINT))])]


def _bullets(lines: Sequence[str]) -> list[RenderableType]:
    return [_rows([(plain("·", FAINT), plain(line)) for line in lines], gap=1)] if lines else []


def _more(hidden: int, noun: str) -> list[RenderableType]:
    return [plain(f"… and {counted(hidden, f'more {noun}')}", FAINT)] if hidden > 0 else []


def _rows(rows: Sequence[tuple[Text, Text]], gap: int = 2) -> Table:
    """A label, and text that wraps beside it."""
    table = Table.grid(padding=(0, gap))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _provenance(verdict: Verdict) -> str:
    return dotted(
        verdict.id,
        verdict.source_digest and f"source {verdict.source_digest[:10]}",
        verdict.base and f"base: {verdict.base.description}",
        verdict.isolation and f"ran: {verdict.isolation}",
        verdict.claimed_without_run and "the agent claimed without a run of its own",
    )
