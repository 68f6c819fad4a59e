"""Read the journals of all of a repository's worktrees as one, without DuckDB."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import Json
from ..core.worktrees import Repository
from .decoding import time_of
from .ids import by_id
from .lines import Record
from .lookup import FIRST_STEPS, latest_record, mentioning
from .worktrees import Worktree, recall_unnoted, worktrees

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Found(NamedTuple):
    project: Project  # the worktree whose journal holds it
    record: Record

    @property
    def place(self) -> str:
        branch = self.record.data.get("branch")
        return f"{self.project.root} (branch {branch})" if branch else str(self.project.root)


def all_worktrees(project: Project) -> list[Worktree]:
    """With the one that we are in first."""
    recall_unnoted(project)
    return sorted(worktrees(project), key=lambda each: each.project != project)


def find_anywhere(project: Project, id: str | None, *kinds: str) -> Found:
    """The record whose id is or starts with `id`, in any worktree; by default, this one's latest.

    Another worktree's latest says nothing about this source, so it is only pointed out.
    """
    kind = " or ".join(kinds)
    if not id:
        latest = latest_anywhere(project, *kinds)
        if latest.project == project:
            return latest
        raise HoldsupError(
            f"{project.name} has no {kind} of its own yet. {FIRST_STEPS[kinds[0]]} "
            f"The id {latest.record.id} gives the latest of {latest.place}."
        )
    candidates = (
        (record.id, Found(each.project, record))
        for each in all_worktrees(project)
        for record in mentioning(each.project.state, id, *kinds)
    )
    if found := by_id(id, candidates, "ids"):
        return found
    name = Repository.of(project).name
    raise HoldsupError(f"{name} has no {kind} {id}. `holdsup log` lists the verdicts.")


def latest_anywhere(project: Project, *kinds: str) -> Found:
    """This worktree's latest. Where it has none, the latest of the others."""
    if own := latest_record(project.state, *kinds):
        return Found(project, own)
    latest = (
        (each.project, latest_record(each.project.state, *kinds)) for each in all_worktrees(project)
    )
    if others := [Found(other, record) for other, record in latest if record]:
        return max(others, key=lambda found: time_of(found.record.data) or _LONG_AGO)
    raise HoldsupError(f"{project.name} has no {' or '.join(kinds)} yet. {FIRST_STEPS[kinds[0]]}")


def in_order(journals: Iterable[Iterable[Json]]) -> Iterator[Json]:
    """Oldest first, though the records of one journal always keep their order."""
    return heapq.merge(*journals, key=lambda data: time_of(data) or _LONG_AGO)


def as_of_repository(verdict: Json, worktree: Worktree, name: str) -> Json:
    """Release 0.1 and `audit` store a linked worktree's own name as the project's."""
    if worktree.is_main or verdict.get("worktree") or verdict.get("project") != worktree.name:
        return verdict
    return verdict | {"project": name, "worktree": worktree.name}
