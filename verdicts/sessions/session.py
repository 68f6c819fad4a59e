"""One session: where its turns begin and end, and the request that each of them makes."""

import contextlib
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from ...core.actions import Action
from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import Base, Verdict, as_json, new_id
from ...core.redact import redact
from ...core.worktrees import branch_of, remember
from ...evidence.git import resolve_commit
from ...evidence.reflog import arrivals_since, reflog_path, reflog_size
from ...evidence.snapshots import Snapshots
from ...evidence.source import Source
from ...evidence.workspaces import AgentSandbox, require
from ...history.events import SessionEnded, SessionStarted, Turn
from ...history.journal import Journal
from ..config.loading import config_in
from ..config.model import Config
from ..options import Options
from ..recording import save_diff
from ..request import Interrupted, OpenFinding, Origin, Request, Sources, StillOpen
from ..upkeep import prune_if_due
from .live import LiveOutput
from .state import Move, State, StateFile, Unexamined

_MAX_MESSAGE = 1 << 18
_MAX_PROMPT = 2000
_MOST_UNEXAMINED = 20


@dataclass(frozen=True)
class Earlier:
    """A worktree as it was when a turn began that has since gone there."""

    source: str
    reflog_offset: int
    turns: int  # that the conversation had before that one


@dataclass
class _Pending:
    """A turn that is owed a verdict."""

    state: State  # as the turn left it
    origin: Origin
    sources: Sources  # without a base, which depends on the turns that are judged before it
    live: LiveOutput
    stop: threading.Event = field(default_factory=threading.Event)

    def on_output(self, chunk: bytes) -> None:
        if self.stop.is_set():
            raise Interrupted
        self.live.write(chunk)


