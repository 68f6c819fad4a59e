"""One session: what its conversation tells it, and the verdict that each turn gets."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Self

from ...core.actions import Action
from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import Base, Verdict, as_json, new_id
from ...core.redact import learn_secrets_of, redact
from ...core.worktrees import branch_of, remember
from ...evidence.reflog import mark_now, reflog_path, reflog_size
from ...evidence.snapshots import Snapshots
from ...evidence.workspaces import AgentSandbox, require
from ...history.events import SessionEnded, SessionStarted, Turn
from ...history.journal import Journal
from ..options import Options
from ..recording import save_diff
from ..request import Request, Sources
from ..upkeep import prune_if_due
from . import handover
from .docket import Docket
from .exams import Exams
from .judging import Pending, Requests
from .live import LiveOutput
from .quiet import claims_anything, notes_on, reports_a_fix_from_nothing
from .settings import Settings
from .state import MAX_MESSAGE, State, StateFile, Unexamined
from .turns import Turns, Work

_LOST_BASE = (
    "The snapshot from before the agent's edits was lost from holdsup's state, so they could not "
    "be examined. The next turn is checked as usual."
)


@dataclass(frozen=True)
class Earlier:
    """A worktree as it was when a turn began that has since gone there."""

    source: str
    reflog_offset: int
    turns: int  # that the conversation had before that one


class Session:
    def __init__(self, project: Project, id: str) -> None:
        self.id = id
        self.project = project
        self._snapshots = Snapshots(project)
        # Between its pieces of work, all that a session needs is named in its state.
        self._lease = self._snapshots.store.lease
        self._journal = Journal(project.state)
        self._file = StateFile(project, id)
        self._turns = Turns(self._snapshots, self._file)
        self._requests = Requests(self._snapshots, id)
        self.settings = Settings(self._snapshots, self._file, self._turns, self._requests)
        self.exams = Exams(self._snapshots, self._file, self._requests)
        self._docket = Docket(self._snapshots, self._file, self._turns, self._requests, self.exams)
        self._alive: BinaryIO | None = None
        learn_secrets_of(project.root)

    @classmethod
    def start(
        cls,
        folder: Path,
        *,
        agent: str,
        origin: str = "wrap",
        command: Sequence[str] = (),
        options: Options | None = None,
        sandbox: AgentSandbox | None = None,
        id: str | None = None,
        earlier: Earlier | None = None,
        first: "Session | None" = None,
    ) -> Self:
        """With `earlier`, the agent has been at work in this worktree since then.

        `first` is the conversation's session in another worktree, whose task this one shares.
        """
        project = Project.at(folder)
        session = cls(project, id or new_id())
        digest = earlier.source if earlier else session._snapshots.take()
        state = State(
            agent,
            origin,
            cwd=folder.resolve().relative_to(project.root).as_posix(),
            options=options or Options(),
            latest=digest,
            seen=digest,
            frozen=digest,
            reflog_offset=earlier.reflog_offset
            if earlier
            else reflog_size(reflog_path(project.root)),
            turns=earlier.turns if earlier else 0,
            settled=earlier.turns if earlier else 0,
            sandbox=sandbox,
            mark=mark_now(project.root),
            is_at_work=earlier is not None,
        )
        request = session._requests.plain(state, "", digest)
        require(request.confinement)
        session._turns.start(state)
        if first:
            session.exams.join(first.exams, state)
        else:
            session.exams.start(request, state)
        if origin != "hook":
            session._alive = handover.stay_alive(session._file)
        remember(project)
        label = state.options.label
        if not session.settings.stores_prompts:  # any argument may be one
            command = command[:1]
        checks = session.settings.commands
        started = SessionStarted(
            session.id, project.name, agent, origin, tuple(command), label, checks
        )
        session._journal.append("session", as_json(started))
        return session

    @classmethod
    def resume(cls, folder: Path, id: str) -> Self | None:
        session = cls(Project.at(folder), id)
        return session if session._file.is_usable() else None

    def joining(self, folder: Path, earlier: Earlier | None) -> Self:
        """This conversation's session in another worktree."""
        state = self._file.read()
        root = Project.at(folder).root
        joined = self.start(
            root / state.cwd if (root / state.cwd).is_dir() else root,
            agent=state.agent,
            origin=state.origin,
            options=state.options,
            sandbox=state.sandbox,
            id=self.id,
            earlier=earlier,
            first=self,
        )
        if earlier:
            with joined._turns.changing() as there:
                there.mark = replace(state.mark, merging=there.mark.merging)
        return joined

    @property
    def turns(self) -> int:
        return self._file.read().turns

    @property
    def seen(self) -> str:
        """The source when a turn last began or ended."""
        return self._file.read().seen

    @property
    def has_criteria(self) -> bool:
        return bool(self._file.read().options.criteria) or self.exams.can_be_sat

    def require(self, names: Sequence[str]) -> None:
        """Run these checks too, from now on. There is no way back."""
        self.settings.config.require_checks_named(names)
        with self._file.changing() as state:
            checks = tuple(dict.fromkeys([*state.options.checks, *names]))
            state.options = replace(state.options, checks=checks)

    def set_sandbox(self, sandbox: AgentSandbox | None) -> None:
        with self._file.changing() as state:
            state.sandbox = sandbox

    def changed(self) -> bool:
        """Since a turn last began or ended. Work on another branch changes no file here."""
        state = self._file.read()
        has_moved = reflog_size(reflog_path(self.project.root)) > state.reflog_offset
        with self._lease.working():
            return has_moved or self._snapshots.take() != state.seen

    def begin_turn(self, after: int = 0, at: float | None = None) -> None:
        """The user sent a prompt. Whatever changed since the last turn is theirs.

        The conversation has had `after` turns, some perhaps in other worktrees. With `at`, the
        turn began at that time.
        """
        with self._lease.working(), self._turns.changing() as state:
            state.turns = max(state.turns, after)
            self._turns.begin(state, at)

    def set_at_work(self, is_at_work: bool) -> None:
        """If the agent is killed while at work here, the next session examines its edits."""
        if self._file.read().is_at_work != is_at_work:
            with self._turns.changing() as state:
                state.is_at_work = is_at_work

    def end_turn(
        self,
        message: str,
        *,
        prompt: str | None = None,
        model: str | None = None,
        tokens_in: int | None = None,
        tokens_out: int | None = None,
        actions: Sequence[Action] | None = None,
        recording_offset: float | None = None,
        always_check: bool = False,
        is_pending: bool = False,
    ) -> Turn:
        """With `is_pending`, background work goes on, so a later verdict covers this turn."""
        turn_id = new_id()
        learn_secrets_of(self.project.root)
        with self._lease.working(), self._turns.changing() as state:
            work = self._turns.count(state, message)
            changes = tuple(self._snapshots.changes(work.before, work.after))
            # Before the message is redacted, since the diff may teach us a secret.
            save_diff(self._snapshots, turn_id, work.before, work.after)
            message = redact(message)[-MAX_MESSAGE:]
            doubts = (_LOST_BASE,) if state.has_lost_base else ()
            is_due = always_check or changes or doubts
            is_due = is_due or self._turns.owes_a_check(state, work.source)
            is_due = is_due or self.exams.is_called_done(message)
            checked = not is_pending and bool(is_due or self._says_enough(message, state, work))
            self._turns.end(state, work, message, needs_a_verdict=checked or is_pending)
            state.is_at_work = is_pending
            state.owes_a_check &= is_pending
            state.has_lost_base &= is_pending
            if checked:
                self._lease.begin_work()  # until its verdict
        number, digest = state.turns, work.source
        turn = Turn(self.id, number, message, checked, digest, changes, recording_offset, turn_id)
        branch = branch_of(self.project.root)
        turn = replace(turn, prompt=self.settings.prompt_to_store(prompt), branch=branch)
        self.exams.end_turn(state, work)
        if checked:
            origin = replace(
                self._requests.origin(state),
                verdict_id=turn_id,
                turn=number,
                branch=branch,
                model=model,
                tokens_in=tokens_in,
                tokens_out=tokens_out,
                actions=None if actions is None else tuple(actions),
            )
            own = changes if work.after == digest else ()
            sources = Sources(digest, commit=work.commit, turn_changes=own)
            live = LiveOutput(self.project, turn_id)
            task = self.exams.for_a_verdict(turn_id, state, work)
            pending = Pending(state, origin, sources, work.course, live, doubts, task)
            self._docket.add(turn, pending)
        elif not is_pending:
            notes = notes_on(message, self._snapshots, state, lambda: self.settings.config)
            turn = replace(turn, notes=notes)
        self._journal.append("turn", as_json(turn))
        if not checked:  # else its verdict sees to this
            prune_if_due(self.project)
        return turn

    def preview(self, message: str) -> Request:
        """For the turn under way, with no new source yet. Deciding it changes nothing here."""
        state = self._file.read()
        self._turns.count(state, message)
        state.unexamined.append(Unexamined(state.turns, state.latest, message))
        request = self._requests.for_turn(state, state.turns, message)
        return self.exams.added_to(request, state, state.turns)

    def again(self, message: str, number: int, base: Base | None, source: str) -> Request:
        state = self._file.read()
        request = self._requests.again(state, message, number, base, source)
        return self.exams.added_to(request, state, number)

    def judge(self, turn: Turn) -> Verdict:
        return self._docket.judge(turn)

    def pass_over(self, turn: Turn, reason: str) -> Verdict:
        """Give `review` without running anything. The next verdict covers this turn's edits."""
        return self._docket.pass_over(turn, reason)

    def interrupt(self) -> None:
        self._docket.interrupt()

    def close(self, exit_code: int | None) -> None:
        with suppress(OSError, HoldsupError), self._lease.working():
            self._turns.close()
        self.exams.close()
        if self._alive:
            self._alive.close()
        self._journal.append("session_end", as_json(SessionEnded(self.id, exit_code)))
        prune_if_due(self.project, closing=True)

    def _says_enough(self, message: str, state: State, work: Work) -> bool:
        """For a verdict on a turn with no edit."""
        if claims_anything(message, work.course.has_switched and work.source != state.seen):
            return True
        return reports_a_fix_from_nothing(message, self._snapshots, state, work.source)
