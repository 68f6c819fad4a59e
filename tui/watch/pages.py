"""What the detail pane shows of a turn or a worktree. These query, so they run in a worker."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from ...core.records import FileChange, Severity
from ...history import artifacts, feed
from ...history.artifacts import CHECKING
from ...history.database import History
from ...history.decoding import read_verdict
from ...history.transcript import transcript
from ...verdicts.sessions.live import is_cancelled
from ..diff import Diff
from ..exam_tests import EnclosingAgent, exam_tests
from ..marks import BUSY, FAINT, UNSURE, dotted, duration, local, mark, plain
from ..verdict import (
    badge,
    render_changes,
    render_exchange,
    render_findings,
    render_first_failure,
    render_notes,
    render_verdict,
    section,
)
from .lists import status_of
from .surveyor import Tree
from .themes import Palette
from .trees import mark_of, summary_of
from .turns import Turn, verdict_as_of_now

_DIFF_BYTES = 4 << 20
_OUTPUT_BYTES = 1 << 16
_PREVIEW_LINES = 40
_MOST_TESTS = 30
_BAR_WIDTH = 24
_PERCENT = re.compile(r"\[ *(\d{1,3})%\]")
_CUT_SHORT = "holdsup stopped before this turn had a verdict. r runs the checks again."
_PENDING = "The agent is waiting for its background work. The checks run once that is done."
_NOTHING_NEW = "Nothing changed and nothing was claimed"


@dataclass(frozen=True)
class Pane:
    history: History
    palette: Palette
    height: int
    enclosing_agent: EnclosingAgent


def verdict_page(pane: Pane, turn: Turn) -> RenderableType:
    history, entry = pane.history, turn.entry
    if entry.judged:
        diff, verdict = _diff_text(entry), verdict_as_of_now(history, entry.id)
        tints, coverage = pane.palette.tints, verdict.coverage
        preview = Diff(diff, tints, _PREVIEW_LINES, coverage) if diff else None
        tests = exam_tests(verdict, entry.state, pane.enclosing_agent)
        return render_verdict(
            verdict, preview, entry.prompt, turn.state, tests=tests, most_tests=_MOST_TESTS
        )
    stored = feed.turn_of(history, entry.id) or {}
    number = entry.turn and f"turn {entry.turn}"
    about = dotted(entry.agent, entry.branch, number, f"{local(entry.time):%b %d %H:%M}")
    changes = [FileChange(**change) for change in stored.get("changes") or ()]
    return Group(
        badge(status_of(turn)) + plain(f"  {about}", FAINT),
        *_without_a_verdict(pane, turn),
        *render_notes(entry.notes),
        *render_exchange(entry.prompt, stored.get("message") or ""),
        *section("Changes", render_changes(changes)),
    )


def diff_page(pane: Pane, turn: Turn) -> RenderableType:
    entry = turn.entry
    if not entry.state:
        return plain("Exports hold no diffs. The Verdict page lists the changed files.", FAINT)
    if diff := _diff_text(entry):
        coverage = pane.history.verdict(entry.id).coverage if entry.judged else ()
        return Diff(diff, pane.palette.tints, coverage=coverage)
    return plain("No diff is kept for this turn: it changed nothing, or it was pruned.", FAINT)


def transcript_page(pane: Pane, turn: Turn) -> RenderableType:
    entry = turn.entry
    span = feed.recorded_span(pane.history, entry.id)
    recording = feed.recording_of(pane.history, entry.session) if entry.session else None
    if not (recording and span):
        return plain("There is no recording of this turn. `holdsup wrap` makes them.", FAINT)
    if not (seen := transcript(recording, *span)):
        return plain("The recording of this session is gone. It may have been pruned.", FAINT)
    text = plain(_tightened("\n".join(seen.lines)))
    return text if seen.whole else text + plain("\n… the recording goes no further yet", FAINT)


PAGES = {"Verdict": verdict_page, "Diff": diff_page, "Transcript": transcript_page}


def tree_page(tree: Tree) -> RenderableType:
    now, record = tree.standing, tree.standing.record
    parts: list[RenderableType] = [
        badge(mark_of(now)) + plain(f"  {dotted(tree.branch, tree.project.root)}", FAINT)
    ]
    if record is None:
        return Group(*parts, plain(now.headline or "Nothing has been checked here yet."))
    if now.is_current is False and now.state != CHECKING:
        parts.append(plain("The tree has changed since its last verdict. r checks it as it is."))
        parts.append(mark(now.state or "").text() + plain(f"  {now.headline}"))
    else:
        parts.append(summary_of(now))
    if record.kind == "verdict":
        parts += render_first_failure(read_verdict(record.data))
    return Group(*parts, *section("Open findings", render_findings(now.findings)))


def _without_a_verdict(pane: Pane, turn: Turn) -> list[RenderableType]:
    if turn.entry.status == CHECKING:
        return _running(pane.history, turn.entry, lines=max(3, min(20, pane.height - 7)))
    if not turn.is_quiet:
        return [plain(_CUT_SHORT)]
    if turn.is_pending:
        return [plain(_PENDING)]
    if not turn.verdict_id:
        return [plain(f"{_NOTHING_NEW}, so no check ran.")]
    verdict = verdict_as_of_now(pane.history, turn.verdict_id)
    which = f"turn {verdict.turn}'s verdict" if verdict.turn else "the last verdict"
    if turn.is_of_same_source:
        lead = f"{_NOTHING_NEW}, so {which} stands:"
    else:
        lead = f"No check ran, and the tree has changed since {which}:"
    still_open = [each for each in verdict.findings if each.severity is not Severity.NOTE]
    headline = mark(turn.state).text() + plain(f"  {verdict.headline}", "bold")
    if failure := render_first_failure(verdict):
        headline.no_wrap, headline.overflow = True, "ellipsis"  # the assertion needs the room
    return [
        plain(lead),
        headline,
        *failure,
        *section("Open findings", render_findings(still_open)),
    ]


def _diff_text(entry: feed.Entry) -> str:
    return _read(artifacts.diff_path(entry.state, entry.id), 0, _DIFF_BYTES) if entry.state else ""


def _running(history: History, entry: feed.Entry, lines: int) -> list[RenderableType]:
    text = _read(artifacts.live_path(entry.state, entry.id), -_OUTPUT_BYTES) if entry.state else ""
    earlier, dollar, latest = f"\n{text}".rpartition("\n$ ")
    command, _, output = latest.partition("\n") if dollar else ("", "", earlier + latest)
    elapsed = max(0.0, (datetime.now(UTC) - local(entry.time)).total_seconds())
    progress = _progress(elapsed, feed.usual_seconds(history, entry.project), output)
    if entry.state and is_cancelled(entry.state, entry.id):
        progress += plain(" · cancelling", UNSURE)
    if not text:
        return [progress, plain("Waiting for the checks to start.", FAINT)]
    tail = plain("\n".join(_tightened(output).split("\n")[-lines:]))
    tail.no_wrap, tail.overflow = True, "ellipsis"
    return [progress, *section(dotted(f"$ {command}") if command else "Output", [tail])]


def _tightened(text: str) -> str:
    """Rules and padding that were drawn for a wider terminal would wrap here."""
    text = re.sub(r"([─━═=_▀▄-])\1{20,}", lambda rule: rule[1] * 20, text)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" {24,}", "  ", text)).strip("\n")


def _progress(elapsed: float, usual: float | None, output: str) -> Text:
    """By the runner's own percentage where it prints one, else by how long it usually takes."""
    words = duration(elapsed) + (f", usually {duration(usual)}" if usual else "")
    if percents := _PERCENT.findall(output):
        share, words = min(1.0, int(percents[-1]) / 100), f"{percents[-1]}% · {words}"
    elif usual:
        share = min(0.95, elapsed / usual)
    else:
        return plain(f"Running for {words}")
    done = round(share * _BAR_WIDTH)
    return Text.assemble(("━" * done, BUSY), ("─" * (_BAR_WIDTH - done), FAINT), f" {words}")


def _read(path: Path, offset: int, size: int = -1) -> str:
    """A negative offset counts from the end. A file that is gone is empty."""
    try:
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size + offset) if offset < 0 else offset)
            return file.read(size).decode(errors="replace")
    except OSError:
        return ""
