"""Verify one message against the working tree, or against logs."""

import math
import os
import shlex
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Base, Verdict, new_id
from ..evidence.base import choose_base
from ..evidence.checks import Check
from ..evidence.git import resolve_commit
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from ..evidence.workspaces import require
from .config.loading import config_in, config_on_disk, named_config, trusted_config
from .config.policy import Policy
from .recording import save_diff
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
    on_output: Callable[[bytes], None] | None = None,
) -> Verdict:
    """Check a message, record the verdict and return it. Bad input raises `HoldsupError`.

    The arguments are the flags of `holdsup verify`. `on_output` gets what the checks print, and
    b"" while they are silent.
    """
    folder = existing_folder(cwd)
    project = Project.at(folder)
    if command and evidence:
        raise HoldsupError("a log and a command were both given. Give one of them.")
    if timeout is not None and not 0 < timeout < math.inf:
        raise HoldsupError(f"the timeout is {timeout:g}. Give a number of seconds above 0.")
    task = Task(
        project,
        commit_message(project, from_commit) if from_commit else message,
        policy=(named_config(Path(config)) if config else config_on_disk(project.root)).parse(),
        cwd=folder.relative_to(project.root).as_posix(),
        requested=checks,
        timeout=timeout,
        isolated=isolated,
        allow_preexisting=allow_preexisting,
        require_claim=require_claim,
        config_is_named=bool(config),
        on_output=on_output or (lambda chunk: None),
    )
    from .pipeline import decide

    if evidence:
        from ..evidence.logs import read_logs
        from .runs import redacted

        task.logs = [redacted(each) for each in read_logs([os.fspath(e) for e in evidence], folder)]
        return decide(task, label=label, base=Base("none, since logs were given"))
    task.given = _given_check(command, task.cwd) if command else None
    _require_known(checks, task.policy)
    chosen, task.notes = choose_base(project.root, base, from_commit)
    with _usable_state(task):
        stamp = _take_snapshots(task, chosen)
        require(task.confinement)
        return decide(task, label=label, **stamp)


def existing_folder(cwd: StrPath | None) -> Path:
    folder = Path(cwd or ".").resolve()
    if not folder.is_dir():
        raise HoldsupError(f"{cwd} is not a folder. Give the folder of the project to check.")
    return folder


def commit_message(project: Project, ref: str) -> str:
    from ..evidence.base import require_commit
    from ..evidence.git import git

    commit = require_commit(project.root, ref, "--from-commit")
    return git(project.root, "show", "-s", "--no-show-signature", "--format=%B", commit) or ""


def _given_check(command: Sequence[str] | str, cwd: str) -> Check:
    words = [command] if isinstance(command, str) else list(command)
    # One word with spaces in it is a line for the shell, unless it names a program.
    is_line = len(words) == 1 and not Path(words[0]).is_file()
    line = words[0] if is_line else shlex.join(words)
    return Check(line, line, cwd=cwd)


def _require_known(names: Sequence[str], policy: Policy) -> None:
    known = [check.name for check in policy.checks]
    if unknown := [name for name in names if name not in known]:
        offered = ", ".join(known) or "none"
        raise HoldsupError(f"the config has no check named {unknown[0]}. It has: {offered}.")


@contextmanager
def _usable_state(task: Task) -> Generator[None]:
    """Snapshots need somewhere to live, even where the state folder cannot be written."""
    try:
        usable = os.access(task.project.folder(), os.W_OK)
    except OSError:
        usable = False
    if usable:
        yield
        return
    import tempfile

    task.notes.append(
        f"Warning: {task.project.state} cannot be written, so this verdict is not in the history. "
        "Set HOLDSUP_HOME to a folder that can."
    )
    with tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as scratch:
        task.project = replace(task.project, state=Path(scratch))
        yield


def _take_snapshots(task: Task, base: Base) -> dict[str, Any]:
    """Bind the task to its source, base and config, and return what the verdict says of them."""
    snapshots, root = Snapshots(task.project), task.project.root
    try:
        task.source = snapshots.take()
        task.base = snapshots.of_commit(base.commit) if base.commit else None
    except (HoldsupError, OSError) as error:
        task.source = None
        task.doubts.append(f"The source could not be recorded: {error}")
        return {"base": base}
    head = resolve_commit(root, "HEAD")
    at_head = task.base if head == base.commit else head and snapshots.of_commit(head)
    verdict_id = new_id()
    if task.base:
        save_diff(snapshots, verdict_id, task.base, task.source)
        if not task.config_is_named and not trusted_config(task.project):
            _use_base_config(task, Source(snapshots, task.base))
    return {
        "id": verdict_id,
        "base": replace(base, digest=task.base),
        "commit": head,
        "dirty": task.source != at_head if head else None,
    }


def _use_base_config(task: Task, base: Source) -> None:
    try:
        task.policy = config_in(base.text).parse()
    except HoldsupError as error:
        task.policy = Policy()
        task.notes.append(f"The base's config is not valid, so the defaults hold: {error}")
