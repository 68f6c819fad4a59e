"""The options that say which history to read, and which verdicts of it."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.project import Project
from ..core.text import counted
from ..history.selection import Selection
from ..history.sources import Sources

if TYPE_CHECKING:
    from ..history.database import History


def add_sources(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("history to read (default: this project's)")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--all", action="store_true", help="every project on this machine")
    either.add_argument(
        "--from",
        dest="paths",
        metavar="PATH",
        nargs="+",
        action="extend",
        type=Path,
        help="Parquet or JSONL exports, `verify --json` files, or folders of them; "
        "duplicates are dropped",
    )


def add_selection(parser: argparse.ArgumentParser, title: str = "verdicts to use") -> None:
    group = parser.add_argument_group(title)
    group.add_argument(
        "--session", metavar="ID", help="only this session (its id, or the first characters)"
    )
    for name in ("agent", "model", "label", "project", "branch"):
        group.add_argument(f"--{name}", metavar="NAME", help=f"only this {name}")
    group.add_argument(
        "--origin", help="only those made by wrap, hook, verify, gate, attempt, mcp or transcript"
    )
    group.add_argument("--since", metavar="WHEN", help="from this age (12h, 7d, 2w) or date on")
    group.add_argument("--until", metavar="WHEN", help="before this age or date")


def this_project() -> Sources:
    return Sources.of(Project.at(Path.cwd()))


def sources(args: argparse.Namespace) -> Sources:
    if args.paths:
        return Sources.at(args.paths)
    here = this_project()  # also for --all, which learns from it whose worktrees these are
    return Sources.everywhere() if args.all else here


def selection(args: argparse.Namespace) -> Selection:
    """Also takes `status` and `false_claim`, where the verb has such options."""
    return Selection(**{f.name: getattr(args, f.name, None) or None for f in fields(Selection)})


def load_history(args: argparse.Namespace) -> "History":
    from ..history.database import History

    history = History.load(sources(args))
    if history.damaged:
        passed_over = counted(history.damaged, "unreadable record")
        hint = "" if args.paths else " `holdsup log --check` names the first."
        print(f"holdsup: passed over {passed_over}.{hint}", file=sys.stderr)
    return history
