"""Verify one message against the working tree, or against logs."""

import math
import os
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Base, Verdict
from ..evidence.checks import Check
from .config.loading import config_on_disk, named_config
from .config.policy import Policy
from .task import Task

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """What `verify` and `gate` share. Each is a flag of theirs; `checks` is `--with`."""

    command: Sequence[str] | str
    checks: Sequence[str]
    cwd: StrPath | None
    config: StrPath | None
    timeout: float | None
    require_claim: bool
    allow_preexisting: bool
    isolated: bool
    trust: bool
    fail_fast: bool
    quick: bool
    coverage: bool
    coverage_files: Sequence[StrPath]
    on_output: Callable[[bytes], None] | None  # gets the checks' output, and b"" during silence


def verify(
    message: str = "",
    *,
    evidence: Sequence[StrPath] = (),
    base: str | None = None,
    from_commit: str | None = None,
    label: str | None = None,
    **options: Unpack[Options],
) -> Verdict:
    """Check a message, record the verdict and return it. Bad input raises `HoldsupError`.

    The arguments are the flags of `holdsup verify`.
    """
    task = new_task(message, **options)
    if evidence and task.given:
        raise HoldsupError("a log and a command were both given. Give one of them.")
    if evidence and (task.quick or task.coverage or task.coverage_files):
        raise HoldsupError("--quick and --coverage need a run, and a log was given. Drop one.")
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


def new_task(message: str = "", **options: Unpack[Options]) -> Task:
    """Check the options. The task has no source or base yet."""
    if unknown := options.keys() - Options.__annotations__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    cwd, config, timeout = options.get("cwd"), options.get("config"), options.get("timeout")
    command, checks = options.get("command"), options.get("checks", ())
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
        isolated=options.get("isolated", False),
        allow_preexisting=options.get("allow_preexisting", False),
        require_claim=options.get("require_claim", False),
        trust=options.get("trust", False),
        fail_fast=options.get("fail_fast", False),
        quick=options.get("quick", False),
        coverage=options.get("coverage", False),
        coverage_files=[Path(each).absolute() for each in options.get("coverage_files", ())],
        config_is_named=bool(config),
        on_output=options.get("on_output") or (lambda chunk: None),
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
