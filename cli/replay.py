"""Play a recorded session, or one turn of it. Space pauses and q quits; a pipe gets plain text."""

import argparse
import math
import shutil
import sys
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Json
from ..core.text import printable
from ..history.artifacts import AFTERWARDS, recording_path
from ..history.joined import all_worktrees, find_anywhere, in_order
from ..history.journal import Journal
from ..history.lookup import FIRST_STEPS
from ..history.tail import newest_first
from ..tui.replay.cast import Cast
from ..tui.replay.player import play


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id",
        nargs="?",
        metavar="ID",
        help="a session's id, a verdict's id or a .cast file (default: the latest recording)",
    )
    parser.add_argument(
        "--speed", type=float, default=1.0, metavar="N", help="play N times as fast"
    )


def run(args: argparse.Namespace) -> int:
    if not args.speed > 0:
        raise HoldsupError(f"the speed is {args.speed:g}. Give a number above 0.")
    path, start, end = _chosen(Project.at(Path.cwd()), args.id)
    cast = Cast.open(path)
    if not sys.stdout.isatty():
        print(printable("\n".join(cast.text(start, end))))
        return 0
    play(cast, args.speed, start, end)
    columns, rows = shutil.get_terminal_size()
    if columns < cast.columns or rows < cast.rows:
        sizes = f"{cast.columns}x{cast.rows}, and this terminal is {columns}x{rows}"
        print(f"holdsup: it was recorded at {sizes}, so it may look wrong.", file=sys.stderr)
    return 0


def _chosen(project: Project, id: str | None) -> tuple[Path, float, float]:
    """The recording, and the seconds of it to play."""
    if id and ("/" in id or id.endswith(".cast")):
        return Path(id), 0, math.inf
    states = [each.project.state for each in all_worktrees(project)]
    if not id:
        return _latest_recording(project, states), 0, math.inf
    data = find_anywhere(project, id, "session", "turn").record.data
    session = data.get("session") or data["id"]
    if not (path := _recording(states, session)):
        raise HoldsupError(
            f"session {session} has no recording: it was pruned, or did not run under "
            "`holdsup wrap`. `holdsup show` has its verdicts."
        )
    if (end := data.get("recording_offset")) is None:
        return path, 0, math.inf
    return path, _start_of(states, data), end + AFTERWARDS


def _recording(states: list[Path], session: str) -> Path | None:
    """It lies in the worktree where the session began."""
    paths = (recording_path(state, session) for state in states)
    return next((path for path in paths if path.is_file()), None)


def _latest_recording(project: Project, states: list[Path]) -> Path:
    """Of the sessions that worked in this worktree, or failing those, in any."""
    for chosen in ([project.state], states):
        sessions = in_order(Journal(state).read("session") for state in chosen)
        for session in reversed(list(sessions)):
            if path := _recording(states, str(session.get("id"))):
                return path
    raise HoldsupError(f"{project.name} has no recorded session. {FIRST_STEPS['session']}")


def _start_of(states: list[Path], turn: Json) -> float:
    """A turn starts where the one before it ended, which may have been in another worktree."""
    others = (
        other.data
        for state in states
        for other in newest_first(state, "turn", holding=turn["session"])
    )
    ends = (each.get("recording_offset") or 0 for each in others if each["number"] < turn["number"])
    return max(ends, default=0)
