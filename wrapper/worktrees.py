"""The worktrees that a conversation works in. It has a session in each, all with the same id.

People and other agents work in the others meanwhile, so a turn answers only for those that it went
to: by the agent's folder, or by the paths in its commands and edits.
"""

import time
from collections.abc import Sequence
from pathlib import Path

from ..core.actions import OutOfSight
from ..core.project import Project
from ..core.worktrees import worktrees_of
from ..evidence.reflog import reflog_path, reflog_size
from ..evidence.snapshots import Snapshots
from ..verdicts.sessions.joining import source_then
from ..verdicts.sessions.session import Earlier, Session
from . import at_work
from .state import Places
from .transcripts.reader import AgentTurn


class Worktrees:
    def __init__(self, first: Session, places: Places) -> None:
        self._first = first
        self._places = places
        self._sessions = {first.project.root: first}
        if not places.began:
            self._note_the_time()

    @property
    def here(self) -> Path:
        here = Path(self._places.here or self._first.project.root)
        return here if here.is_dir() else self._first.project.root

    def sessions(self) -> list[Session]:
        """Those of the worktrees that are still there."""
        for root in map(Path, self._places.joined):
            is_unopened = root not in self._sessions and (root / ".git").exists()
            if is_unopened and (session := Session.resume(root, self._first.id)):
                self._sessions[root] = session
        return [session for root, session in self._sessions.items() if root.is_dir()]

    def go_to(self, folder: Path, stays: bool = True) -> bool:
        """Returns whether the folder is in this repository."""
        root = Project.at(folder).root
        if root not in self._sessions and root not in self._roots():
            return False
        if stays:
            self._places.here = str(root)
        if str(root) not in self._places.visited:
            self._places.visited.append(str(root))
        return True

    def begin_turn(self, move_base: bool) -> None:
        """With `move_base`, whatever has changed since the last turn is the user's."""
        places = self._places
        if move_base:
            sessions = self.sessions()
            for session in sessions:
                session.begin_turn(after=places.turns)
            if all(session.project.root != self.here for session in sessions):
                self._join(self.here, None).begin_turn(after=places.turns)
            places.visited = [str(self.here)]
            self._note_the_time()
        self._say_at_work(True)

    def hear(self, prompt: str, conversation: str | None) -> None:
        """The user's prompt is for every worktree, and an exam is ordered where the agent is."""
        for session in self.sessions():
            session.exams.hear(prompt, conversation, is_here=session.project.root == self.here)

    def began_at(self, time: float) -> None:
        """For a turn that we hear of only at its end. What changed before then is the user's."""
        for session in self.sessions():
            session.begin_turn(after=self._places.turns, at=time)
        self._note_the_time()
        self._places.began = time

    def to_judge(self, said: AgentTurn) -> list[Session]:
        """Those that the turn changed. If it changed none, the one that its words are about."""
        roots = self._roots()
        if len(roots) == 1 and not self._places.joined:
            return [self._first]
        ours = self._gone_to(roots, said)
        changed = [session for root in ours if (session := self._if_changed(root))]
        for session in self.sessions():
            if session.project.root not in ours:
                session.begin_turn(after=self._places.turns)  # its edits are somebody else's
        return changed or [self._spoken_of(ours, said)]

    def end_turn(self, judged: Sequence[Session], is_over: bool) -> None:
        places = self._places
        places.turns = max(places.turns, *(session.turns for session in judged))
        places.latest = str(judged[-1].project.root)
        if is_over:
            self._say_at_work(False)

    def close(self, exit_code: int | None) -> None:
        self.sessions()  # a hook has not yet opened those of the other worktrees
        for session in self._sessions.values():
            session.close(exit_code)
        self._say_at_work(False)

    def _roots(self) -> list[Path]:
        existing = [root for root in (*self._sessions, self.here) if root.is_dir()]
        return worktrees_of(existing[0]) if existing else []

    def _gone_to(self, roots: Sequence[Path], said: AgentTurn) -> list[Path]:
        from ..evidence.agent_runs.places import speaks_of, visits_in

        places = self._places
        named: set[Path | None] = set()
        written: set[Path | None] = set()
        for visit in visits_in(said.actions, self.here):
            holders = [root for root in roots if visit.path.is_relative_to(root)]
            root = max(holders, key=lambda root: len(root.parts), default=None)  # one may be nested
            (written if visit.may_have_written else named).add(root)

        is_all_on_record = said.has_commands and not any(
            isinstance(action, OutOfSight) for action in said.actions
        )

        def may_be_ours(root: Path) -> bool:
            if root in named or not is_all_on_record:
                return True
            return str(root) not in places.reflogs and speaks_of(said.actions, root.name)

        surely = {self.here, *map(Path, places.visited), *map(Path, places.unjudged), *written}
        return [
            root
            for root in roots
            if root in surely or (may_be_ours(root) and not self._has_another_agent(root))
        ]

    def _if_changed(self, root: Path) -> Session | None:
        session = next((each for each in self.sessions() if each.project.root == root), None)
        if session:
            return session if str(root) in self._places.unjudged or session.changed() else None
        earlier = self._earlier(root)
        is_changed = Snapshots(Project.at(root)).take() != earlier.source
        return self._join(root, earlier) if is_changed else None

    def _spoken_of(self, ours: Sequence[Path], said: AgentTurn) -> Session:
        """An agent may stay in its folder, and send each command to the worktree of its task."""
        latest = Path(self._places.latest or self.here)
        has_moved = len(self._places.visited) > 1
        is_still_meant = latest in ours or not said.has_worked
        root = latest if is_still_meant and latest.is_dir() and not has_moved else self.here
        known = {session.project.root: session for session in self.sessions()}
        return known.get(root) or self._join(root, self._earlier(root))

    def _earlier(self, root: Path) -> Earlier:
        places = self._places
        offset = places.reflogs.get(str(root))
        source = source_then(Project.at(root), places.began, offset)
        return Earlier(source, offset or 0, places.turns)

    def _join(self, root: Path, earlier: Earlier | None) -> Session:
        self._sessions[root] = self._first.joining(root, earlier)
        self._places.joined.append(str(root))
        return self._sessions[root]

    def _note_the_time(self) -> None:
        self._places.began = time.time()
        self._places.reflogs = {str(root): reflog_size(reflog_path(root)) for root in self._roots()}

    def _say_at_work(self, is_at_work: bool) -> None:
        ours = {self.here, Path(self._places.latest or self.here)}
        for session in self.sessions():
            root = session.project.root
            at_work.note(root, session.id, is_at_work and root in ours)
            session.set_at_work(is_at_work and root in ours)

    def _has_another_agent(self, root: Path) -> bool:
        return at_work.has_another(root, self._first.id, self._places.began)
