"""Look for false claims in past transcripts, by comparing each claim with the commands that the
agent ran. Nothing is run again."""

import argparse
import heapq
import json
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from ..core.project import Project
from ..core.records import Json
from ..core.text import counted, printable
from ..wrapper.audit import transcripts
from ..wrapper.audit.importing import Importer, importing
from ..wrapper.audit.report import report
from ..wrapper.audit.standing import Standing
from ..wrapper.audit.survey import AuditedTurn, Survey

_LISTED = 5


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=Path,
        metavar="TRANSCRIPT",
        help="the transcripts to read (default: all of this project's)",
    )
    add("-j", "--json", action="store_true", help="print every claim and the summary as JSON")
    add("--import", dest="keep", action="store_true", help="also add the turns to the history")


def run(args: argparse.Namespace) -> int:
    project = Project.at(Path.cwd())
    survey = Survey(project.root)
    found = transcripts.named(args.paths) or transcripts.of_project(project.root)
    if not (found or args.json):
        print(printable(f"No transcript of {project.root} was found. Name one by its path."))
        return 0
    with importing(project) if args.keep else nullcontext() as importer:
        rows = _rows(survey.turns(found), importer)
        if args.json:
            _print_json(rows, survey, importer)
        else:
            _print_text(rows, survey, importer)
    return 0


def _rows(turns: Iterable[AuditedTurn], importer: Importer | None) -> Iterator[Json]:
    for turn in turns:
        if importer:
            importer.add(turn)
        yield from turn.rows()


def _print_text(rows: Iterable[Json], survey: Survey, importer: Importer | None) -> None:
    doubtful = (r for r in rows if r["standing"] not in (Standing.BACKED, Standing.CANNOT_TELL))
    latest = heapq.nlargest(_LISTED, doubtful, key=lambda row: (str(row["time"]), row["turn"]))
    print("\n".join(report(survey, latest)))
    if importer:
        added = counted(importer.added, "turn")
        print(f"\nAdded {added} to the history, which had {importer.known:,} already.")


def _print_json(rows: Iterable[Json], survey: Survey, importer: Importer | None) -> None:
    """One object, written as it comes, so that the claims need not be held."""
    print('{"schema": "holdsup.audit/1", "claims": [', end="")
    separator = "\n"
    for row in rows:
        print(separator, json.dumps(row), sep="", end="")
        separator = ",\n"
    totals = {
        "summary": survey.summary(),
        "transcripts": survey.transcripts,
        "unknown_rows": survey.unknown_rows,
        "unreadable_rows": survey.unreadable_rows,
        "unread": survey.unread,
        "imported": importer.added if importer else None,
    }
    print("\n],", json.dumps(totals)[1:])
