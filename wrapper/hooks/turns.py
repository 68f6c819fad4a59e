"""Hand one event to a stored conversation, and word the answer."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...core.project import Project
from ...core.records import Json
from ...core.redact import redact
from ...core.worktrees import worktrees_of
from ...verdicts.sessions.session import Session
from .. import events
from ..agents.agent import Agent
from ..agents.hook_format import LET_GO_AFTER
from ..feedback import is_feedback
from ..projects import is_project
from ..replies import Checks, Reply
from ..state import State
from ..summary import what_is_checked
from ..task_lines import task_lines
from . import late
from .background import Judging
from .store import StateFile, forget_old_states, recent_files
from .stored import conversation_in, send, session_of

_OF_A_TURN = (events.PromptSent, events.Stopped, events.MessageSent, events.CommandRan)
_CLEARING_SECONDS = 30  # from the end of one conversation to the start of the next


def handle_event(agent: Agent, conversation_id: str, event: events.HookEvent) -> Json:
    deadline = time.monotonic() + LET_GO_AFTER
    if isinstance(event, _OF_A_TURN):
        event = replace(event, folder=event.folder or Path.cwd())
    file = StateFile.of(agent.name, conversation_id)
    with file.locked():
        result = _handle(agent, file, event)
    if isinstance(result, Checks):
        # The state is free meanwhile: the user may cut the wait short, and send another prompt.
        result = _run(result, file, deadline)
    return agent.answer_to(event, result, file.state.agent_run(doorbell=file.doorbell))


def _handle(agent: Agent, file: StateFile, event: events.HookEvent) -> Reply | Checks:
    if isinstance(event, events.Started):
        _take_over(agent, file, event)
        return Reply()
    session = _resume(file.state, event)
    is_new = session is None
    session = session or _start(agent, file, event)
    if session is None:
        return Reply()
    conversation = conversation_in(file, session, is_new)
    result = conversation.handle(event)
    if isinstance(event, events.Ended):
        file.state.was_cleared = event.goes_on and bool(
            file.state.pending or session.exams.assignment
        )
        if not file.state.was_cleared:
            conversation.worktrees.close(None)
            file.state = State()
    elif isinstance(event, events.Stopped | events.CutShort) and conversation.has_work_to_follow:
        late.follow_work(file)
    elif is_new and isinstance(event, events.PromptSent):
        warnings = session.settings.warnings(agent.sandbox(conversation.run))
        checked = what_is_checked(session.settings.checks, "in holdsup.toml")
        return Reply(notice=redact("\n".join([checked, *task_lines(session), *warnings])))
    return result


def _take_over(agent: Agent, file: StateFile, event: events.Started) -> None:
    """Background work and a task outlive `/clear`, so the next conversation answers for them."""
    if not event.goes_on or file.state.session or event.folder is None:
        return
    here = str(Project.at(event.folder).root)
    for other in recent_files(agent.name, _CLEARING_SECONDS):
        if other.state.was_cleared and other.state.places.here == here:
            with other.locked():
                file.state = replace(other.state, was_cleared=False, transcript=None, offset=0)
                other.state = State()
            return


def _resume(state: State, event: events.HookEvent) -> Session | None:
    """The conversation's session, unless the user now prompts in another repository."""
    session = session_of(state)
    is_a_prompt = isinstance(event, events.PromptSent) and not is_feedback(event.text)
    if session and is_a_prompt and event.folder:
        root = Project.at(event.folder).root
        if root not in worktrees_of(session.project.root) and is_project(root):
            return None
    return session


def _start(agent: Agent, file: StateFile, event: events.HookEvent) -> Session | None:
    if not (isinstance(event, _OF_A_TURN) and event.folder):
        return None
    if not is_project(Project.at(event.folder).root):
        return None
    session = Session.start(event.folder, agent=agent.name, origin="hook")
    file.state = replace(State.of(agent, session, event.folder), sandboxed=file.state.sandboxed)
    forget_old_states()
    return session


def _run(checks: Checks, file: StateFile, deadline: float) -> Reply:
    outcome: events.Event | None
    if checks.skip_because:
        outcome = checks.judge()
    else:
        judging = Judging(checks, partial(late.pass_on, file))
        if not checks.wait:
            return checks.meanwhile
        explain = partial(send, file, events.KeptWaiting())
        outcome = judging.wait(max(0, deadline - time.monotonic()), explain)
    timed_out = events.TimedOut(checks.id, is_for_the_examiner=time.monotonic() < deadline)
    reply = send(file, outcome or timed_out)
    assert isinstance(reply, Reply)
    return Reply() if reply.is_late else reply
