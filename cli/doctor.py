"""Say what can be verified here, with which agents, and what is missing."""

import argparse
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from ..core.project import Project
from ..evidence.base import choose_base
from ..evidence.workspaces import abilities
from ..verdicts.survey import survey
from ..wrapper import agents
from .terminal import print_receipt

Row = tuple[str, str]  # "ok", "missing" or "-", and the words

_WHEN = {"always": "", "claimed": " (when claimed)", "requested": " (on request)"}
_NOTHING_TO_RUN = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits 3 where no check can run here."


def run(args: argparse.Namespace) -> int:
    project = Project.at(Path.cwd())
    checks = list(_checks(project))
    sections = {
        f"Project {project.root}": _project(project),
        "Checks": checks,
        "Where checks run": _isolation(),
        "Agents": _agents(),
    }
    for title, rows in sections.items():
        print_receipt("\n".join([title, *(f"  {mark:7}  {words}" for mark, words in rows), ""]))
    return 0 if any(mark == "ok" for mark, _ in checks) else _NOTHING_TO_RUN


def _project(project: Project) -> Iterator[Row]:
    base, _ = choose_base(project.root, None, None)
    if base.commit:
        yield "ok", f"base: {base.description}"
    else:
        yield "missing", "a git commit; without a base, `verify` cannot see tampering with tests"
    if os.access(project.folder(), os.W_OK):
        yield "ok", f"history: {project.state}"
    else:
        yield "missing", f"{project.state} cannot be written; set HOLDSUP_HOME"


def _checks(project: Project) -> Iterator[Row]:
    surveyed = survey(project)
    for each in surveyed:
        check = each.check
        how = "configured" if each.configured else "detected"
        where = "" if check.cwd == "." else f" in {check.cwd}"
        words = f"{check.kind or check.name}, {how}: {check.command}{where}{_WHEN[check.when]}"
        yield ("missing", f"{words}; {each.missing}") if each.missing else ("ok", words)
    if not any(each.check.when == "always" for each in surveyed):
        yield "missing", "tests; run `holdsup init` and add your command, or give --check to `wrap`"


def _isolation() -> Iterator[Row]:
    able = abilities()
    if able.bubblewrap:
        yield "ok", "bubblewrap: exact copies, --isolated, and the sandbox of an agent that has one"
    else:
        yield "missing", "a working bubblewrap; checks run in a plain copy, outside any sandbox"
    if able.container:
        yield "ok", f"{able.container}: --isolated with an image set under [isolation]"


def _agents() -> Iterator[Row]:
    for program in agents.WRAPPED.values():
        if path := shutil.which(program):
            yield "ok", f"holdsup wrap -- {program}  ({path})"
        else:
            yield "-", f"{program} is not on PATH"
    yield "ok", "any other command, read from its screen"
