"""The thread that keeps an eye on how each worktree stands."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from textual.message import Message

from ...core.errors import HoldsupError
from ...core.project import Project
from ...evidence.snapshots import Snapshots
from ...history.artifacts import CHECKING
from ...history.decoding import read_verdict
from ...history.journal import Journal
from ...history.lookup import latest_word
from ...history.worktrees import Worktree, worktrees
from ...verdicts.standing import Standing, standing
from .reader import Answer

_POLL_SECONDS = 1.5
_LEAST_REST_SECONDS = 3.0
_REST_PER_LOOK = 30  # a look takes a snapshot, so looks get a fixed share of the time


@dataclass(frozen=True)
class Tree:
    project: Project
    branch: str | None
    is_main: bool
    standing: Standing
    failing: int = 0  # tests, in the verdict that stands


@dataclass
class TreesRead(Answer):
    trees: list[Tree]


class _Followed:
    """One worktree. Its snapshot and its standing cost time, so each is kept while it holds."""

    def __init__(self, worktree: Worktree) -> None:
        self._worktree = worktree
        self.tree = _tree(worktree, source=None)
        self.next_look = 0.0
        self._source: str | None = None
        self._seen: object = None
        self._asked: object = None

    def update(self, journal_sizes: dict[Project, int]) -> None:
        worktree = self._worktree
        seen = worktree.branch, journal_sizes[worktree.project]
        if seen != self._seen or monotonic() > self.next_look:
            self._seen = seen
            self._look(among=len(journal_sizes))
        # Consent is in the journal of whichever worktree it was given in.
        asked = worktree.branch, self._source, journal_sizes
        if asked != self._asked or self.tree.standing.state == CHECKING:
            self._asked = asked
            self.tree = _tree(worktree, self._source)

    def _look(self, among: int) -> None:
        project, start = self._worktree.project, monotonic()
        self._source = None
        with suppress(HoldsupError, OSError):
            record = latest_word(project.state)
            if record and record.data.get("source_digest"):
                self._source = Snapshots(project).take()
        rest = max(_LEAST_REST_SECONDS, (monotonic() - start) * _REST_PER_LOOK * among)
        self.next_look = monotonic() + rest


class Surveyor:
    """Looks at a worktree when its journal or its branch changes, and else now and then."""

    def __init__(self, project: Project, post: Callable[[Message], object]) -> None:
        self._project, self._post = project, post
        self._followed: dict[Worktree, _Followed] = {}
        self._posted: list[Tree] | None = None
        self._wake = threading.Event()
        self._stopped = False

    def notice(self) -> None:
        """For when a journal has grown."""
        self._wake.set()

    def look_again(self) -> None:
        """For when the user may have edited something."""
        for followed in self._followed.values():
            followed.next_look = 0
        self._wake.set()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def run(self) -> None:
        while not self._stopped:
            existing = [each for each in worktrees(self._project) if each.exists]
            self._followed = {
                each: self._followed.get(each) or _Followed(each) for each in existing
            }
            self._announce()  # the lines need not wait for the first snapshots
            sizes = {each.project: _journal_size(each) for each in existing}
            for followed in self._followed.values():
                if not self._stopped:
                    followed.update(sizes)
                    self._announce()
            self._wake.wait(_POLL_SECONDS)
            self._wake.clear()

    def _announce(self) -> None:
        trees = [followed.tree for followed in self._followed.values()]
        if trees != self._posted:
            self._posted = trees
            self._post(TreesRead(trees))


def _tree(worktree: Worktree, source: str | None) -> Tree:
    about = worktree.project, worktree.branch, worktree.is_main
    try:
        found = standing(worktree.project, source, look=False)
        record = found.record
        checks = read_verdict(record.data).checks if record and record.kind == "verdict" else ()
    except (HoldsupError, OSError) as error:
        return Tree(*about, Standing("unreadable", str(error)))
    return Tree(*about, found, sum(check.failed or 0 for check in checks))


def _journal_size(worktree: Worktree) -> int:
    with suppress(OSError):
        return Journal(worktree.project.state).path.stat().st_size
    return 0
