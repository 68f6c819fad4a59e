"""An MCP call as a request. Nothing that the caller sends chooses a config, base or command."""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import Base, Json
from ...core.worktrees import is_linked, worktrees_of
from ...evidence.snapshots import Snapshots
from ...evidence.snapshots.lease import lease, reserve
from ...evidence.source import Source
from ...verdicts.config.loading import config_in
from ...verdicts.options import Options
from ...verdicts.request import Request, Sources
from ...verdicts.sessions.session import Session
from .. import agents, at_work
from ..agents.agent import Agent
from ..agents.other import Other
from ..hooks.store import StateFile, read_state, turns_under_way
from ..projects import is_project, wrapping_session
from ..state import State

if TYPE_CHECKING:
    from ...verdicts.exams.task import Task


@dataclass(frozen=True)
class Caller:
    """As the agent's program says it. Its model has no part in this."""

    client: str
    meta: Json

    @property
    def agent(self) -> Agent:
        for name in agents.NAMES:
            if name in self.client.lower() and agents.load(name).has_hooks:
                return agents.load(name)
        return Other(self.client)


class Requests:
    """Makes the request for each call to one server."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise HoldsupError(f"{folder} is not a folder. Give the folder of the project.")
        self.project = Project.at(folder)
        self._cwd = folder.resolve().relative_to(self.project.root).as_posix()
        self._required: list[str] = []
        self._task: Task | None = None  # for calls outside a session
        self.lease = lease(self.project)
        # Taken now, before the agent can edit, and beside the SDK's slow import.
        self._start = ThreadPoolExecutor(1).submit(self._snapshot)

    def request(self, caller: Caller, message: str = "") -> Request:
        """By the session's base and frozen checks, else by the source when the server started."""
        state = self._state(caller)
        if session := self._session(state):
            request = _in_its_worktree(session, message)
        else:
            request = replace(self._since(self._start.result(), message), task=self._task)
            if self._task and self._task.order:
                from ...verdicts.exams.orders import place

                place(self.project, self._task.order, tied=True)
        request = replace(request, may_wait=lambda: False)  # the agent waits for the answer
        agent = caller.agent
        run = replace(state.agent_run(), folder=self.project.root / self._cwd)
        sandbox = agent.sandbox(run) or request.origin.sandbox
        origin = replace(request.origin, name="mcp", agent=agent.name or None, sandbox=sandbox)
        return replace(request, origin=origin)

    def require(self, caller: Caller, names: list[str]) -> None:
        self.request(caller).config.require_checks_named(names)
        if session := self._session(self._state(caller)):
            session.require(names)
        self._required += names

    def _since(self, start: str, message: str = "") -> Request:
        config = config_in(Source(Snapshots(self.project), start).text).parse()
        options = Options(checks=tuple(self._required))
        sources = Sources(base=Base("the source when the MCP server started", start), frozen=start)
        return Request(self.project, message, config, options, self._cwd, sources=sources)

    def _snapshot(self) -> str:
        if not is_project(self.project.root):
            raise HoldsupError(
                f"the server was started in {self.project.root}, which has no .git or "
                "holdsup.toml. Start it in the project, or give it --cwd."
            )
        with self.lease.working():
            digest = Snapshots(self.project).take()
            self._reserved = reserve(self.project, digest)
            with suppress(HoldsupError):  # a broken config, which each call reports
                if (request := self._since(digest)).has_exams:
                    from ...verdicts.sessions.freezing import task_without_prompts

                    self._task = task_without_prompts(request)
        return digest

    def _session(self, state: State) -> Session | None:
        id = wrapping_session(self.project)
        if id is None and state.root == str(self.project.root):
            id = state.session
        return Session.resume(self.project.root, id) if id else None

    def _state(self, caller: Caller) -> State:
        """What the caller's hooks know of its conversation."""
        agent = caller.agent
        if not agent.has_hooks:
            return State()
        conversation = agent.mcp_conversation(caller.meta)
        if conversation is None:
            return next(turns_under_way(agent.name, self.project.root), State())
        state = read_state(StateFile.of(agent.name, conversation).path)
        if conversation and not state.transcript:
            transcript = agent.transcript_of(conversation)
            state.transcript = str(transcript) if transcript else None
        return state


def _in_its_worktree(first: Session, message: str) -> Request:
    """The server stays where it was started, and the agent may not."""
    root = first.project.root
    others = [each for each in worktrees_of(root) if each != root]
    if not others or first.changed():
        return first.preview(message)
    for other in others:
        if at_work.began(other, first.id) and (session := Session.resume(other, first.id)):
            return session.preview(message)
    request = first.preview(message)
    began = at_work.began(root, first.id) or math.inf
    for other in others:
        is_new = (other / ".git").stat().st_mtime >= began and is_linked(other)
        if is_new and not at_work.has_another(other, first.id, began):
            doubt = f"The worktree at {other} was made in this turn, and is checked at its end."
            return request.doubting(doubt)
    return request
