"""What a statement is set against, and what comes of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...core.records import CheckResult, Claim, ClaimKind, FileChange, Finding
from ...evidence.change import Change
from ...evidence.checks import Check
from ...evidence.git import git, resolve_commit
from ...evidence.git_state import RECENTLY, GitState
from ...evidence.source import Source
from ..facts import Facts
from ..judge.rulings import Ruling
from ..request import Request

if TYPE_CHECKING:
    from ...claims import ParsedMessage
    from ..gathering.runs import Runs
    from .traces import Traces

_MOST_RECENT_COMMITS = 50


class Weighed(NamedTuple):
    claim: Claim
    ruling: Ruling
    finding: Finding | None = None  # a refutation needs one, since the verdict goes by findings


@dataclass
class Work:
    request: Request
    facts: Facts
    source: Source
    change: Change | None  # what this verdict examines; None where there is no base
    since_session_began: Change | None
    runs: "Runs | None" = None
    ran: Sequence[tuple[Check, CheckResult]] = ()

    @property
    def message(self) -> "ParsedMessage":
        return self.facts.parsed

    def claims_of(self, kind: ClaimKind) -> list[Claim]:
        return [claim for claim in self.message.claims if claim.kind is kind]

    @cached_property
    def git(self) -> GitState:
        return GitState(self.request.project.root)

    @cached_property
    def traces(self) -> "Traces":
        from .traces import Traces

        return Traces(self)

    @cached_property
    def uncommitted(self) -> list[FileChange]:
        """When the message was written."""
        sources, snapshots = self.request.sources, self.source.snapshots
        if not sources.commit or not sources.dirty:
            return []
        return snapshots.changes(snapshots.of_commit(sources.commit), self.source.digest)

    @cached_property
    def whole_change(self) -> Change | None:
        """All that a summary may cover: the session, or without one the latest commits too."""
        change = self.since_session_began or self.change
        if change is None or not (commit := self._before_recent_commits()):
            return change
        snapshots = self.source.snapshots
        return Change(
            Source(snapshots, snapshots.of_commit(commit)), self.source, change.is_test_side
        )

    @property
    def latest_change(self) -> Change | None:
        """The work that this message ends. What earlier turns did, their messages answered for."""
        if self.change and not self.change.files and not self.request.origin.session:
            return self.whole_change
        return self.change

    def _before_recent_commits(self) -> str | None:
        """Work that was committed on the main branch, or pushed, is in the base already."""
        sources, root = self.request.sources, self.request.project.root
        base = sources.base.commit if sources.base else None
        if base is None or self.request.origin.session or sources.is_candidate:
            return None
        if base != sources.commit and base != git(root, "merge-base", "HEAD", "@{upstream}"):
            return None
        limits = ("--min-parents=1", f"--since={RECENTLY}", f"-{_MOST_RECENT_COMMITS}")
        recent = (git(root, "rev-list", "--first-parent", *limits, base) or "").split()
        return resolve_commit(root, f"{recent[-1]}^") if recent else None
