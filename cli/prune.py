"""Free disk space by removing old snapshots, copies, recordings, diffs and cached runs.

Verdicts are kept, and so is all that an open session needs. holdsup also prunes by itself.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from ..core.disk import cause_and_way_out
from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.text import counted, one_line
from ..history.joined import all_worktrees
from ..history.sources import Sources
from ..verdicts import pruning, upkeep
from ..verdicts.pruning import SNAPSHOTS, Pruned, Retention


def configure(parser: argparse.ArgumentParser) -> None:
    age = f"${pruning.AGE_VARIABLE}, else {pruning.DEFAULT_AGE}"
    size = f"${upkeep.SIZE_VARIABLE}, else {upkeep.DEFAULT_SIZE}"
    add = parser.add_argument
    add(
        "--older-than",
        metavar="WHEN",
        help=f"remove what is older than this age (12h, 7d, 2w) or date (default: {age})",
    )
    add(
        "--max-size",
        metavar="SIZE",
        help=f"the most to keep for each worktree, such as 500M (default: {size})",
    )
    add("--all", action="store_true", help="every project on this machine, deleted ones too")
    add("-n", "--dry-run", action="store_true", help="say what would go, and remove nothing")


def run(args: argparse.Namespace) -> int:
    limits = Retention.of(args.older_than, args.max_size)
    projects = _projects(args.all)
    for project in projects:
        try:
            result = pruning.prune(project, limits, dry_run=args.dry_run)
        except OSError as error:
            why = cause_and_way_out(error, "Check its rights.")
            raise HoldsupError(f"cannot prune {project.state}: {why}") from None
        name = f"{one_line(project.name)}: " if args.all or len(projects) > 1 else ""
        print(name + "\n".join(_account(result, args.dry_run)))
    return 0


def _projects(everywhere: bool) -> list[Project]:
    if everywhere:
        return list(map(pruning.project_in, Sources.everywhere().current_states()))
    here, *others = (each.project for each in all_worktrees(Project.at(Path.cwd())))
    return [here, *(each for each in others if each.state.is_dir())]


def _account(result: Pruned, dry_run: bool) -> Iterator[str]:
    freed = (+result.freed).most_common()
    verb = "Would free" if dry_run else "Freed"
    at_most = "up to " if dry_run and SNAPSHOTS in result.freed else ""
    if freed:
        yield f"{verb} {at_most}{_size(result.freed.total())}, leaving {_size(result.left)}."
        yield from (f"  {_size(size):>9}  {kind}" for kind, size in freed)
    else:
        yield f"Nothing to free; {_size(result.left)} is kept."
    if result.open_sessions:
        yield f"Kept the files of {counted(result.open_sessions, 'open session')}."
    if result.busy:
        yield "Kept the snapshots, which a running holdsup is using. Prune again when it ends."


def _size(size: float) -> str:
    for unit, power in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if size >= 1 << power:
            return f"{size / (1 << power):.1f} {unit}"
    return f"{size} B"
