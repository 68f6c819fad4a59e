"""One conversation with an agent, as a session: a prompt begins a turn, and a stop ends it."""

import time
from pathlib import Path

from ...core.project import Project
from ...core.records import AgentCommand, Json, Status, Verdict
from ...core.redact import redact
from ...history.events import Turn
from ...verdicts.sessions.session import Session
from ..agents.hook_follower import LET_GO_AFTER
from ..feedback import Rounds
from ..summary import greeting
from .calls import Call, Event, reply
from .folders import is_project
from .judging import judge_within
from .notes import Notes, changing, forget_old_notes, notes_path
from .said import may_have_edited, skip_transcript, take_turn
from .sandboxes import sandbox_for

_NO_BASE = "The hook did not see this turn begin, so what it changed is not known."


def play(agent: str, call: Call) -> Json:
    deadline = time.monotonic() + LET_GO_AFTER
    path = notes_path(agent, call.session_id)
    with changing(path) as notes:
        notes.agent = agent
        if call.event is Event.PROMPT:
            return reply(agent, for_user=_begin(notes, call))
        if call.event is not Event.STOP:
            _take_note(notes, call)
            return {}
        if (ended := _end(notes, call)) is None:
            return {}
    session, turn, doubt = ended
    if doubt:
        return reply(agent, for_user=_status_line(session.pass_over(turn, doubt)))
    # The notes are free meanwhile: the user may cut the wait short, and send another prompt.
    verdict = judge_within(max(0, deadline - time.monotonic()), session, turn)
    if verdict is None:
        late = "the checks outlast the hook's time limit, so the agent was let go. They run on"
        return reply(agent, for_user=f"{late}, and `holdsup show {turn.id}` will have the verdict.")
    with changing(path) as notes:
        if notes.last_call != call.digest or not notes.rounds.limit:
            return reply(agent, for_user=_status_line(verdict))
        notes.feedback = notes.rounds.reply_to(verdict)
        notes.working = notes.feedback is not None
        return reply(agent, notes.feedback, _status_line(verdict, notes.rounds.let_go))


def _begin(notes: Notes, call: Call) -> str | None:
    """Returns what to tell the user."""
    if notes.feedback and notes.feedback.partition("\n")[0] in (call.prompt or ""):
        return None
    folder, greeted = Path(call.cwd or "."), None
    root = Project.at(folder).root
    session = _resumed(notes)
    if session and (session.project.root == root or not is_project(root)):
        # No hook fires for Esc, and a prompt may be slipped into a turn that is under way.
        if not (notes.working and may_have_edited(notes)):
            session.begin_turn()
            skip_transcript(notes, call)
    elif session := _started(notes, folder):
        skip_transcript(notes, call)
        greeted = greeting(session.commands, ()).removeprefix("holdsup: ")
        greeted = greeted.replace("with --check CMD", "in holdsup.toml")
    else:
        return None
    notes.rounds, notes.feedback = Rounds(session.feedback_rounds), None
    notes.working, notes.last_call, notes.message = True, call.digest, ""
    return greeted


def _take_note(notes: Notes, call: Call) -> None:
    if call.event is Event.REPLY:
        notes.message = redact(call.message or "")
    else:
        notes.commands.append(AgentCommand(redact(call.command)))
        # One command that the user let out of the sandbox does not free the rest.
        notes.sandboxed = bool(notes.sandboxed) or call.sandbox is not False


def _end(notes: Notes, call: Call) -> tuple[Session, Turn, str | None] | None:
    """The turn that is owed a verdict, and why no check would settle it."""
    folder, doubt = Path(call.cwd or "."), None
    if (session := _resumed(notes)) is None:
        session, doubt = _started(notes, folder), _NO_BASE
    if session is None:
        return None
    said, has_commands = take_turn(notes, call)
    has_unseen_words = said.message and not (call.message or call.prompt_response or call.rows)
    if call.digest == notes.last_call and not has_unseen_words and not session.changed():
        return None  # the hook is installed twice, for the user and for the project
    notes.working, notes.feedback, notes.last_call = False, None, call.digest
    root, there = session.project.root, Project.at(folder).root
    if said.interrupted:
        said.message, doubt = "", "The turn was interrupted. The next verdict covers its edits."
    elif there != root and is_project(there) and not session.changed():
        doubt = f"The agent went on in {there}, and the checks are for {root}."
    session.set_sandbox(sandbox_for(notes.agent, root, notes))
    turn = session.end_turn(
        said.message,
        model=said.model,
        tokens_in=said.tokens_in,
        tokens_out=said.tokens_out,
        commands=said.commands if has_commands else None,
    )
    return (session, turn, doubt) if turn.checked else None


def _resumed(notes: Notes) -> Session | None:
    return Session.resume(Path(notes.root), notes.session) if notes.root and notes.session else None


def _started(notes: Notes, folder: Path) -> Session | None:
    if not is_project(Project.at(folder).root):
        return None
    session = Session.start(folder, agent=notes.agent, origin="hook")
    notes.root, notes.session = str(session.project.root), session.id
    forget_old_notes()
    return session


def _status_line(verdict: Verdict, let_go: str | None = None) -> str:
    parts = [f"{verdict.status}.", verdict.headline]
    if let_go:
        parts.append(f"The agent was let go: {let_go}.")
    if verdict.status is not Status.VERIFIED:
        parts.append(f"See `holdsup show {verdict.id}`.")
    return redact(" ".join(parts))
