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
from ..history.lookup import FIRST_STEPS, find_record, newest_first
from ..tui.replay.cast import Cast
from ..tui.replay.player import play


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id",
        nargs="?",
        metavar="ID",
        help="a session, a turn's verdict or a .cast file (default: the latest recorded session)",
    )
    parser.add_argument("--speed", type=float, default=1.0, metavar="N", help="N times as fast")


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
    if not id:
        return _latest_recording(project), 0, math.inf
    data = find_record(project, id, "session", "turn").data
    session = data.get("session") or data["id"]
    if not (path := recording_path(project.state, session)).is_file():
        raise HoldsupError(
            f"session {session} has no recording: it was pruned, or did not run under "
            "`holdsup wrap`. `holdsup show` has its verdicts."
        )
    if (end := data.get("recording_offset")) is None:
        return path, 0, math.inf
    return path, _start_of(project, data), end + AFTERWARDS


def _latest_recording(project: Project) -> Path:
    for session in newest_first(project.state, "session"):
        if (path := recording_path(project.state, session.id)).is_file():
            return path
    raise HoldsupError(f"{project.name} has no recorded session. {FIRST_STEPS['session']}")


def _start_of(project: Project, turn: Json) -> float:
    """A turn starts where the one before it ended."""
    for other in newest_first(project.state, "turn", holding=turn["session"]):
        if other.data["number"] < turn["number"] and other.data.get("recording_offset"):
            return other.data["recording_offset"]
    return 0
