"""List this project's verdicts, oldest first."""

import argparse
import json
from datetime import datetime
from pathlib import Path

from ..core.project import Project
from ..core.text import counted, one_line
from ..history.journal import Journal
from .terminal import paint


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-j", "--json", action="store_true", help="one JSON object a line")
    parser.add_argument("--check", action="store_true", help="check the hash chain; 1 if broken")


def run(args: argparse.Namespace) -> int:
    journal = Journal(Project.at(Path.cwd()).state)
    if args.check:
        return _check(journal)
    for verdict in journal.read("verdict"):
        if args.json:
            print(json.dumps(verdict))
        else:
            time = datetime.fromisoformat(verdict["time"]).astimezone()
            status = paint(f"{verdict['status']:8}")
            print(
                f"{verdict['id']}  {time:%Y-%m-%d %H:%M}  {status}  {one_line(verdict['headline'])}"
            )
    return 0


def _check(journal: Journal) -> int:
    sound, broken = journal.check()
    if broken is None:
        print(f"The chain is whole: {counted(sound, 'record')}.")
        return 0
    name = f" ({one_line(str(broken.record))})" if broken.record else ""
    print(f"The chain is broken at record {broken.line}{name} of {journal.path}: {broken.cause}.")
    return 1
