"""Say how the latest turn stands. The exit code is 0, whatever the verdict."""

import argparse
import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.text import counted, one_line
from ..history.artifacts import is_checking
from ..history.decoding import time_of
from ..history.lines import Record
from ..history.lookup import FIRST_STEPS, latest_word
from ..history.otel import LAST_ERROR
from .terminal import paint

# A prompt runs or expands what it is given, so --short prints only these, never stored text.
_SIGNS = {"verified": "✓", "blocked": "✗", "review": "?", "checking": "●", "interrupted": "!"}
_OWED = {
    "checking": "The checks are running. `holdsup watch` follows them.",
    "interrupted": "The checks were cut short. `holdsup verify` runs them.",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-s", "--short", action="store_true", help="a sign and a word, for a prompt or tmux"
    )


def run(args: argparse.Namespace) -> int:
    if args.short:
        with contextlib.suppress(HoldsupError, OSError):  # a prompt is no place for errors
            project = Project.at(Path.cwd())
            if record := latest_word(project.state):
                state = _state(project, record)
                word = "false claim" if record.data.get("false_claim") else paint(state)
                print(_SIGNS[state], word)
        return 0
    project = Project.at(Path.cwd())
    if record := latest_word(project.state):
        state, data = _state(project, record), record.data
        print(
            _SIGNS[state], paint(state), "", _OWED.get(state) or one_line(str(data.get("headline")))
        )
        print("\n".join(f"  {one_line(line)}" for line in _details(project, record)))
        with contextlib.suppress(OSError):
            error = one_line((project.state / LAST_ERROR).read_text(errors="replace"), 500)
            print(f"  The last span was not sent: {error}")
    else:
        print(f"{one_line(project.name)} has no verdict yet. {FIRST_STEPS['verdict']}")
    return 0


def _state(project: Project, record: Record) -> str:
    data = record.data
    if record.kind == "turn":
        return "checking" if is_checking(project.state, record.id) else "interrupted"
    return status if (status := str(data.get("status"))) in _SIGNS else "review"


def _details(project: Project, record: Record) -> Iterator[str]:
    data = record.data
    number = data.get("turn") or data.get("number")
    facts = (
        data.get("agent"),
        number and f"turn {number}",
        (time := time_of(data)) and _age(time),
        record.kind == "verdict" and f"holdsup show {record.id}",
    )
    yield " · ".join(str(fact) for fact in facts if fact)
    if digest := data.get("source_digest"):
        from ..evidence.snapshots import Snapshots

        with contextlib.suppress(HoldsupError, OSError):
            same = Snapshots(project).take() == digest
            yield "The source is as it was then." if same else "The source is now different."


def _age(time: datetime) -> str:
    seconds = (datetime.now(UTC) - time).total_seconds()
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return f"{counted(int(seconds // size), unit)} ago"
    return "just now"
