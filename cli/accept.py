"""Record your consent to a finding, so that it no longer holds a verdict back."""

import argparse
from pathlib import Path

from ..core.project import Project
from ..core.text import one_line
from ..verdicts.consent import accept


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", help="a finding's id, or a verdict's for all of its own"
    )
    parser.add_argument("--reason", default="", metavar="TEXT", help="kept in the history")


def run(args: argparse.Namespace) -> int:
    for finding in accept(Project.at(Path.cwd()), args.id, args.reason):
        print(f"Accepted {finding.id}: {finding.rule}, {one_line(finding.subject)}")
    return 0
