"""Bind a one-shot task to the working tree, its base and the base's config, and decide it."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.errors import HoldsupError
from ..core.records import Base, Verdict, new_id
from ..evidence.base import choose_base
from ..evidence.change import Change
from ..evidence.git import resolve_commit
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from ..evidence.workspaces import require
from .config.loading import config_in, trusted_config
from .config.policy import Policy
from .one_shot import new_task
from .pipeline import decide
from .recording import save_diff
from .task import Task


def decide_on_working_tree(task: Task, base: Base, **stamp: Any) -> Verdict:
    with _usable_state(task):
        snapshots = Snapshots(task.project)
        try:
            source = snapshots.take()
            base = replace(base, digest=snapshots.of_commit(base.commit) if base.commit else None)
        except (HoldsupError, OSError) as error:
            task.doubts.append(f"The source could not be recorded: {error}")
            return decide(task, base=base, **stamp)
        return decide_on(task, source, base, stamp)


def working_change(cwd: str | None, ref: str | None) -> tuple[Task, Change, Base]:
    """What the working tree changes, for the verbs that give no verdict."""
    task = new_task(cwd=cwd)
    base, _ = choose_base(task.project.root, ref, None)
    if not base.commit:
        raise HoldsupError(f"{task.project.root} has no commit to compare with. Commit once first.")
    snapshots = Snapshots(task.project)
    new = Source(snapshots, snapshots.take())
    old = Source(snapshots, snapshots.of_commit(base.commit))
    return task, Change(old, new, task.policy.is_test_side), replace(base, digest=old.digest)


def decide_on_candidate(task: Task, source: str, base: Base, **stamp: Any) -> Verdict:
    """Judge a proposed source. What the policy blocks is not executed; the rest runs in copies."""
    task.is_candidate = True
    return decide_on(task, source, base, {"origin": "gate"} | stamp)


def decide_on(task: Task, source: str, base: Base, stamp: dict[str, Any]) -> Verdict:
    """The policy is the base's, unless it was named or a session froze it."""
    snapshots = Snapshots(task.project)
    task.source, task.base = source, base.digest
    stamp = {"id": new_id(), "base": base} | stamp
    if head := resolve_commit(task.project.root, "HEAD"):
        is_base = head == base.commit and not task.is_candidate
        at_head = base.digest if is_base else snapshots.of_commit(head)
        stamp |= {"commit": head, "dirty": source != at_head}
    if base.digest:
        save_diff(snapshots, stamp["id"], base.digest, source)
        if not (task.config_is_named or task.frozen) and not trusted_config(task.project):
            _use_base_config(task, Source(snapshots, base.digest))
    require(task.confinement)
    return decide(task, **stamp)


@contextmanager
def _usable_state(task: Task) -> Generator[None]:
    """Snapshots need somewhere to live, even where the state folder cannot be written."""
    if not (warning := task.project.state_trouble):
        yield
        return
    import tempfile

    task.notes.append(warning)
    with tempfile.TemporaryDirectory(prefix="holdsup-", ignore_cleanup_errors=True) as scratch:
        task.project = replace(task.project, state=Path(scratch))
        yield


def _use_base_config(task: Task, base: Source) -> None:
    try:
        task.policy = config_in(base.text).parse()
    except HoldsupError as error:
        task.policy = Policy()
        task.notes.append(f"The base's config is not valid, so the defaults hold: {error}")
