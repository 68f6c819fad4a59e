"""Show one verdict in full."""

import argparse
import json
import sys
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.text import one_line
from ..history.artifacts import diff_path
from ..history.decoding import read_verdict
from ..history.joined import find_anywhere, latest_anywhere
from ..history.lookup import noted_turns
from ..wrapper.enclosing import enclosing_agent


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id",
        nargs="?",
        metavar="ID",
        help="a verdict's id, or its first characters (default: this worktree's latest)",
    )
    form = parser.add_mutually_exclusive_group().add_argument
    form("--diff", action="store_true", help="also show the diff that was checked")
    form("-j", "--json", action="store_true", help="print the verdict as JSON")


def run(args: argparse.Namespace) -> int:
    project = Project.at(Path.cwd())
    try:
        found = (
            find_anywhere(project, args.id, "verdict")
            if args.id
            else latest_anywhere(project, "verdict")
        )
    except HoldsupError:
        if args.json or not _show_notes(project, args.id):
            raise
        return 0
    stored = found.record.data
    if found.project != project:
        print(one_line(f"holdsup: this verdict is about {found.place}.", 500), file=sys.stderr)
    if args.json:
        print(json.dumps(stored, indent=2))
        return 0
    from rich.console import Console

    from ..tui.diff import Diff
    from ..tui.exam_tests import exam_tests
    from ..tui.verdict import render_verdict

    verdict = read_verdict(stored)
    diff = _diff(diff_path(found.project.state, verdict.id)) if args.diff else ""
    shown = Diff(diff, limit=sys.maxsize, coverage=verdict.coverage) if diff else None
    tests = exam_tests(verdict, found.project.state, enclosing_agent)
    Console().print(render_verdict(verdict, shown, tests=tests))
    if args.diff and not diff:
        cause = (
            "It was pruned"
            if verdict.changes
            else "Nothing had changed, or there was no earlier version to compare with"
        )
        print(f"holdsup: there is no diff. {cause}.", file=sys.stderr)
    if not args.id:
        _show_notes(project, None)
    return 0


def _show_notes(project: Project, id: str | None) -> bool:
    """Those on turns that got no verdict. Returns whether there were any."""
    from rich.console import Console, Group

    from ..tui.verdict import render_notes

    turns = noted_turns(project.state, id)
    for turn in turns:
        title = one_line(f"Notes on turn {turn.get('number')}, which needed no check")
        Console().print(Group(*render_notes(list(map(str, turn["notes"])), title)))
    return bool(turns)


def _diff(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise HoldsupError(f"cannot read {path}: {error.strerror}. Check its rights.") from None
