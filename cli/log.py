"""List the verdicts of all this project's worktrees, oldest first."""

import argparse
import json
import sys
from collections import deque
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import FROM_TRANSCRIPT, Json, Status, as_json
from ..core.text import counted, one_line
from ..core.worktrees import Repository
from ..history.decoding import read_verdict, time_of
from ..history.joined import all_worktrees, as_of_repository, in_order
from ..history.journal import Journal
from ..history.lookup import FIRST_STEPS, matching
from ..history.selection import Selection
from ..history.tail import newest_first
from ..history.worktrees import Worktree
from .sources import add_selection, selection
from .terminal import paint

_WIDEST_BRANCH = 24  # a longer name is not cut, but is given no column of its width


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-j", "--json", action="store_true", help="print one JSON object per line")
    add("-n", "--last", type=int, metavar="N", help="only the latest N verdicts")
    add("--status", choices=[status.value for status in Status], help="only this status")
    add(
        "--false-claims",
        dest="false_claim",
        action="store_true",
        help="only verdicts with a false claim",
    )
    instead = parser.add_mutually_exclusive_group().add_argument
    instead(
        "--check", action="store_true", help="check that the history is unaltered; exit 1 if not"
    )
    instead("--otel", action="store_true", help="send the verdicts to $HOLDSUP_OTEL_ENDPOINT")
    add_selection(parser, "more filters")


def run(args: argparse.Namespace) -> int:
    project, chosen = Project.at(Path.cwd()), selection(args)
    name, everywhere = Repository.of(project).name, all_worktrees(project)
    if args.check:
        return _check([Journal(each.project.state) for each in everywhere], args.json)
    if args.last is not None and args.last <= 0:
        raise HoldsupError(f"--last is {args.last}. Give a number above 0.")
    verdicts = in_order(_verdicts(each, name, chosen, args.last) for each in everywhere)
    if args.last:
        verdicts = deque(verdicts, min(args.last, sys.maxsize))
    if args.otel:
        return _send(verdicts)
    width = min(_WIDEST_BRANCH, max(map(len, map(_label, everywhere))))
    empty = True
    for verdict in verdicts:
        print(json.dumps(verdict) if args.json else _row(verdict, width))
        empty = False
    if empty:
        cause = f"that matches {chosen}." if chosen.terms else f"yet. {FIRST_STEPS['verdict']}"
        print(one_line(f"{name} has no verdict {cause}", 500), file=sys.stderr)
    return 0


def _verdicts(worktree: Worktree, name: str, chosen: Selection, last: int | None) -> Iterable[Json]:
    state = worktree.project.state
    if last is None:
        stored = Journal(state).read("verdict")
    else:
        stored = (record.data for record in newest_first(state, "verdict"))
    verdicts = matching(chosen, (as_of_repository(each, worktree, name) for each in stored))
    return verdicts if last is None else reversed(list(islice(verdicts, min(last, sys.maxsize))))


def _label(worktree: Worktree) -> str:
    return worktree.branch or ("" if worktree.is_main else f"({worktree.name})")


def _row(verdict: Json, width: int) -> str:
    time = f"{moment.astimezone():%Y-%m-%d %H:%M}" if (moment := time_of(verdict)) else "?"
    # We ran nothing for a transcript, so it must not look like a verdict of ours.
    status = "~" if verdict.get("origin") == FROM_TRANSCRIPT else verdict.get("status")
    id, status, headline = (
        one_line(str(part)) for part in (verdict.get("id"), status, verdict.get("headline"))
    )
    worktree = verdict.get("worktree")
    branch = one_line(str(verdict.get("branch") or (f"({worktree})" if worktree else "")))
    column = f"{branch:{width}}  " if branch or width else ""
    return f"{id}  {time:16}  {paint(f'{status:8}')}  {column}{headline}"


def _send(verdicts: Iterable[Json]) -> int:
    from ..history.otel import send

    send(records := [read_verdict(verdict) for verdict in verdicts])
    print(f"Sent {counted(len(records), 'span')}.", file=sys.stderr)
    return 0


def _check(journals: list[Journal], in_json: bool) -> int:
    """Each worktree has a chain of its own."""
    checked = [(journal, *journal.check()) for journal in journals]
    sound = sum(count for _, count, _ in checked)
    breaks = [(journal, broken) for journal, _, broken in checked if broken]
    if in_json:
        described = (as_json(broken) | {"journal": str(journal.path)} for journal, broken in breaks)
        print(json.dumps({"records": sound, "broken": next(described, None)}))
    elif not breaks:
        chains = sum(count > 0 for _, count, _ in checked)
        where = f" of {chains} worktrees" if chains > 1 else ""
        print(f"The history's hash chain is whole: {counted(sound, 'record')}{where}.")
    else:
        for journal, broken in breaks:
            name = f" ({one_line(str(broken.record))})" if broken.record else ""
            where = f"record {broken.line}{name} of {journal.path}"
            print(f"The history's hash chain is broken at {where}: {broken.cause}.")
    return 1 if breaks else 0
