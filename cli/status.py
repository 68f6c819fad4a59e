"""Show each worktree's latest verdict and open findings. It exits 0, whatever the verdict."""

import argparse
import contextlib
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..history.artifacts import is_checking
from ..history.lines import Record
from ..history.lookup import latest_word
from .terminal import paint

# A prompt runs or expands what it is given, so --short prints only these, never stored text.
SIGNS = {
    "verified": "✓",
    "accepted": "✓",
    "blocked": "✗",
    "review": "?",
    "checking": "●",
    "interrupted": "!",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-s",
        "--short",
        action="store_true",
        help="print only a sign and a word, for a shell prompt",
    )


def run(args: argparse.Namespace) -> int:
    if not args.short:
        from .standings import print_standings

        print_standings(Project.at(Path.cwd()), SIGNS)
        return 0
    with contextlib.suppress(HoldsupError, OSError):  # a prompt is no place for errors
        project = Project.at(Path.cwd())
        if record := latest_word(project.state):
            state, is_false = _state(project, record)
            print(SIGNS[state], "false claim" if is_false else paint(state))
    return 0


def _state(project: Project, record: Record) -> tuple[str, bool]:
    """As `standing` gives it, which is loaded only once an acceptance can have changed it."""
    data = record.data
    if record.kind == "turn":
        return "checking" if is_checking(project.state, record.id) else "interrupted", False
    status = str(data.get("status"))
    if status != "verified" and data.get("findings"):
        from ..verdicts.consent import has_consent_since

        if has_consent_since(project, data):
            from ..verdicts.standing import of_record

            now = of_record(project, record)
            return now.state or "review", now.false_claim
    return status if status in SIGNS else "review", bool(data.get("false_claim"))
