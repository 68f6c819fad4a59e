"""Which environments a command needs."""

import re
from pathlib import Path

from ...core.commands import Step
from ...core.tools import ONLY_ASKING
from ..checks.check import Check
from ..checks.expansion import expand
from ..languages.installing import Installation, Installer, Machine
from ..logs import runners_named
from ..runners import runner_named
from ..source import Source, inside
from .machine import installers


def needed_by(command: str, cwd: str, source: Source, machine: Machine) -> list[Installation]:
    """Of a program that we do not know, all that its folder declares."""
    expansion = expand(Check("", command, cwd=cwd), source)
    placed = expansion.placed
    uses = [
        (each, _folder_of(step, at, each, source))
        for each in installers()
        for step, at in placed
        if _uses(step, each)
    ]
    unknown = [at for step, at in placed if _is_unknown(step, source, has_others=bool(uses))]
    is_known = any(step.tool for step, _ in placed)
    only_asks = all(ONLY_ASKING.intersection(step.arguments) for step, _ in placed)
    if not (uses or is_known or only_asks):
        unknown.append(cwd)
    uses += [(each, at) for each in installers() for at in unknown]
    found: dict[tuple[str, str], Installation] = {}
    for installer, folder in dict.fromkeys(uses):
        if installation := installer.installation(source, folder, machine):
            installation.expect([runner.name for runner in expansion.runners])
            found.setdefault((installation.tool, installation.folder), installation)
    return list(found.values())


def _uses(step: Step, installer: Installer) -> bool:
    runners = runners_named(" ".join(step.words)) if step.tool else ()
    if any(runner_named(each.name).ecosystem in installer.ecosystems for each in runners):
        return True
    names = (Path(word).name for word in (*step.launcher, step.program))
    return any(name and re.fullmatch(installer.programs, name) for name in names)


def _folder_of(step: Step, at: str, installer: Installer, source: Source) -> str:
    named = (inside(at, word) for word in step.values_of(*installer.folder_flags))
    return next(filter(source.has_folder, named), at)


def _is_unknown(step: Step, source: Source, *, has_others: bool) -> bool:
    """A program of the project's own, in which we found no known one."""
    if step.tool or any(_uses(step, each) for each in installers()):
        return False
    is_followed = has_others and bool(step.scripts)
    return step.path.removeprefix("./") in source and not is_followed
