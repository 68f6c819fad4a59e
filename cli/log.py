"""List this project's verdicts, oldest first."""

import argparse
import json
import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Json, Status, as_json
from ..core.text import counted, one_line
from ..history.decoding import read_verdict, time_of
from ..history.journal import Journal
from ..history.lookup import FIRST_STEPS, matching, newest_first
from .sources import add_selection, selection
from .terminal import paint


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-j", "--json", action="store_true", help="one JSON object a line")
    add("-n", "--last", type=int, metavar="N", help="only the latest N of them")
    add("--status", choices=[status.value for status in Status])
    add("--false-claims", dest="false_claim", action="store_true", help="only those with one")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--check", action="store_true", help="check the whole hash chain; 1 if broken")
    instead("--otel", action="store_true", help="send them to $HOLDSUP_OTEL_ENDPOINT, and wait")
    add_selection(parser, "more filters")


def run(args: argparse.Namespace) -> int:
    project, chosen = Project.at(Path.cwd()), selection(args)
    journal = Journal(project.state)
    if args.check:
        return _check(journal, args.json)
    if args.last is None:
        verdicts = matching(chosen, journal.read("verdict"))
    elif args.last > 0:
        backwards = (record.data for record in newest_first(project.state, "verdict"))
        verdicts = reversed(list(islice(matching(chosen, backwards), min(args.last, sys.maxsize))))
    else:
        raise HoldsupError(f"--last is {args.last}. Give a number above 0.")
    if args.otel:
        return _send(verdicts)
    empty = True
    for verdict in verdicts:
        print(json.dumps(verdict) if args.json else _row(verdict))
        empty = False
    if empty:
        cause = f"that matches {chosen}." if chosen.terms else f"yet. {FIRST_STEPS['verdict']}"
        print(one_line(f"{project.name} has no verdict {cause}", 500), file=sys.stderr)
    return 0


def _row(verdict: Json) -> str:
    time = f"{moment.astimezone():%Y-%m-%d %H:%M}" if (moment := time_of(verdict)) else "?"
    # We ran nothing for a transcript, so it must not look like a verdict of ours.
    status = "~" if verdict.get("origin") == "transcript" else verdict.get("status")
    id, status, headline = (
        one_line(str(part)) for part in (verdict.get("id"), status, verdict.get("headline"))
    )
    return f"{id}  {time:16}  {paint(f'{status:8}')}  {headline}"


def _send(verdicts: Iterable[Json]) -> int:
    from ..history.otel import send

    send(records := [read_verdict(verdict) for verdict in verdicts])
    print(f"Sent {counted(len(records), 'span')}.", file=sys.stderr)
    return 0


def _check(journal: Journal, in_json: bool) -> int:
    sound, broken = journal.check()
    if in_json:
        print(json.dumps({"records": sound, "broken": as_json(broken)}))
    elif broken is None:
        print(f"The chain is whole: {counted(sound, 'record')}.")
    else:
        name = f" ({one_line(str(broken.record))})" if broken.record else ""
        where = f"record {broken.line}{name} of {journal.path}"
        print(f"The chain is broken at {where}: {broken.cause}.")
    return 1 if broken else 0
