"""Say what can be verified here, what is installed, and what is missing."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..core.project import Project
from ..evidence.base import choose_base
from ..evidence.workspaces import Confinement, abilities
from ..evidence.workspaces.confinement import sandboxes_by_mounts
from ..evidence.workspaces.diagnosis import why_no_sandbox, why_not_bubblewrap
from ..evidence.workspaces.loans import lacks_of
from ..evidence.workspaces.sandboxes import system_sandbox
from ..verdicts.config.loading import config_on_disk
from ..verdicts.survey import Surveyed, candidates, survey
from ..wrapper import agents
from ..wrapper.install.changes import shown
from ..wrapper.install.installed import (
    MCP_SERVER,
    Installed,
    installed_for,
    installed_for_git,
    obstacle_for,
)
from ..wrapper.install.plans import suggested_command
from .terminal import print_receipt

Row = tuple[str, str]  # "ok", "missing", "error" or "-", and the words

_WHEN = {"always": "", "claimed": " (when claimed)", "requested": " (on request)"}
_NOTHING_TO_RUN = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--run",
        dest="tries",
        action="store_true",
        help="also run the checks once; no verdict is recorded",
    )
    parser.epilog = (
        "Exits 3 if no check can run here. With --run, it exits 1 if a check fails, "
        "and 3 if one gives no result."
    )


def run(args: argparse.Namespace) -> int:
    project = Project.at(Path.cwd())
    surveyed = survey(project)
    checks = list(_checks(surveyed, project))
    sections = {
        f"Project {project.root}": _project(project),
        "Checks": checks,
        "Where checks run": _isolation(),
        "Agents": [*_agents(project.root), *_examiner(project.root)],
    }
    for title, rows in sections.items():
        print_receipt("\n".join([title, *(f"  {mark:7}  {words}" for mark, words in rows), ""]))
    if args.tries and surveyed:
        from .doctor_run import try_and_report

        return try_and_report(project, [each.check for each in surveyed])
    return 0 if any(mark == "ok" for mark, _ in checks) else _NOTHING_TO_RUN


def _project(project: Project) -> Iterator[Row]:
    base, _ = choose_base(project.root, None, None)
    if base.commit:
        yield "ok", f"base: {base.description}"
    else:
        yield "missing", "a git commit; without one, `verify` cannot see tampering with tests"
    if os.access(project.folder(), os.W_OK):
        yield "ok", f"history: {project.state}"
    else:
        yield "missing", f"{project.state} cannot be written; set HOLDSUP_HOME"
    for lack in lacks_of(project.root):
        if lack.is_lent:
            yield "ok", f"{lack.path}: borrowed from the main checkout, since {lack.agreed}"
        elif lack.objection:
            yield "missing", f"{lack.path} in this worktree, and {lack.objection}; {lack.remedy}"


def _checks(surveyed: Sequence[Surveyed], project: Project) -> Iterator[Row]:
    for each in surveyed:
        check = each.check
        how = "configured" if each.configured else "detected"
        if check.written_in:
            how = f"from {check.written_in}"
        where = "" if check.cwd == "." else f" in {check.cwd}"
        words = f"{check.kind or check.name}, {how}: {check.command}{where}{_WHEN[check.when]}"
        yield ("missing", f"{words}; {each.missing}") if each.missing else ("ok", words)
    if not any(each.check.when == "always" for each in surveyed):
        yield "missing", "tests; run `holdsup init` and add your command, or give --check to `wrap`"
        if found := candidates(project):
            yield "-", found


def _isolation() -> Iterator[Row]:
    able = abilities()
    if able.bubblewrap:
        yield "ok", "bubblewrap: checks run in a mounted copy, and --isolated works"
    elif sys.platform == "linux":
        yield (
            "missing",
            f"a working bubblewrap, so checks run in a plain copy; {why_not_bubblewrap()}",
        )
    else:
        yield "ok", "checks run in a copy at a path of its own"
    yield _sandbox()
    if able.container:
        yield "ok", f"{able.container}: --isolated can use it, if [isolation] names an image"


def _sandbox() -> Row:
    checks = "a sandboxed agent's checks"
    if sandboxes_by_mounts(Confinement()):
        return "ok", f"bubblewrap confines {checks}"
    sandbox = system_sandbox()
    if not sandbox:
        return "missing", f"a sandbox, so {checks} have your full rights; {why_no_sandbox()}"
    words = f"{sandbox.name} confines {checks}"
    lacks = [f"can {gap}" for gap in sandbox.gaps(network=False, in_place=False)]
    if not sandbox.allows_renames:
        lacks.append("cannot move a file to another folder")
    return ("-", f"{words}, but here they {' and '.join(lacks)}") if lacks else ("ok", words)


def _agents(root: Path) -> Iterator[Row]:
    absent: list[str] = []
    for agent in agents.load_all():
        program = agents.WRAPPED.get(agent.name)
        found = list(installed_for(agent, root))
        yield from (_installed(agent.title, each) for each in found)
        if any(each.what != MCP_SERVER for each in found):
            if obstacle := obstacle_for(agent, root):
                yield "error", f"{agent.title}: {obstacle}"
        elif not (found or (program and shutil.which(program))):
            absent += [program] if program else []
        elif agent.has_hooks:
            yield "-", f"{agent.title}: no hooks installed; run `{suggested_command(agent, root)}`"
        else:
            yield "ok", f"{agent.title}: it has no hooks; run it as `holdsup wrap -- {program}`"
    if hook := installed_for_git(root):
        yield _installed("git", hook)
    elif (root / ".git").exists():
        yield "-", "git: no pre-commit hook; `holdsup install git` adds one"
    if absent:
        yield "-", f"not on PATH: {', '.join(absent)}"
    yield "ok", "any agent works without hooks, as `holdsup wrap -- COMMAND`"


def _examiner(root: Path) -> Iterator[Row]:
    examiner = config_on_disk(root).parse().examiner
    if not examiner:
        return
    from ..wrapper.examiner.naming import agent_named, why_unusable

    agent = agent_named(examiner)
    if not agent:
        yield "-", "examiner: a command, which is not tried here"
    elif why := why_unusable(agent):
        yield "missing", why
    else:
        yield "ok", f"examiner: {agent.title} is installed; its login is not tried here"


def _installed(title: str, each: Installed) -> Row:
    words = f"{title}: {each.what}, {each.scope} ({shown(each.path)})"
    if each.trouble:
        return "error", f"{words}: {each.trouble}"
    if each.misses_new_worktrees:
        return "ok", f"{words}; not committed, so a new worktree lacks them"
    return "ok", words
