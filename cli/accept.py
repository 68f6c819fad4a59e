"""Approve a finding, so that it no longer holds a verdict back.

A finding is something in a change that a rule objects to, such as a skipped test.
"""

import argparse
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.text import one_line
from ..verdicts.consent import accept
from ..wrapper.enclosing import enclosing_agent


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id",
        nargs="?",
        metavar="ID",
        help="a finding's id, or a verdict's id for all its findings (default: list open findings)",
    )
    either = parser.add_mutually_exclusive_group().add_argument
    either("--reason", default="", metavar="TEXT", help="why you accept it; kept in the history")
    either(
        "--tests",
        action="store_true",
        help="copy the examiner's passing tests into the project; ID is then a verdict's",
    )


def run(args: argparse.Namespace) -> int:
    project = Project.at(Path.cwd())
    if args.tests:
        from ..gate.adopting import adopt_tests, verdict_with_tests

        source, verdict = verdict_with_tests(project, args.id)
        print("\n".join(adopt_tests(project, verdict, source, enclosing_agent())))
        return 0
    if args.id is None:
        if args.reason:
            raise HoldsupError("--reason needs an ID. `holdsup accept` lists the open findings.")
        from .standings import print_open_findings

        print_open_findings(project)
        return 0
    for finding in accept(project, args.id, args.reason, enclosing_agent()):
        subject = finding.subject.removesuffix(f" ({finding.id})")
        print(f"Accepted {finding.id}: {finding.rule}, {one_line(subject)}")
    return 0
