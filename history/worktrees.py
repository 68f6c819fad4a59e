"""The worktrees whose journals make up one project's history."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..core.project import Project, state_home
from ..core.worktrees import (
    Repository,
    ask_git,
    branch_of,
    linked_roots,
    note_on,
    shared_git_folder,
)
from .journal import Journal
from .tail import newest_first

# Where agents and people put worktrees, other than beside the main checkout.
_USUAL_PLACES = (".claude/worktrees", ".gemini/worktrees", ".worktrees", "worktrees", ".")
_VERDICTS_ASKED = 20


@dataclass(frozen=True)
class Worktree:
    project: Project
    exists: bool
    is_main: bool

    @property
    def name(self) -> str:
        return self.project.root.name

    @property
    def branch(self) -> str | None:
        """As of now; of a removed worktree, the last that was recorded."""
        if self.exists:
            return branch_of(self.project.root)
        last = next(newest_first(self.project.state, "verdict", "turn"), None)
        branch = last and last.data.get("branch")
        return branch if isinstance(branch, str) else None


def worktrees(project: Project) -> list[Worktree]:
    """The main checkout, the others that exist, and then the removed ones that have a history."""
    repository = Repository.of(project)
    if repository.shared is None:
        return [Worktree(project, exists=True, is_main=True)]
    noted = [note.root for note in repository.notes()]
    roots = [repository.main, *linked_roots(repository.shared), *noted, project.root]
    found: list[Worktree] = []
    for root in filter(None, dict.fromkeys(roots)):
        each = project if root == project.root else Project.rooted_at(root)
        owner = shared_git_folder(root)
        exists = owner == repository.shared
        is_unnoted = note_on(each.state) is None and _has_journal(each) and (exists or not owner)
        if is_unnoted and root != repository.main:
            repository.remember(each)
        if exists or is_unnoted or root in noted:
            found.append(Worktree(each, exists, root == repository.main))
    return sorted(found, key=lambda each: not each.exists)


def project_of(state: Path) -> Project | None:
    """None where the state folder's worktree is gone, or is not known."""
    note = note_on(state)
    if note is None or not note.root.is_dir():
        return None
    project = Project.at(note.root)
    return project if project.state == state else None


def recall_unnoted(project: Project) -> None:
    """Release 0.1 kept no notes, so its removed worktrees are looked for in the usual places.

    A state folder's name has the hash of its root, which confirms a guess at the place. A commit
    that its verdicts name shows that it was of this repository.
    """
    repository = Repository.of(project)
    if repository.shared is None:
        return
    suspects = {each: set(_commits(each.state)) for each in _gone(project, repository)}
    if commits := set[str]().union(*suspects.values()):
        question = ("cat-file", "--batch-check=%(objectname)")
        known = ask_git(repository.shared, *question, stdin="\n".join(commits)).split("\n")
        for each, named in suspects.items():
            if not named.isdisjoint(known):
                repository.remember(each)


def _has_journal(project: Project) -> bool:
    return os.path.lexists(Journal(project.state).path)


def _gone(project: Project, repository: Repository) -> Iterator[Project]:
    places = {each.project.root.parent for each in worktrees(project)}
    if main := repository.main:
        places |= {main / place for place in _USUAL_PLACES}
    with suppress(OSError):
        for state in (state_home() / "projects").iterdir():
            if note_on(state):
                continue
            for place in places:
                guess = Project.rooted_at(place / state.name.rpartition("-")[0])
                if guess.state == state and not os.path.lexists(guess.root):
                    yield guess


def _commits(state: Path) -> Iterator[str]:
    for record in islice(newest_first(state, "verdict"), _VERDICTS_ASKED):
        commit = record.data.get("commit")
        if "branch" not in record.data and isinstance(commit, str) and commit.isalnum():
            yield commit