class Session:
    def __init__(self, project: Project, id: str) -> None:
        self.id = id
        self.project = project
        self._snapshots = Snapshots(project)
        self._journal = Journal(project.state)
        self._file = StateFile(project, id)
        self._pending: dict[str, _Pending] = {}
        self._running: list[_Pending] = []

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
            reflog_offset=earlier.reflog_offset if earlier else reflog_size(session._reflog),
            turns=earlier.turns if earlier else 0,
            settled=earlier.turns if earlier else 0,
            sandbox=sandbox,
        )
        require(session._request(state, "", digest).confinement)
        session._file.write(state)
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
        return self.start(
            root / state.cwd if (root / state.cwd).is_dir() else root,
            agent=state.agent,
            origin=state.origin,
            options=state.options,
            sandbox=state.sandbox,
            id=self.id,
            earlier=earlier,
        )

    @property
    def turns(self) -> int:
        return self._file.read().turns

    @cached_property
    def commands(self) -> tuple[str, ...]:
        """Those of the checks that run at each turn."""
        from ..gathering.selection import choose_checks

        state = self._file.read()
        source = Source(self._snapshots, state.frozen)
        checks, _ = choose_checks(self._request(state, "", state.frozen), (), source, source, ())
        return tuple(check.command for check in checks)

    @property
    def agent_waits(self) -> bool:
        return any(check.in_place for check in self._config.named_checks)

    @property
    def feedback_rounds(self) -> int:
        return self._config.feedback_rounds

    @property
    def seen(self) -> str:
        return self._file.read().seen

    @property
    def has_criteria(self) -> bool:
        return bool(self._file.read().options.criteria)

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
        with self._file.changing() as state:
            state.turns = max(state.turns, after)
            now = self._snapshots.take()
            if now != state.seen:
                state.moves.append(Move(state.turns + 1, state.seen, now))
            state.seen = now
            state.reflog_offset = reflog_size(self._reflog)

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
        with self._file.changing() as state:
            digest = self._snapshots.take()
            number = self._count_a_turn(state)
            base = state.moved(self._snapshots, state.latest, number, number)
            changes = tuple(self._snapshots.changes(base, digest))
            save_diff(self._snapshots, turn_id, base, digest)  # first: it may teach us a secret
            message = redact(message)[-_MAX_MESSAGE:]
            checked = not is_pending and bool(always_check or changes or _claims_anything(message))
            if checked or is_pending:
                state.unexamined.append(Unexamined(number, state.latest, message))
                del state.unexamined[1:-_MOST_UNEXAMINED]  # the oldest has the base of them all
            state.latest = state.seen = digest
        turn = Turn(self.id, number, message, checked, digest, changes, recording_offset, turn_id)
        turn = replace(
            turn, prompt=self.prompt_to_store(prompt), branch=branch_of(self.project.root)
        )
        if checked:
            origin = replace(
                self._origin(state),
                verdict_id=turn_id,
                turn=number,
                branch=turn.branch,
                model=model,
                tokens_in=tokens_in,
                tokens_out=tokens_out,
                actions=None if actions is None else tuple(actions),
            )
            commit = resolve_commit(self.project.root, "HEAD")
            sources = Sources(digest, commit=commit, turn_changes=changes)
            live = LiveOutput(self.project, turn_id)
            self._pending[turn_id] = _Pending(state, origin, sources, live)
        self._journal.append("turn", as_json(turn))
        return turn

    def preview(self, message: str) -> Request:
        """For the turn under way, with no new source yet. Deciding it changes nothing here."""
        state = self._file.read()
        number = self._count_a_turn(state)
        state.unexamined.append(Unexamined(number, state.latest, message))
        return self._request_for_turn(state, number, message)

    def again(self, message: str, number: int) -> Request:
        """For a turn that has ended. It has a base only if that turn is still unexamined."""
        state = self._file.read()
        if any(each.number == number for each in state.unexamined):
            return self._request_for_turn(state, number, message)
        frozen = state.moved(self._snapshots, state.frozen, state.settled + 1, state.turns + 1)
        return replace(self._request(state, message, frozen), sources=Sources(frozen=frozen))

    def judge(self, turn: Turn) -> Verdict:
        return self._decide(turn, None)

    def pass_over(self, turn: Turn, reason: str) -> Verdict:
        """Give `review` without running anything. The next verdict covers this turn's edits."""
        return self._decide(turn, reason)

    def interrupt(self) -> None:
        for pending in self._running:
            pending.stop.set()

    def close(self, exit_code: int | None) -> None:
        self._journal.append("session_end", as_json(SessionEnded(self.id, exit_code)))
        prune_if_due(self.project, closing=True)

    def prompt_to_store(self, prompt: str | None) -> str | None:
        is_wanted = self._config.store_prompts and not os.environ.get("HOLDSUP_NO_PROMPTS")
        return redact(prompt)[:_MAX_PROMPT] if prompt and is_wanted else None

    def _decide(self, turn: Turn, skipped_because: str | None) -> Verdict:
        from ..pipeline import decide, decide_turn, explain

        pending = self._pending.pop(turn.id)
        self._running.append(pending)
        try:
            if skipped_because:
                return decide(self._without_checks(turn, pending, skipped_because))
            try:
                request = self._with_checks(turn, pending)
            except Exception as error:
                return decide(self._without_checks(turn, pending, explain(error)))
            verdict, still_open, is_examined = decide_turn(request)
            with contextlib.suppress(OSError, HoldsupError):
                self._remember(request, turn.number, still_open, is_examined)
            return verdict
        finally:
            self._running.remove(pending)
            pending.live.close()

    def _without_checks(self, turn: Turn, pending: _Pending, reason: str) -> Request:
        return Request(
            self.project,
            turn.message,
            options=pending.state.options,
            origin=pending.origin,
            sources=pending.sources,
            logs=(),
            doubts=(reason,),
        )

    def _with_checks(self, turn: Turn, pending: _Pending) -> Request:
        current = self._file.read()
        # A turn that a later one overtook is judged on what was known when it ended.
        state = current if current.settled < turn.number else pending.state
        state = replace(state, options=current.options)
        request = self._request_for_turn(state, turn.number, turn.message)
        sources = replace(pending.sources, base=request.sources.base, frozen=request.sources.frozen)
        if sources.commit:
            is_dirty = self._snapshots.of_commit(sources.commit) != sources.new
            sources = replace(sources, dirty=is_dirty)
        origin = replace(pending.origin, sandbox=current.sandbox)
        return replace(request, origin=origin, sources=sources, on_output=pending.on_output)

    def _request_for_turn(self, state: State, number: int, message: str) -> Request:
        """It covers every turn up to this one that is not examined yet."""

        def moved(digest: str, first: int = state.settled + 1) -> str:
            return state.moved(self._snapshots, digest, first, number)

        covered = [each for each in state.unexamined if each.number <= number]
        first = covered[0]
        base = Base(f"the source before turn {first.number}", moved(first.start, first.number))
        still_open = StillOpen(
            findings=tuple(OpenFinding(each.finding, moved(each.base)) for each in state.findings),
            regressions=state.regressions,
            unexamined_text="\n\n".join(each.message for each in covered[:-1])[-_MAX_MESSAGE:],
        )
        frozen = moved(state.frozen)
        request = self._request(state, message, frozen)
        return replace(request, sources=Sources(base=base, frozen=frozen), still_open=still_open)

    def _request(self, state: State, message: str, frozen: str) -> Request:
        config = self._config_at(state.options, frozen)
        return Request(self.project, message, config, state.options, state.cwd, self._origin(state))

    def _origin(self, state: State) -> Origin:
        return Origin(state.origin, session=self.id, agent=state.agent, sandbox=state.sandbox)

    def _remember(
        self, request: Request, number: int, still_open: StillOpen, is_examined: bool
    ) -> None:
        with self._file.changing() as state:
            if number <= state.settled:
                return
            state.regressions = still_open.regressions
            if is_examined:
                state.settled = number
                state.frozen = request.sources.frozen or state.frozen
                state.findings = still_open.findings
                state.moves = [move for move in state.moves if move.turn > number]
                state.unexamined = [each for each in state.unexamined if each.number > number]

    def _count_a_turn(self, state: State) -> int:
        """Pulls and checkouts during it are nobody's edits. Returns its number."""
        state.turns += 1
        for old, new in arrivals_since(self.project.root, self._reflog, state.reflog_offset):
            move = Move(state.turns, self._snapshots.of_commit(old), self._snapshots.of_commit(new))
            state.moves.append(move)
        state.reflog_offset = reflog_size(self._reflog)
        return state.turns

    @cached_property
    def _reflog(self) -> Path | None:
        return reflog_path(self.project.root)

    @cached_property
    def _config(self) -> Config:
        state = self._file.read()
        return self._config_at(state.options, state.frozen)

    def _config_at(self, options: Options, digest: str) -> Config:
        return (options.config or config_in(Source(self._snapshots, digest).text)).parse()


def _claims_anything(message: str) -> bool:
    """On a turn with no edits, "done" is no claim, and neither is a command that was run."""
    from ...claims import extract_claims

    return any(claim.kind not in ("done", "command") for claim in extract_claims(message))
