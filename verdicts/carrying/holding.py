"""Which of the repository's open edits one tree holds."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...core.project import Project
from ...core.records import Finding
from ...core.worktrees import BRANCHES, branch_of, worktrees_of
from ...evidence.git import git, resolve_commit
from ...evidence.snapshots import Snapshots
from ..consent import acceptances
from .footprints import MOSTLY, Tree
from .stored import OpenEdit, OpenEdits, place_of

_TRACE = 0.01


class Held(NamedTuple):
    edit: OpenEdit
    finding: Finding
    share: float  # of the edit to the finding's file


@dataclass
class Holder:
    root: Path
    tree: Tree
    place: str
    commit: str | None = "HEAD"

    def findings(self, edits: Sequence[OpenEdit], accepted: Collection[str]) -> list[Held]:
        """Each once, with the edit that it holds best. A trace of the edit is enough."""
        self.tree.counts(each.path for edit in edits for each in edit.findings if each.path)
        best: dict[str, Held] = {}
        for edit in edits:
            for finding in edit.findings:
                share = 0 if finding.id in accepted else self.share_of(edit, finding)
                if share and (finding.id not in best or share >= best[finding.id].share):
                    best[finding.id] = Held(edit, finding, share)
        return list(best.values())

    def share_of(self, edit: OpenEdit, finding: Finding) -> float:
        share = edit.footprint.share_in(self.tree, finding.path)
        if not share and edit.place == self.place and not self._is_mended(edit, finding):
            share = _TRACE if edit.footprint.files_in(self.tree) else 0  # it may only be reworded
        if not share or self._is_mended(edit, finding):
            return 0
        return 0 if self._was_so_before(edit, finding.path) else share

    def files(self, edit: OpenEdit) -> list[str]:
        files = edit.footprint.files_in(self.tree)
        return files if files and not self._was_so_before(edit, None) else []

    def _is_mended(self, edit: OpenEdit, finding: Finding) -> bool:
        """Until a commit brings more of the edit back. Who types it again has made a new one."""
        left_then = edit.mended.get(mended_key(finding, self.place))
        if left_then is None:
            return False
        share_in = edit.footprint.share_in
        if share_in(self.tree) <= left_then or not self.commit:
            return True
        return share_in(committed(self.root, self.commit)) <= left_then

    def _was_so_before(self, edit: OpenEdit, path: str | None) -> bool:
        """An older branch lacks a deleted test too, since it never had it."""
        if edit.place == self.place or not (edit.commit and self.commit):
            return False
        fork = git(self.root, "merge-base", "--end-of-options", edit.commit, self.commit)
        if fork is None:
            return False
        share_in = edit.footprint.share_in
        return share_in(committed(self.root, fork), path) >= share_in(self.tree, path)


def committed(root: Path, ref: str) -> Tree:
    def read(path: str) -> bytes:
        return os.fsencode(git(root, "cat-file", "blob", "--end-of-options", f"{ref}:{path}") or "")

    return Tree(lambda paths: {path: read(path) for path in paths})


def mended_key(finding: Finding, place: str) -> str:
    return f"{finding.id} {place}"


def holds_anything(snapshots: Snapshots, digest: str) -> bool:
    """Whether a source of this worktree has an open finding, a broken test or unexamined edits."""
    project = snapshots.project
    edits = OpenEdits(project).read()
    place = place_of(project, branch_of(project.root))
    holder = Holder(project.root, Tree.stored(snapshots, digest), place)
    if any(holder.files(edit) for edit in edits if edit.unexamined or edit.regressions):
        return True
    return bool(edits and holder.findings(edits, acceptances(project)))


def open_in(
    project: Project, edits: Sequence[OpenEdit], branch: str | None = None
) -> list[Finding]:
    """In the files on disk, or else in a branch's last commit.

    Nothing runs, so a finding that was mended in another file is among them until the next verdict.
    """
    if not any(edit.findings for edit in edits):
        return []
    root = project.root
    if branch:
        holder = Holder(root, committed(root, BRANCHES + branch), branch, BRANCHES + branch)
    else:
        holder = Holder(root, Tree.on_disk(root), place_of(project, branch_of(root)))
    held = holder.findings(edits, acceptances(project))
    return [each.finding for each in held if each.share > MOSTLY]


def open_on_other_branches(project: Project) -> dict[str, list[Finding]]:
    """On those where they were found, and that no worktree has checked out."""
    edits = OpenEdits(project).read()
    places = {edit.place for edit in edits if edit.findings}
    places -= {branch_of(root) for root in worktrees_of(project.root)}
    branches = [each for each in sorted(places) if resolve_commit(project.root, BRANCHES + each)]
    found = {branch: open_in(project, edits, branch) for branch in branches}
    return {branch: findings for branch, findings in found.items() if findings}
