"""An agent's session: each turn's snapshot and base, and what stays open between turns."""

import contextlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ..core.errors import HoldsupError
from ..core.project import Project
from ..core.records import AgentCommand, Base, Verdict, as_json, new_id
from ..core.redact import redact
from ..evidence.checks import Check
from ..evidence.git import resolve_commit
from ..evidence.reflog import arrivals_since, reflog_path, reflog_size
from ..evidence.snapshots import Snapshots
from ..evidence.source import Source
from ..evidence.workspaces import AgentSandbox, require
from ..history.events import SessionEnded, SessionStarted, Turn
from ..history.journal import Journal
from .config.loading import config_in, named_config
from .config.policy import Policy
from .live import LiveOutput
from .recording import save_diff
from .session_state import Move, Options, State, StateFile, Unexamined
from .task import Interrupted, Memory, OpenFinding, Task, confinement_for
from .upkeep import prune_if_due

_MAX_MESSAGE = 1 << 18
_MOST_UNEXAMINED = 20


@dataclass
class _Pending:
    """A turn that is owed a verdict."""

    state: State  # as the turn left it
    commands: Sequence[AgentCommand] | None
    stamp: dict[str, Any]
    live: LiveOutput
    stop: threading.Event = field(default_factory=threading.Event)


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
        checks: Sequence[str] = (),
        label: str | None = None,
        config: Path | None = None,
        isolated: bool = False,
        allow_preexisting: bool = False,
        timeout: float | None = None,
        sandbox: AgentSandbox | None = None,
        id: str | None = None,
    ) -> Self:
        session = cls(project := Project.at(folder), id or new_id())
        cwd = folder.resolve().relative_to(project.root).as_posix()
        added = tuple(Check(line, line, cwd=cwd) for line in checks)
        named = named_config(config) if config else None
        options = Options(
            agent, origin, cwd, label, added, named, isolated, allow_preexisting, timeout
        )
        digest = session._snapshots.take()
        state = State(
            options, digest, digest, digest, reflog_size(session._reflog), sandbox=sandbox
        )
        require(confinement_for(session._policy_at(options, digest), isolated, sandbox))
        session._file.write(state)
        started = SessionStarted(
            session.id, project.name, agent, origin, tuple(command), label, session.commands
        )
        session._journal.append("session", as_json(started))
        return session

    @classmethod
    def resume(cls, folder: Path, id: str) -> Self | None:
        session = cls(Project.at(folder), id)
        return session if session._file.path.is_file() else None

    @cached_property
    def commands(self) -> tuple[str, ...]:
        from .selection import choose_checks

        state = self._file.read()
        source = Source(self._snapshots, state.frozen)
        checks, _ = choose_checks(self._task(state, "", self._policy), (), source, source, ())
        return tuple(check.command for check in checks)

    @property
    def agent_waits(self) -> bool:
        return any(check.in_place for check in self._policy.checks)

    @property
    def feedback_rounds(self) -> int:
        return self._policy.feedback_rounds

    @property
    def offered(self) -> tuple[str, ...]:
        return tuple(check.name for check in self._policy.checks if check.when != "always")

    def require(self, names: Sequence[str]) -> None:
        """Run these checks too, from now on. There is no way back."""
        if unknown := set(names) - {check.name for check in self._policy.checks}:
            offered = ", ".join(self.offered) or "none"
            raise HoldsupError(
                f"the config has no check named {min(unknown)}. It offers: {offered}."
            )
        with self._file.changing() as state:
            state.requested = list(dict.fromkeys([*state.requested, *names]))

    def set_sandbox(self, sandbox: AgentSandbox | None) -> None:
        with self._file.changing() as state:
            state.sandbox = sandbox

    def changed(self) -> bool:
        """Whether the source differs from when a turn last began or ended."""
        return self._snapshots.take() != self._file.read().seen

    def begin_turn(self) -> None:
        """The user sent a prompt. Whatever changed since the last turn is theirs."""
        with self._file.changing() as state:
            now = self._snapshots.take()
            if now != state.seen:
                state.moves.append(Move(state.turns + 1, state.seen, now))
            state.seen, state.reflog_offset = now, reflog_size(self._reflog)

    def end_turn(
        self,
        message: str,
        *,
        model: str | None = None,
        tokens_in: int | None = None,
        tokens_out: int | None = None,
        commands: Sequence[AgentCommand] | None = None,
        recording_offset: float | None = None,
        always_check: bool = False,
    ) -> Turn:
        with self._file.changing() as state:
            digest = self._snapshots.take()
            turn_id = new_id()
            number = state.turns = state.turns + 1
            state.moves += self._arrivals(state)
            base = state.moved(self._snapshots, state.latest, number, number)
            changes = tuple(self._snapshots.changes(base, digest))
            save_diff(self._snapshots, turn_id, base, digest)  # first: it may teach us a secret
            message = redact(message)[-_MAX_MESSAGE:]
            checked = always_check or bool(changes) or _claims_anything(message)
            if checked:
                state.unexamined.append(Unexamined(number, state.latest, message))
                del state.unexamined[1:-_MOST_UNEXAMINED]  # the oldest has the base of them all
            state.latest = state.seen = digest
        turn = Turn(self.id, number, message, checked, digest, changes, recording_offset, turn_id)
        if checked:
            stamp = {"model": model, "tokens_in": tokens_in, "tokens_out": tokens_out}
            stamp["commit"] = resolve_commit(self.project.root, "HEAD")
            live = LiveOutput(self.project, turn.id)
            self._pending[turn.id] = _Pending(state, commands, stamp, live)
        self._journal.append("turn", as_json(turn))
        return turn

    def preview(self, message: str) -> Task:
        """The task of the turn under way, with no source yet. Deciding it changes nothing here."""
        state = self._file.read()
        state.turns += 1
        state.moves += self._arrivals(state)
        state.unexamined.append(Unexamined(state.turns, state.latest, message))
        return self._task_for(state, state.turns, message)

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

    def _decide(self, turn: Turn, skipped_because: str | None) -> Verdict:
        from .pipeline import decide, explain

        pending = self._pending.pop(turn.id)
        options = pending.state.options
        stamp = pending.stamp | {"id": turn.id, "turn": turn.number, "changes": turn.changes}
        stamp |= {"agent": options.agent, "origin": options.origin, "label": options.label}
        task = Task(self.project, turn.message, session=self.id, logs=())
        self._running.append(pending)
        try:
            try:
                if skipped_because:
                    task.doubts.append(skipped_because)
                else:
                    task, stamp = (
                        self._prepared(turn, pending),
                        stamp | self._provenance(turn, pending),
                    )
                    stamp["base"] = Base(f"the source before turn {task.first_turn}", task.base)
            except Exception as error:
                task.doubts.append(explain(error))
            task.source, task.commands = turn.source_digest, pending.commands
            verdict = decide(task, **stamp)
            with contextlib.suppress(OSError, HoldsupError):
                self._remember(turn.number, task)
            return verdict
        finally:
            self._running.remove(pending)
            pending.live.close()

    def _prepared(self, turn: Turn, pending: _Pending) -> Task:
        current = self._file.read()
        # A turn that a later one overtook is judged on what was known when it ended.
        state = current if current.settled < turn.number else pending.state

        def on_output(chunk: bytes) -> None:
            if pending.stop.is_set():
                raise Interrupted
            pending.live.write(chunk)

        state = replace(state, requested=current.requested, sandbox=current.sandbox)
        return replace(self._task_for(state, turn.number, turn.message), on_output=on_output)

    def _task_for(self, state: State, number: int, message: str) -> Task:
        def moved(digest: str, first: int = state.settled + 1) -> str:
            return state.moved(self._snapshots, digest, first, number)

        covered = [each for each in state.unexamined if each.number <= number]
        frozen = moved(state.frozen)
        task = self._task(state, message, self._policy_at(state.options, frozen))
        task.frozen, task.base = frozen, moved(covered[0].start, covered[0].number)
        task.first_turn = covered[0].number
        task.earlier_text = "\n\n".join(each.message for each in covered[:-1])[-_MAX_MESSAGE:]
        findings = [OpenFinding(each.finding, moved(each.base)) for each in state.findings]
        task.memory = Memory(findings, state.regressions)
        return task

    def _provenance(self, turn: Turn, pending: _Pending) -> dict[str, Any]:
        commit = pending.stamp["commit"]
        return {"dirty": self._snapshots.of_commit(commit) != turn.source_digest} if commit else {}

    def _remember(self, number: int, task: Task) -> None:
        with self._file.changing() as state:
            if number <= state.settled or not task.frozen:
                return
            state.regressions = task.memory.regressions
            if task.memory.examined:
                state.settled, state.frozen = number, task.frozen
                state.findings = task.memory.findings
                state.moves = [move for move in state.moves if move.turn > number]
                state.unexamined = [each for each in state.unexamined if each.number > number]

    def _task(self, state: State, message: str, policy: Policy) -> Task:
        options = state.options
        return Task(
            self.project,
            message,
            policy,
            cwd=options.cwd,
            added=options.added,
            requested=state.requested,
            timeout=options.timeout,
            isolated=options.isolated,
            sandbox=state.sandbox,
            allow_preexisting=options.allow_preexisting,
            config_is_named=options.config is not None,
            session=self.id,
        )

    def _arrivals(self, state: State) -> list[Move]:
        commits = arrivals_since(self.project.root, self._reflog, state.reflog_offset)
        state.reflog_offset = reflog_size(self._reflog)
        digest_of = self._snapshots.of_commit
        return [Move(state.turns, digest_of(old), digest_of(new)) for old, new in commits]

    @cached_property
    def _reflog(self) -> Path | None:
        return reflog_path(self.project.root)

    @cached_property
    def _policy(self) -> Policy:
        state = self._file.read()
        return self._policy_at(state.options, state.frozen)

    def _policy_at(self, options: Options, digest: str) -> Policy:
        return (options.config or config_in(Source(self._snapshots, digest).text)).parse()


def _claims_anything(message: str) -> bool:
    """On a turn with no edits, "done" is no claim, and neither is a command that was run."""
    from ..claims import extract_claims

    return any(claim.kind not in ("done", "command") for claim in extract_claims(message))
