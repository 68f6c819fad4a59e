"""All or nothing. The plan is stored first; the journal's record is the moment that it counts.

Cut off before that record, the work is undone. Cut off after it, the work stands.
"""

from contextlib import ExitStack, suppress
from typing import Self

from ..core.disk import cause_and_way_out, lack_of_room
from ..core.errors import HoldsupError
from ..core.locks import locked
from ..core.project import Project
from ..core.text import listing
from ..evidence.git import resolve_commit
from ..history.journal import Journal
from .branches import create_branch
from .disk import Disk
from .ledger import Ledger, Operation
from .refusal import Refusal

JOURNAL_KIND = "gate"


class Unfinished(HoldsupError):
    """The tree is half changed, and stays so until the cause is mended."""


class Transactions:
    """The right to change a project, held by one process at a time."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.ledger = Ledger(project)
        self.disk = Disk(project.root)
        self.recovered: list[str] = []
        self._journal = Journal(project.state)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(locked(self.ledger.lock))
            if operation := self.ledger.pending():
                self.recovered = self._settle(operation)
                if self.ledger.pending():
                    raise HoldsupError(
                        f"cannot write in {self.ledger.lock.parent}. "
                        "Check its rights and free space."
                    )
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def carry_out(self, operation: Operation) -> None:
        """Raises `Refusal`, with every path as it was, where any part cannot be done."""
        self.ledger.begin(operation)
        try:
            if operation.branch and operation.commit:
                create_branch(self.project.root, operation.branch, operation.commit)
            elif moved := self.disk.move(operation.steps, self.ledger.content, _draft(operation)):
                raise Refusal(f"{listing(moved)} changed at the last moment.")
            self.record(operation, "done")
        except (OSError, HoldsupError) as error:
            self._settle(operation)
            if not self._stands(operation):
                cause = cause_and_way_out(error, "") if lack_of_room(error) else error
                raise Refusal(f"A write failed: {cause}") from None
        except BaseException:
            self._settle(operation)
            raise
        else:
            self._complete(operation)

    def record(self, operation: Operation, outcome: str, reason: str = "") -> None:
        entry = operation.to_json() | {"outcome": outcome, "reason": reason}
        self._journal.append(JOURNAL_KIND, entry)

    def _complete(self, operation: Operation) -> None:
        with suppress(OSError):  # the work stands, and the next command files it
            self.ledger.complete(operation)

    def _stands(self, operation: Operation) -> bool:
        records = self._journal.read(JOURNAL_KIND)
        return any((r.get("id"), r.get("outcome")) == (operation.id, "done") for r in records)

    def _settle(self, operation: Operation) -> list[str]:
        name = f"{operation.action} {operation.id}"
        made = operation.branch and resolve_commit(
            self.project.root, f"refs/heads/{operation.branch}"
        )
        if made and made == operation.commit and not self._stands(operation):
            self.record(operation, "done")
        if self._stands(operation):
            self._complete(operation)
            return [f"{name} was cut off at its end, and is now complete."]
        steps = [step.reversed() for step in operation.steps]
        try:
            kept = self.disk.move(steps, self.ledger.content, _draft(operation))
        except OSError as error:
            raise Unfinished(
                f"{name} was cut off and cannot be undone yet: {error}. "
                "Fix that; the next holdsup command tries again."
            ) from None
        left = (
            f"These files were left alone, since you have edited them: {listing(kept)}."
            if kept
            else ""
        )
        try:
            self.record(operation, "undone", left)
        except (OSError, HoldsupError):
            left += " The journal could not record this."
        self.ledger.abandon()
        return [f"{name} was cut off, and has been undone. {left}".strip()]


def _draft(operation: Operation) -> str:
    return f".holdsup-{operation.id}"
