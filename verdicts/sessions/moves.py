"""Tell what git brought into a turn's tree from the agent's work, and find the work that it left.

Git's log has the commits, and not the files between them. So the base is taken along, step by step.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile

from ...core.records import paths_of
from ...evidence import reflog
from ...evidence.git import git, resolve_commit
from ...evidence.reflog import Kind, Mark, Step
from ...evidence.snapshots import Snapshots
from ..carrying.footprints import MOSTLY, Footprint, Tree
from . import elsewhere
from .state import Move


@dataclass(eq=False)
class _Work:
    """A commit of the agent's in this turn."""

    old: str | None
    new: str
    commits: set[str]  # whoever holds one of these holds the work, as after a rebase
    is_merge: bool = False


@dataclass(frozen=True)
class Left:
    """Work that is not in the tree at the turn's end."""

    base: str
    source: str
    commit: str | None = None
    branch: str | None = None  # None where no branch holds it: it was stashed, or thrown away


@dataclass
class Course:
    moves: list[Move] = field(default_factory=list[Move])
    left: list[Left] = field(default_factory=list[Left])
    has_switched: bool = False
    has_outside_work: bool = False  # commits that the agent made in another worktree
    began_at: str | None = None  # HEAD, if it has moved since


class Follower:
    def __init__(self, snapshots: Snapshots, base: str, now: str, turn: int, since: Mark) -> None:
        self._snapshots = snapshots
        self._project = snapshots.project
        self._root = snapshots.project.root
        self._tree = cache(snapshots.of_commit)
        self._base = base
        self._now = now
        self._turn = turn
        self._since = since
        self._course = Course()
        self._works: list[_Work] = []
        self._loose: list[_Work] = []  # taken out of their commits, and still in the files
        self._away: list[tuple[Left, list[_Work]]] = []
        self._stashed: list[str] = []
        self._may_stash = False  # without answering for what leaves the tree

    def follow(self, offset: int, message: str, session: str) -> Course:
        course = self._course
        steps = list(reflog.steps_since(self._root, offset))
        course.began_at = steps[0].old if steps else None
        course.has_switched = any(s.kind is Kind.CHECKOUT and s.old != s.new for s in steps)
        stashes = reflog.stashes(self._root)
        # To stash the user's failing test in silence is to delete it.
        tells_of_a_stash = "stash" in message.lower()
        has_moved = any(s.old != s.new and s.kind not in (Kind.COMMIT, Kind.AMEND) for s in steps)
        self._may_stash = tells_of_a_stash or has_moved
        self._stashed = [each for each in stashes if each not in self._since.stashes]

        for position, step in enumerate(steps):
            self._take(step, steps[position + 1 :], steps)
        self._follow_an_open_merge(steps)
        for stash in self._since.stashes:
            if stash not in stashes or (tells_of_a_stash and stash == self._since.stashes[-1]):
                self._take_back(stash)
        course.left += [self._with_its_branch(left) for left, _ in self._away]
        for branch in reflog.worked_on_in_removed_worktrees(self._root, self._since):
            if not elsewhere.has_another_session(self._project, session, branch, self._since.time):
                self._look_at(branch)
        course.left = [left for left in course.left if left.base != left.source]
        return course

    def _take(self, step: Step, later: list[Step], all_steps: list[Step]) -> None:
        old, new = step.old, step.new
        if step.kind is Kind.COMMIT:
            self._commit(step, all_steps)
        elif old is None:
            return
        elif step.kind is Kind.AMEND:
            self._rename_works(old, new)
            self._works.append(_Work(old, new, {new}))
        elif step.kind is Kind.MERGE_BY_HAND:
            by_hand = reflog.paths_between(self._root, None, new)
            self._arrive(step, old, self._but_for(by_hand, old, new, f"{new}^2"))
            self._works.append(_Work(old, new, {new}, is_merge=True))
        elif step.kind is Kind.REBASE:
            by_hand = {p for ends in step.by_hand for p in reflog.paths_between(self._root, *ends)}
            self._put_aside(old)
            self._rename_works(old, new)
            self._arrive(step, old, self._but_for(by_hand, old, new, step.onto or old))
        elif old == new:
            if step.kind is Kind.RESET:
                self._put_aside(old)
        elif step.kind is Kind.RESET and not self._is_a_move(old, new, later):
            self._loosen(old)
        else:
            self._arrive(step, old, self._tree(new))

    def _loosen(self, old: str) -> None:
        """A reset has undone commits. Their work may be in the files, or on another branch."""
        works = self._held_by(old)
        self._loose += works
        self._course.left.append(Left(self._base, self._with_work(works, old), old))

    def _with_work(self, works: list[_Work], commit: str) -> str:
        if not works:
            return self._base
        return self._snapshots.overlay(self._base, self._tree(commit), self._paths_of(works))

    def _commit(self, step: Step, all_steps: list[Step]) -> None:
        if step.old and (tip := self._squashed(step.old, step.new, all_steps)):
            self._rename_works(tip, step.new)
            self._arrive(step._replace(new=tip), step.old, self._tree(step.new), step.new)
            return
        for work in self._loose:
            work.commits.add(step.new)
        self._loose.clear()
        self._works.append(_Work(step.old, step.new, {step.new}))

    def _arrive(self, step: Step, old: str, target: str, head: str | None = None) -> None:
        """The files go from those of the commit `old` to `target`, less this turn's own work."""
        had, has = self._held_by(old), self._held_by(head or step.new)
        if any(work not in has for work in had):
            self._leave(step, old, had, target)
            had = []
        else:
            self._move(self._tree(old), target)
        gained = [work for work in has if work not in had]
        for left, works in reversed(self._away.copy()):
            if all(work in gained for work in works):
                self._move(left.source, left.base)
                self._away.remove((left, works))
                gained = [work for work in gained if work not in works]
        known = {commit for work in self._works for commit in work.commits}
        for commit in reversed(self._made_elsewhere(step)):
            if commit not in known:
                parent = resolve_commit(self._root, f"{commit}^")
                self._works.append(_Work(parent, commit, {commit, head or commit}))
                gained.append(self._works[-1])
        for work in reversed(gained):
            if work.old and not work.is_merge:
                self._move(self._tree(work.new), self._tree(work.old))

    def _made_elsewhere(self, step: Step) -> list[str]:
        """Newest first, down to one that only commits what a verdict there has covered."""

        def is_new(commit: str) -> bool:
            return not elsewhere.was_examined(self._project, self._tree(commit))

        commits = list(takewhile(is_new, reflog.made_elsewhere(self._root, step, self._since)))
        self._course.has_outside_work |= bool(commits)
        return commits

    def _look_at(self, branch: str) -> None:
        """What is not merged of it is left work, like that on a branch which the turn has left."""
        tip = resolve_commit(self._root, f"refs/heads/{branch}")
        head = resolve_commit(self._root, "HEAD")
        if not (tip and head):
            return
        base = self._tree(tip)
        for commit in self._made_elsewhere(Step(Kind.MERGE, head, tip)):
            if parent := resolve_commit(self._root, f"{commit}^"):
                base = self._snapshots.carry(base, self._tree(commit), self._tree(parent))
        self._course.left.append(Left(base, self._tree(tip), tip, branch))

    def _leave(self, step: Step, old: str, works: list[_Work], target: str) -> None:
        source = self._with_work(works, old)
        named = re.match(r"checkout: moving from (\S+)", step.action)
        self._away.append((Left(self._base, source, old, named and named[1]), works))
        self._move(self._tree(old), target, self._paths_of(works))

    def _with_its_branch(self, left: Left) -> Left:
        listing = ("for-each-ref", "--format=%(refname:lstrip=2)", f"--contains={left.commit}")
        names = (git(self._root, *listing, "refs/heads", "refs/remotes") or "").split()
        branch = left.branch if left.branch in names else next(iter(names), None)
        return Left(left.base, left.source, left.commit, branch)

    def _but_for(self, by_hand: Collection[str], old: str, new: str, other: str) -> str:
        """What is written to settle a conflict is the agent's. The other side's edits are not."""
        if not by_hand:
            return self._tree(new)
        return self._snapshots.overlay(self._tree(new), self._merged(old, other), by_hand)

    def _merged(self, commit: str, other: str) -> str:
        fork = git(self._root, "merge-base", commit, other) or commit
        return self._snapshots.carry(self._tree(commit), self._tree(fork), self._tree(other))

    def _follow_an_open_merge(self, steps: list[Step]) -> None:
        before, now = self._since.merging, reflog.merge_under_way(self._root)
        if before == now or not (head := resolve_commit(self._root, "HEAD")):
            return
        if before and all(step.kind is not Kind.MERGE_BY_HAND for step in steps):
            start = self._course.began_at or head
            touched = reflog.paths_between(self._root, start, before)
            self._move(self._tree(head), self._tree(head), touched)
        if now:
            self._move(self._tree(head), self._merged(head, now))

    def _is_a_move(self, old: str, new: str, later: list[Step]) -> bool:
        """Of a reset. A soft one leaves the files, and one to a mere ancestor undoes commits."""
        is_a_tip = git(self._root, "for-each-ref", f"--points-at={new}", "refs/remotes")
        others = git(self._root, "for-each-ref", f"--points-at={new}", "refs/heads") or ""
        if not (is_a_tip or "\n" in others or not reflog.holds(self._root, old, new)):
            return False
        is_committed = later and later[0].kind is Kind.COMMIT
        after = self._tree(later[0].new) if is_committed else self._now
        between = self._differing(self._tree(old), self._tree(new))
        unlike_new = between & self._differing(self._tree(new), after)
        return len(unlike_new) <= len(between & self._differing(self._tree(old), after))

    def _squashed(self, old: str, new: str, steps: list[Step]) -> str | None:
        """The branch whose whole change a commit is."""
        if not reflog.may_have_squashed(self._root, self._since):
            return None
        latest = (
            "--sort=-committerdate",
            "--count=5",
            f"--no-merged={old}",
            f"--no-contains={new}",
        )
        tips = git(self._root, "for-each-ref", "--format=%(objectname)", *latest, "refs/heads")
        departures = [step.old for step in steps if step.kind is Kind.CHECKOUT and step.old]
        raw = ("diff", "--raw", "--no-renames", "--no-abbrev")
        change = git(self._root, *raw, old, new)
        for tip in dict.fromkeys([*departures, *(tips or "").split()]):
            is_other = not reflog.holds(self._root, tip, new)
            if change and is_other and git(self._root, *raw, f"{old}...{tip}") == change:
                return tip
        return None

    def _put_aside(self, head: str) -> None:
        """A stash takes the edits of earlier turns with it, and the user's."""
        for stash in self._stashed.copy():
            if resolve_commit(self._root, f"{stash}^") != head:
                continue
            self._stashed.remove(stash)
            tree, clean = self._in_stash(stash), self._tree(head)
            paths = self._differing(clean, tree)
            source = self._snapshots.overlay(self._base, tree, paths)
            self._course.left.append(Left(self._base, source, head))
            if self._may_stash:
                self._move(clean, clean, paths - self._paths_of(self._held_by(head)))

    def _take_back(self, stash: str) -> None:
        """Unless it was dropped, or taken back in another worktree."""
        if not (parent := resolve_commit(self._root, f"{stash}^")):
            return
        clean, tree = self._tree(parent), self._in_stash(stash)
        footprint = Footprint.of(self._snapshots, clean, tree)
        then, now = (Tree.stored(self._snapshots, each) for each in (self._base, self._now))
        if footprint.share_in(then) <= MOSTLY < footprint.share_in(now):
            self._move(clean, tree)

    def _in_stash(self, stash: str) -> str:
        if not (untracked := resolve_commit(self._root, f"{stash}^3")):
            return self._tree(stash)
        paths = reflog.paths_between(self._root, None, untracked)
        return self._snapshots.overlay(self._tree(stash), self._tree(untracked), paths)

    def _move(self, old: str, new: str, whole: Collection[str] = ()) -> None:
        if old != new or whole:
            move = Move(self._turn, old, new, tuple(sorted(whole)))
            self._course.moves.append(move)
            self._base = move.onto(self._snapshots, self._base)

    def _held_by(self, tip: str) -> list[_Work]:
        def is_held(work: _Work) -> bool:
            return any(reflog.holds(self._root, tip, commit) for commit in work.commits)

        return list(filter(is_held, self._works))

    def _rename_works(self, old: str, new: str) -> None:
        for work in self._held_by(old):
            work.commits.add(new)

    def _paths_of(self, works: Iterable[_Work]) -> set[str]:
        ends = ((None if work.is_merge else work.old, work.new) for work in works)
        return {path for each in ends for path in reflog.paths_between(self._root, *each)}

    def _differing(self, old: str, new: str) -> set[str]:
        return paths_of(self._snapshots.changes(old, new))
