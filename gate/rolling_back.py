"""Undo an apply, or a rollback."""

import os
import stat
from dataclasses import replace
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.text import listing
from ..history.ids import by_id
from .applying import with_execution
from .disk import Disk, Item, Step, is_folder, same
from .ledger import Ledger, Operation
from .refusal import Refusal
from .transaction import Transactions


def roll_back(id: str | None = None, cwd: str | os.PathLike[str] | None = None) -> Operation:
    """Undo what `id` did, by default the latest apply that stands, or raise `Refusal`."""
    with Transactions(Project.at(Path(cwd or "."))) as transactions:
        history = transactions.ledger.completed()
        target = _named(history, id) if id else _latest(history)
        operation = Operation("rollback", undoes=target.id)
        try:
            if undoer := undone_by(history).get(target.id):
                raise Refusal(f"{target.id} was already undone by rollback {undoer}.")
            operation = replace(operation, steps=_steps_back(transactions, target))
            transactions.carry_out(operation)
        except Refusal as refusal:
            transactions.record(operation, "refused", str(refusal))
            raise
    return operation


def operations(cwd: str | os.PathLike[str] | None = None) -> list[Operation]:
    return Ledger(Project.at(Path(cwd or "."))).completed()


def undone_by(history: list[Operation]) -> dict[str, str]:
    """For each operation that does not stand now, the rollback that took it away."""
    undone: dict[str, str] = {}
    for operation in reversed(history):
        if operation.undoes and operation.id not in undone:
            undone[operation.undoes] = operation.id
    return undone


def _latest(history: list[Operation]) -> Operation:
    undone = undone_by(history)
    origins: dict[str, str] = {}
    for operation in history:  # an apply that was put back is as recent as its return
        origins[operation.id] = origins.get(operation.undoes or "", operation.id)
    applies = {each.id: each for each in history if each.action == "apply"}
    for operation in reversed(history):
        if (origin := origins[operation.id]) in applies and origin not in undone:
            return applies[origin]
    raise HoldsupError(
        "no applied patch is left to undo. `holdsup rollback --list` shows them all."
    )


def _named(history: list[Operation], id: str) -> Operation:
    found = by_id(id, ((operation.id, operation) for operation in history), "ids")
    if found is None:
        raise HoldsupError(
            f"no apply or rollback starts with {id}. `holdsup rollback --list` shows them all."
        )
    if branch := found.branch:
        raise HoldsupError(
            f"{id} changed no file: it made the branch {branch}. Delete it with git."
        )
    return found


def _steps_back(transactions: Transactions, operation: Operation) -> tuple[Step, ...]:
    disk = transactions.disk
    steps: list[Step] = []
    edited: list[str] = []
    for step in operation.steps:
        found = disk.item(step.path)
        if same(found, step.after):
            steps.append(Step(step.path, found, _restored(step, found)))
        elif not same(found, step.before):
            edited.append(step.path)
    planned = {step.path for step in steps}
    edited += (step.path for step in steps if _is_crowded(disk, step, planned))
    if edited:
        raise Refusal(
            f"{listing(edited)} changed after {operation.action} {operation.id}, and a rollback "
            "would overwrite that. Undo the later change first."
        )
    for step in steps:
        if step.after and step.after.content:
            transactions.ledger.content(step.after.content)
    return (*_missing_folders(disk, steps, planned), *steps)


def _restored(step: Step, found: Item | None) -> Item | None:
    """Permissions that were changed since then stay as they are now."""
    old = step.before
    if old and found and found != step.after and old.kind == found.kind == "file":
        return replace(old, mode=with_execution(found.mode, bool(old.mode & stat.S_IXUSR)))
    return old


def _is_crowded(disk: Disk, step: Step, planned: set[str]) -> bool:
    """Whether something newer is in the way of what is to come back."""
    if not step.after:
        return False
    above = (str(folder) for folder in Path(step.path).parents[:-1])
    if any((i := disk.item(f)) and not is_folder(i) for f in above if f not in planned):
        return True
    inside = (disk.root / step.path).rglob("*") if is_folder(step.before) else ()
    return any(str(path.relative_to(disk.root)) not in planned for path in inside)


def _missing_folders(disk: Disk, steps: list[Step], planned: set[str]) -> list[Step]:
    needed = {str(f) for step in steps if step.after for f in Path(step.path).parents[:-1]}
    folder = Item("folder", stat.S_IMODE(disk.root.stat().st_mode))
    return [Step(path, None, folder) for path in sorted(needed - planned) if not disk.item(path)]
