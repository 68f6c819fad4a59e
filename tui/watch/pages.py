"""What the detail pane shows of one turn. These read files and query, so they run in a worker."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from ...core.records import FileChange
from ...history import artifacts, feed
from ...history.database import History
from ...history.transcript import transcript
from ..diff import Diff
from ..marks import BUSY, FAINT, dotted, duration, local, mark, plain
from ..verdict import badge, render_changes, render_message, render_verdict, section
from .themes import Palette

_DIFF_BYTES = 4 << 20
_OUTPUT_BYTES = 1 << 16
_PREVIEW_LINES = 40
_BAR_WIDTH = 24
_PERCENT = re.compile(r"\[ *(\d{1,3})%\]")
_EXPLANATIONS = {
    feed.INTERRUPTED: "holdsup stopped before this turn had a verdict. `holdsup verify` checks "
    "the source as it is now.",
    feed.QUIET: "Nothing changed and nothing was claimed, so there was nothing to check.",
}

# The last argument is the height of the pane.
Page = Callable[[History, feed.Entry, Palette, int], RenderableType]


def verdict_page(
    history: History, entry: feed.Entry, palette: Palette, height: int
) -> RenderableType:
    if entry.judged:
        diff, verdict = _diff_text(entry), history.verdict(entry.id)
        preview = Diff(diff, palette.tints, _PREVIEW_LINES, verdict.coverage) if diff else None
        return render_verdict(verdict, preview)
    turn = feed.turn_of(history, entry.id) or {}
    about = dotted(entry.agent, f"turn {entry.turn}", f"{local(entry.time):%b %d %H:%M}")
    heading = badge(mark(entry.status)) + plain(f"  {about}", FAINT)
    if entry.status == feed.CHECKING:
        status = _running(history, entry, lines=max(3, min(20, height - 7)))
    else:
        status = [plain(_EXPLANATIONS[entry.status])]
    message = [render_message(turn["message"])] if turn.get("message") else []
    changes = [FileChange(**change) for change in turn.get("changes") or ()]
    return Group(
        heading, *status, *section("Message", message), *section("Changes", render_changes(changes))
    )


def diff_page(history: History, entry: feed.Entry, palette: Palette, _: int) -> RenderableType:
    if not entry.state:
        return plain("Exports hold no diffs. The Verdict page lists the changed files.", FAINT)
    if diff := _diff_text(entry):
        coverage = history.verdict(entry.id).coverage if entry.judged else ()
        return Diff(diff, palette.tints, coverage=coverage)
    return plain("No diff is kept for this turn: it changed nothing, or it was pruned.", FAINT)


def transcript_page(history: History, entry: feed.Entry, _: Palette, __: int) -> RenderableType:
    span = feed.recorded_span(history, entry.id)
    if not (entry.state and entry.session and span):
        return plain("There is no recording of this turn. `holdsup wrap` makes them.", FAINT)
    if not (seen := transcript(artifacts.recording_path(entry.state, entry.session), *span)):
        return plain("The recording of this session is gone. It may have been pruned.", FAINT)
    text = plain(_tightened("\n".join(seen.lines)))
    return text if seen.whole else text + plain("\n… the recording goes no further yet", FAINT)


PAGES: dict[str, Page] = {"Verdict": verdict_page, "Diff": diff_page, "Transcript": transcript_page}


def _diff_text(entry: feed.Entry) -> str:
    return _read(artifacts.diff_path(entry.state, entry.id), 0, _DIFF_BYTES) if entry.state else ""


def _running(history: History, entry: feed.Entry, lines: int) -> list[RenderableType]:
    text = _read(artifacts.live_path(entry.state, entry.id), -_OUTPUT_BYTES) if entry.state else ""
    earlier, dollar, latest = f"\n{text}".rpartition("\n$ ")
    command, _, output = latest.partition("\n") if dollar else ("", "", earlier + latest)
    elapsed = max(0.0, (datetime.now(UTC) - local(entry.time)).total_seconds())
    progress = _progress(elapsed, feed.usual_seconds(history, entry.project), output)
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
