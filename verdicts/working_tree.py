"""Bind a one-shot task to the working tree, its base and the base's config, and decide it."""

import os
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.errors import HoldsupError
from ..core.records import Base, Verdict, new_id
from ..evidence.git import resolve_commit
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from ..evidence.workspaces import require
from .config.loading import config_in, trusted_config
from .config.policy import Policy
from .pipeline import decide
from .recording import save_diff
from .task import Task


def decide_on_working_tree(task: Task, base: Base, **stamp: Any) -> Verdict:
    with _usable_state(task):
        stamp |= _take_snapshots(task, base)
        require(task.confinement)
        return decide(task, **stamp)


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
