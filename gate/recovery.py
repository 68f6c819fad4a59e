"""The look for unfinished work that every command starts with. It imports next to nothing."""

import os
from pathlib import Path

from ..core.errors import HoldsupError
from ..core.project import Project


def pending_path(project: Project) -> Path:
    return project.state / "applies" / "pending.json"


def recover(cwd: str | os.PathLike[str] | None = None) -> list[str]:
    """Finish or undo an apply or a rollback that was cut off, and say what was done."""
    try:
        project = Project.at(Path(cwd or "."))
        if not pending_path(project).exists():
            return []
    except OSError:
        return []
    from .transaction import Transactions

    try:
        with Transactions(project) as transactions:
            return transactions.recovered
    except (HoldsupError, OSError) as error:  # no reason to stop an agent, or a look at the log
        return [str(error)]
