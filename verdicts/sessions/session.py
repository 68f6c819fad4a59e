"""One session: where its turns begin and end, and whose the edits between them are."""

import os
from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self

from ...core.actions import Action
from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import Base, Verdict, as_json, new_id
from ...core.redact import redact
from ...core.worktrees import branch_of, remember
from ...evidence.git import resolve_commit
from ...evidence.reflog import mark_now, reflog_path, reflog_size
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ...evidence.workspaces import AgentSandbox, require
from ...history.events import SessionEnded, SessionStarted, Turn
from ...history.journal import Journal
from ..carrying.holding import holds_anything
from ..config.model import Config
from ..options import Options
from ..recording import save_diff
from ..request import Request, Sources
from ..upkeep import prune_if_due
from . import handover
from .judging import Pending, Requests, decide_on_each, one_at_a_time
from .live import LiveOutput
from .moves import Course, Follower, Left
from .state import MAX_MESSAGE, Move, State, StateFile, Unexamined

_MAX_PROMPT = 2000
_MOST_UNEXAMINED = 20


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
        self._journal = Journal(project.state)
        self._file = StateFile(project, id)
        self._requests = Requests(self._snapshots, id)
        self._pending: dict[str, Pending] = {}
        self._running: list[Pending] = []
        self._alive: BinaryIO | None = None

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
    ) -> Self:
        """With `earlier`, the agent has been at work in this worktree since then."""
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
        require(session._requests.plain(state, "", digest).confinement)
        session._take_over(state, digest, own=None)
        session._file.write(state)
        handover.note_if_owing(session._file, state)
        if origin != "hook":
            session._alive = handover.stay_alive(session._file)
        remember(project)
        label = state.options.label
        started = SessionStarted(
            session.id, project.name, agent, origin, tuple(command), label, session.commands
        )
        session._journal.append("session", as_json(started))
        return session

    @classmethod
    def resume(cls, folder: Path, id: str) -> Self | None:
        session = cls(Project.at(folder), id)
        return session if session._file.path.is_file() else None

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
        )
        if earlier:
            with joined._changing() as there:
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
        return bool(self._file.read().options.criteria)

    @cached_property
    def commands(self) -> tuple[str, ...]:
        """Those of the checks that run at each turn."""
        from ..gathering.selection import choose_checks

        state = self._file.read()
        source = Source(self._snapshots, state.frozen)
        request = self._requests.plain(state, "", state.frozen)
        checks, _ = choose_checks(request, (), source, source, ())
        return tuple(check.command for check in checks)

    @property
    def agent_waits(self) -> bool:
        return any(check.in_place for check in self._config.named_checks)

    @property
    def feedback_rounds(self) -> int:
        return self._config.feedback_rounds

    def require(self, names: Sequence[str]) -> None:
        """Run these checks too, from now on. There is no way back."""
        self._config.require_checks_named(names)
        with self._file.changing() as state:
            checks = tuple(dict.fromkeys([*state.options.checks, *names]))
            state.options = replace(state.options, checks=checks)

    def set_sandbox(self, sandbox: AgentSandbox | None) -> None:
        with self._file.changing() as state:
            state.sandbox = sandbox

    def changed(self) -> bool:
        """Whether the source differs from when a turn last began or ended."""
        return self._snapshots.take() != self._file.read().seen

    def begin_turn(self, after: int = 0) -> None:
        """The user sent a prompt. Whatever changed since the last turn is theirs.

        The conversation has had `after` turns, some perhaps in other worktrees.
        """
        with self._changing() as state:
            state.turns = max(state.turns, after)
            now = self._snapshots.take()
            if now != state.seen:
                self._keep_what_is_unexamined(state, now)
                state.moves.append(Move(state.turns + 1, state.seen, now))
            state.follows_pending_work = False
            self._take_over(state, now, own=self._file)
            state.seen = now
            state.is_at_work = True
            self._mark_git(state)

    def at_work(self) -> None:
        """The agent goes on without a prompt. If it is killed now, its edits are still its own."""
        with self._changing() as state:
            state.is_at_work = True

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
        with self._changing() as state:
            digest = self._snapshots.take()
            head = resolve_commit(self.project.root, "HEAD")
            course = self._count_a_turn(state, digest, message)
            number = state.turns
            base, shown = state.moved(self._snapshots, state.latest, number, number), digest
            if base == digest and (left := next((e for e in course.left if e.branch), None)):
                base, shown = left.base, left.source
            changes = tuple(self._snapshots.changes(base, shown))
            save_diff(self._snapshots, turn_id, base, shown)  # first: it may teach us a secret
            message = redact(message)[-MAX_MESSAGE:]
            is_due = always_check or changes or self._owes_a_check(state, digest)
            checked = not is_pending and bool(is_due or _claims_anything(message))
            if checked or is_pending:
                began_at = course.began_at or head
                state.unexamined.append(Unexamined(number, state.latest, message, began_at))
                del state.unexamined[1:-_MOST_UNEXAMINED]  # the oldest has the base of them all
            for each in course.left:
                said = f"{state.said_before(number)}\n\n{message}"
                handover.leave_for_later(self._snapshots, each, course.began_at, said)
            state.latest = state.seen = digest
            state.is_at_work = state.has_work_pending = is_pending
            state.follows_pending_work = False
            state.owes_a_check &= is_pending
            self._mark_git(state)
        turn = Turn(self.id, number, message, checked, digest, changes, recording_offset, turn_id)
        branch = branch_of(self.project.root)
        turn = replace(turn, prompt=self.prompt_to_store(prompt), branch=branch)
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
            sources = Sources(digest, commit=head, turn_changes=changes if shown == digest else ())
            live = LiveOutput(self.project, turn_id)
            self._pending[turn_id] = Pending(state, origin, sources, course, live)
        self._journal.append("turn", as_json(turn))
        return turn

    def preview(self, message: str) -> Request:
        """For the turn under way, with no new source yet. Deciding it changes nothing here."""
        state = self._file.read()
        self._count_a_turn(state, self._snapshots.take(), message)
        state.unexamined.append(Unexamined(state.turns, state.latest, message))
        return self._requests.for_turn(state, state.turns, message)

    def again(self, message: str, number: int, base: Base | None, source: str) -> Request:
        """For a turn that ended with this source, and that was judged against this base, if any."""
        state = self._file.read()
        if any(each.number == number for each in state.unexamined):
            request = self._requests.for_turn(state, number, message)
        else:
            frozen = state.moved(self._snapshots, state.frozen, state.settled + 1, state.turns + 1)
            request = self._requests.plain(state, message, frozen)
        base = base or request.sources.base or Base(f"the source after turn {number}", source)
        now = self._snapshots.take()
        if base.digest and state.latest == source and not state.is_at_work:  # the user's edits
            base = replace(base, digest=self._snapshots.carry(base.digest, source, now))
        return replace(
            request,
            sources=replace(request.sources, new=now, base=base),
            still_open=replace(request.still_open, first_turn=number),
            is_a_turn=now == source,
        )

    def judge(self, turn: Turn) -> Verdict:
        from ..pipeline import decide, explain

        with self._deciding(turn) as pending, ExitStack() as stack:
            try:
                stack.enter_context(one_at_a_time(self.project, pending))
                here = self._requests.with_checks(turn, pending, self._file.read())
                requests = self._requests.for_each_branch(here, pending)
            except Exception as error:
                return decide(self._requests.without_checks(turn, pending, explain(error)))
            verdict, is_examined = decide_on_each(requests, here)
            if is_examined:
                with suppress(OSError, HoldsupError):
                    self._settle(turn.number, here.sources.frozen)
            return verdict

    def pass_over(self, turn: Turn, reason: str) -> Verdict:
        """Give `review` without running anything. The next verdict covers this turn's edits."""
        from ..pipeline import decide

        with self._deciding(turn) as pending:
            return decide(self._requests.without_checks(turn, pending, reason))

    def interrupt(self) -> None:
        for pending in self._running:
            pending.stop.set()

    def close(self, exit_code: int | None) -> None:
        with suppress(OSError, HoldsupError), self._file.changing() as state:
            state.is_closed = True
        if self._alive:
            self._alive.close()
        self._journal.append("session_end", as_json(SessionEnded(self.id, exit_code)))
        prune_if_due(self.project, closing=True)

    def prompt_to_store(self, prompt: str | None) -> str | None:
        is_wanted = self._config.store_prompts and not os.environ.get("HOLDSUP_NO_PROMPTS")
        return redact(prompt)[:_MAX_PROMPT] if prompt and is_wanted else None

    @contextmanager
    def _changing(self) -> Generator[State]:
        with self._file.changing() as state:
            if state.findings or state.regressions:
                handover.take_over_from_release_1(self._snapshots, state)
            yield state
            handover.note_if_owing(self._file, state)

    @contextmanager
    def _deciding(self, turn: Turn) -> Generator[Pending]:
        pending = self._pending.pop(turn.id)
        self._running.append(pending)
        try:
            yield pending
        finally:
            self._running.remove(pending)
            pending.live.close()

    def _settle(self, number: int, frozen: str | None) -> None:
        with self._changing() as state:
            if number > state.settled:
                state.settled = number
                state.frozen = frozen or state.frozen
                state.moves = [move for move in state.moves if move.turn > number]
                state.unexamined = [each for each in state.unexamined if each.number > number]

    def _take_over(self, state: State, now: str, own: StateFile | None) -> None:
        for other in handover.take_over(self._snapshots, now, own):
            # One that follows hooks may still be at work, unless it said that it had ended.
            state.owes_a_check |= other.is_closed or other.origin != "hook"
            state.follows_pending_work |= other.has_work_pending and own is None

    def _owes_a_check(self, state: State, source: str) -> bool:
        return state.owes_a_check and holds_anything(self._snapshots, source)

    def _keep_what_is_unexamined(self, state: State, now: str) -> None:
        """The user's switch or stash may take it away, and a later one bring it back as theirs."""
        if state.unexamined:
            left = Left(state.base_for(self._snapshots, state.turns), state.latest)
            said = state.said_before(state.turns + 1)
            handover.leave_for_later(self._snapshots, left, state.unexamined[0].commit, said)
        if state.follows_pending_work:
            handover.leave_for_later(self._snapshots, Left(state.seen, now), None, "")
            state.owes_a_check = True

    def _count_a_turn(self, state: State, now: str, message: str) -> Course:
        """Pulls and checkouts during it are nobody's edits."""
        turn = state.turns + 1
        base = state.base_for(self._snapshots, turn)
        follower = Follower(self._snapshots, base, now, turn, state.mark)
        course = follower.follow(state.reflog_offset, message)
        state.turns = turn
        state.moves += course.moves
        return course

    def _mark_git(self, state: State) -> None:
        state.reflog_offset = reflog_size(reflog_path(self.project.root))
        state.mark = mark_now(self.project.root)

    @cached_property
    def _config(self) -> Config:
        state = self._file.read()
        return self._requests.config_at(state.options, state.frozen)


def _claims_anything(message: str) -> bool:
    """On a turn with no edits, "done" is no claim, and neither is a command that was run."""
    from ...claims import extract_claims

    return any(claim.kind not in ("done", "command") for claim in extract_claims(message))
