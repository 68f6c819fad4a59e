"""Verify one message against the working tree, or against logs."""

import math
import os
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Base, Verdict
from ..evidence.checks import Check
from .config.loading import config_on_disk, named_config
from .config.policy import Policy
from .task import Task

StrPath = str | os.PathLike[str]


def verify(
    message: str = "",
    *,
    command: Sequence[str] | str = (),
    evidence: Sequence[StrPath] = (),
    checks: Sequence[str] = (),
    base: str | None = None,
    from_commit: str | None = None,
    cwd: StrPath | None = None,
    config: StrPath | None = None,
    label: str | None = None,
    timeout: float | None = None,
    require_claim: bool = False,
    allow_preexisting: bool = False,
    isolated: bool = False,
    trust: bool = False,
    fail_fast: bool = False,
    quick: bool = False,
    coverage: bool = False,
    coverage_files: Sequence[StrPath] = (),
    on_output: Callable[[bytes], None] | None = None,
) -> Verdict:
    """Check a message, record the verdict and return it. Bad input raises `HoldsupError`.

    The arguments are the flags of `holdsup verify`. `on_output` gets what the checks print, and
    b"" while they are silent.
    """
    if command and evidence:
        raise HoldsupError("a log and a command were both given. Give one of them.")
    if evidence and (quick or coverage or coverage_files):
        raise HoldsupError("--quick and --coverage need a run, and a log was given. Drop one.")
    task = new_task(
        message,
        command=command,
        checks=checks,
        cwd=cwd,
        config=config,
        timeout=timeout,
        require_claim=require_claim,
        allow_preexisting=allow_preexisting,
        isolated=isolated,
        trust=trust,
        fail_fast=fail_fast,
        quick=quick,
        coverage=coverage,
        coverage_files=coverage_files,
        on_output=on_output,
    )
    project = task.project
    if from_commit:
        task.message = commit_message(project, from_commit)
    # Each way imports only its own half: a log is judged in a fraction of a second.
    if evidence:
        from ..evidence.logs import read_logs
        from .pipeline import decide
        from .recording import redacted

        logs = read_logs([os.fspath(each) for each in evidence], project.root / task.cwd)
        task.logs = [redacted(each) for each in logs]
        return decide(task, label=label, base=Base("none, since logs were given"))
    from ..evidence.base import choose_base
    from .working_tree import decide_on_working_tree

    chosen, task.notes = choose_base(project.root, base, from_commit)
    return decide_on_working_tree(task, chosen, label=label)


def new_task(
    message: str = "",
    *,
    command: Sequence[str] | str = (),
    checks: Sequence[str] = (),
    cwd: StrPath | None = None,
    config: StrPath | None = None,
    timeout: float | None = None,
    require_claim: bool = False,
    allow_preexisting: bool = False,
    isolated: bool = False,
    trust: bool = False,
    fail_fast: bool = False,
    quick: bool = False,
    coverage: bool = False,
    coverage_files: Sequence[StrPath] = (),
    on_output: Callable[[bytes], None] | None = None,
) -> Task:
    """Check the options that `verify` and `gate` share. The task has no source or base yet."""
    folder = Path(cwd or ".").resolve()
    if not folder.is_dir():
        raise HoldsupError(f"{cwd} is not a folder. Give the folder of the project to check.")
    if timeout is not None and not 0 < timeout < math.inf:
        raise HoldsupError(f"the timeout is {timeout:g}. Give a number of seconds above 0.")
    project = Project.at(folder)
    inside = folder.relative_to(project.root).as_posix()
    policy = (named_config(Path(config)) if config else config_on_disk(project.root)).parse()
    _require_known(checks, policy)
    return Task(
        project,
        message,
        policy,
        cwd=inside,
        given=_given_check(command, inside) if command else None,
        requested=checks,
        timeout=timeout,
        isolated=isolated,
        allow_preexisting=allow_preexisting,
        require_claim=require_claim,
        trust=trust,
        fail_fast=fail_fast,
        quick=quick,
        coverage=coverage,
        coverage_files=[Path(each).absolute() for each in coverage_files],
        config_is_named=bool(config),
        on_output=on_output or (lambda chunk: None),
    )


def commit_message(project: Project, ref: str) -> str:
    from ..evidence.base import require_commit
    from ..evidence.git import git

    commit = require_commit(project.root, ref, "--from-commit")
    return git(project.root, "show", "-s", "--no-show-signature", "--format=%B", commit) or ""


def _given_check(command: Sequence[str] | str, cwd: str) -> Check:
    words = [command] if isinstance(command, str) else list(command)
    # One word with spaces in it is a line for the shell, unless it names a program.
    is_line = len(words) == 1 and not os.path.isfile(words[0])  # noqa: PTH113
    line = words[0] if is_line else shlex.join(words)
    return Check(line, line, cwd=cwd)


def _require_known(names: Sequence[str], policy: Policy) -> None:
    known = [check.name for check in policy.checks]
    if unknown := [name for name in names if name not in known]:
        offered = ", ".join(known) or "none"
        raise HoldsupError(f"the config has no check named {unknown[0]}. It has: {offered}.")
