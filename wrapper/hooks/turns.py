"""Hand one event to a stored conversation, and word the answer."""

import time
from dataclasses import replace
from pathlib import Path

from ...core.project import Project
from ...core.records import Json, Status
from ...core.redact import redact
from ...verdicts.sessions.session import Session
from .. import events
from ..agents.agent import Agent
from ..agents.hook_format import LET_GO_AFTER
from ..conversation import CheckTurn, Conversation, EntryPoint, Reply, State
from ..projects import is_project
from ..summary import what_is_checked
from .background import judge_within
from .store import StateFile, forget_old_states

_HOOKS = EntryPoint(feedback=True, always_waits=True)


def handle_event(agent: Agent, conversation_id: str, event: events.HookEvent) -> Json:
    deadline = time.monotonic() + LET_GO_AFTER
    event = replace(event, folder=event.folder or Path.cwd())
    with StateFile(agent.name, conversation_id).locked() as file:
        session = _resume(file.state, event)
        is_new = session is None
        session = session or _start(agent, file, event)
        if session is None:
            return {}
        result = Conversation(agent, session, file.state, _HOOKS, is_new).handle(event)
    if isinstance(result, CheckTurn):
        # The state is free meanwhile: the user may cut the wait short, and send another prompt.
        outcome = _run(result, session, deadline)
        with file.locked():
            result = Conversation(agent, session, file.state, _HOOKS).handle(outcome)
    assert isinstance(result, Reply)
    if is_new and isinstance(event, events.PromptSent):
        return agent.answer(None, redact(what_is_checked(session.commands, "in holdsup.toml")))
    return agent.answer(result.feedback, result.notice or _status_line(result))


def _resume(state: State, event: events.HookEvent) -> Session | None:
    """The conversation's session, unless the user now prompts in another project."""
    if not (state.root and state.session):
        return None
    if isinstance(event, events.PromptSent) and event.folder and not state.is_feedback(event.text):
        root = Project.at(event.folder).root
        if root != Path(state.root) and is_project(root):
            return None
    return Session.resume(Path(state.root), state.session)


def _start(agent: Agent, file: StateFile, event: events.HookEvent) -> Session | None:
    if event.folder is None or not is_project(Project.at(event.folder).root):
        return None
    session = Session.start(event.folder, agent=agent.name, origin="hook")
    file.state = replace(State.of(agent, session, event.folder), sandboxed=file.state.sandboxed)
    forget_old_states()
    return session


def _run(check: CheckTurn, session: Session, deadline: float) -> events.Event:
    if check.skip_because:
        return events.Judged(check.turn, session.pass_over(check.turn, check.skip_because))
    verdict = judge_within(max(0, deadline - time.monotonic()), session, check.turn)
    if verdict is None:
        return events.TimedOut(check.turn)
    return events.Judged(check.turn, verdict)


def _status_line(reply: Reply) -> str | None:
    verdict = reply.verdict
    if verdict is None:
        return None
    parts = [f"{verdict.status}.", verdict.headline]
    if reply.let_go:
        parts.append(f"The agent was let go: {reply.let_go}.")
    if verdict.status is not Status.VERIFIED:
        parts.append(f"See `holdsup show {verdict.id}`.")
    return redact(" ".join(parts))
