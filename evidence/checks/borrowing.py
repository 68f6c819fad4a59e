"""A check in a linked worktree that has no environment of its own."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...core.records import CheckKind, CheckResult, Outcome
from ...core.worktrees import worktrees_of
from ..languages.environments import environments
from ..languages.lending import lender_of
from ..runners import runner_named
from ..source import Source
from ..workspaces import Workspace
from ..workspaces.loans import Lack, lacks_of
from .check import Check
from .environment import project_environment
from .expansion import Expansion, expand, kind_of
from .running import Job, run_check


def needs_a_copy(check: Check, root: Path, source: Source) -> bool:
    """In place, such a check would find no packages, or another checkout's code and settings."""
    if any(each.offered or not check.in_place for each in _felt_by(check, root, source)):
        return True
    if not check.in_place and _would_meet_another(check, root, source):
        return True
    main = lender_of(root)
    return bool(main and _loads_from(main, root, check.cwd))


def _would_meet_another(check: Check, root: Path, source: Source) -> bool:
    """Tools look upward for their settings, and runners collect the tests of a worktree below."""
    others = [each for each in worktrees_of(root) if each != root]
    if any(map(root.is_relative_to, others)):
        return True
    has_one_below = any(each.is_relative_to(root) for each in others)
    return has_one_below and kind_of(check, expand(check, source)) is CheckKind.TESTS


def _loads_from(main: Path, root: Path, cwd: str) -> bool:
    """An environment that was copied from the main checkout still leads there."""
    variables = project_environment(root, cwd)
    programs = variables["PATH"].split(os.pathsep)[:1]
    for redirection in (each.redirection for each in environments()):
        for folder in redirection.environments_in_use(programs, variables):
            if redirection.leads_to(folder, main) and not redirection.leads_to(folder, root):
                return True
    return False


def run_with_loans(
    job: Job, workspace: Workspace, on_output: Callable[[bytes], None]
) -> list[CheckResult]:
    """As `run_check`. The results say what was borrowed, or what to run."""
    check = job.check
    lacks = [] if workspace.is_clean else _felt_by(check, job.root, job.source)
    if refused := next((each for each in lacks if each.objection), None):
        kind = kind_of(check, expand(check, job.source))
        detail = (
            f"this worktree has no packages installed, and {refused.objection}; {refused.remedy}"
        )
        on_output(f"{detail}\n".encode())
        return [CheckResult(check.name, kind, Outcome.ERROR, detail=detail, command=check.command)]
    first, *others = run_check(job, workspace, on_output)
    lent = [each for each in lacks if each.is_lent]
    if lent and workspace.folder != job.root:
        first = replace(first, notes=(*first.notes, _note(lent)))
    if lacks and first.outcome is Outcome.ERROR:
        advice = f"this worktree has no packages installed; {(lent or lacks)[0].remedy}"
        first = replace(first, detail=f"{first.detail.rstrip('.')} ({advice})")
    return [first, *others]


def _note(lent: list[Lack]) -> str:
    outermost = {each.lending: each for each in reversed(lent)}.values()
    borrowed = (f"the main checkout's {each.path} ({each.agreed})" for each in outermost)
    return f"this worktree has no packages installed, so it borrowed {' and '.join(borrowed)}"


def _felt_by(check: Check, root: Path, source: Source | None) -> list[Lack]:
    """Of a command whose tools we do not know, every environment within its reach."""
    if not (lacks := lacks_of(root)):
        return []
    expansion, cwd = expand(check, source), Path(check.cwd)
    around = [each for each in lacks if cwd.is_relative_to(each.folder)]
    below = [each for each in lacks if each not in around and each.folder.is_relative_to(cwd)]
    named = [each for each in below if _names(expansion, each.folder.relative_to(cwd))]
    used = [each for each in (*around, *named) if _uses(expansion, each)]
    return used if used or expansion.runners else around + below


def _names(expansion: Expansion, folder: Path) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(str(folder))}(?![\w.-])", expansion.text))


def _uses(expansion: Expansion, lack: Lack) -> bool:
    lending = lack.lending
    if any(runner_named(each.name).ecosystem == lending.ecosystem for each in expansion.runners):
        return True
    programs = {
        Path(word).name for step in expansion.steps for word in (*step.launcher, step.program)
    }
    installed = lack.offered and lack.offered / lending.program_folder
    return any(
        re.fullmatch(lending.programs, name) or (installed and os.path.lexists(installed / name))
        for name in programs
        if name
    )
