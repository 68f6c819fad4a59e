"""The hooks that we ask Claude Code to run, what they tell of, and our answers.

No hook can speak while Claude Code is idle, except one for a file that it watches. So it is asked
to watch a file of ours, the doorbell, which we change when a verdict comes after its stop.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ....core.project import make_private
from ....core.records import Json
from ....core.tables import as_tables
from ... import events
from ...notices import notification_sequence
from ...pending import Task
from ...replies import Reply
from .. import hook_format
from ..hook_format import HOOK_SECONDS, WAKE, WAKE_KEY, handler, place_in, text
from .background import ENDINGS, NOTICE

_FAILURE = "StopFailure"
_MOVE = "CwdChanged"
_FILE = "FileChanged"

_PEOPLE = ("user", "sdk")  # the other sources of a prompt are timers and background work
_AGENTS = ("subagent", "workflow")
_BRIEF_SECONDS = 10


def entries(command: str, checks: Sequence[str] = ()) -> dict[str, list[Json]]:
    """The handlers of each event. `command` is the shell line that runs our hook."""
    ours = handler(command, timeout=HOOK_SECONDS)
    brief = handler(command, timeout=_BRIEF_SECONDS)
    return {
        hook_format.PROMPT: [ours],
        hook_format.STOP: [ours | {"statusMessage": hook_format.while_waiting(checks)}],
        hook_format.INTERRUPT: [ours],
        _FAILURE: [ours],
        hook_format.SUB_AGENT_STOP: [brief],
        _MOVE: [brief],
        _FILE: [brief, handler(f"{command} {WAKE}", asyncRewake=True)],
        hook_format.START: [brief],
        hook_format.END: [brief],
    }


def event_in(payload: Json) -> events.HookEvent | None:
    name = payload.get("hook_event_name")
    if name == _FAILURE and not hook_format.is_subagents(payload):
        return events.CutShort(**place_in(payload))
    if name == _MOVE:
        return events.Moved(**place_in(payload))
    if name == _FILE:
        return _event_of_a_file(payload)
    event = hook_format.event_in(payload)
    if isinstance(event, events.PromptSent):
        # Not every version says where a prompt is from.
        is_from_a_person = payload.get("source", "user") in _PEOPLE
        is_a_notice = event.text.lstrip().startswith(NOTICE)
        return replace(event, is_from_a_person=is_from_a_person and not is_a_notice)
    if isinstance(event, events.Stopped):
        scheduled = tuple(
            text(timer, "prompt") for timer in as_tables(payload.get("session_crons"))
        )
        pending = _tasks_in(payload) if "background_tasks" in payload else None
        return replace(event, pending=pending, scheduled=scheduled)
    return event


def answer_to(event: events.HookEvent, reply: Reply, doorbell: Path | None) -> Json:
    if isinstance(event, events.Started | events.Moved) and doorbell:
        # It forgets what to watch whenever its folder changes.
        name = _MOVE if isinstance(event, events.Moved) else hook_format.START
        if not doorbell.exists():
            ring(doorbell)
        watching = {"hookEventName": name, "watchPaths": [str(doorbell)]}
        return hook_format.answer(None, reply.notice) | {"hookSpecificOutput": watching}
    if isinstance(event, events.PromptSent) and reply.feedback:
        return hook_format.answer(None, reply.notice) | hook_format.context(reply.feedback)
    answer = hook_format.answer(reply.feedback, reply.notice)
    if reply.alarm:
        answer["terminalSequence"] = f"\a{notification_sequence(reply.alarm)}"
    return answer


def ring(doorbell: Path) -> None:
    make_private(doorbell.parent)
    doorbell.write_text(str(time.time_ns()))


def _event_of_a_file(payload: Json) -> events.HookEvent | None:
    if not text(payload, "file_path").endswith(hook_format.DOORBELL):
        return None  # one that the user has it watch
    return events.FeedbackAsked() if payload.get(WAKE_KEY) else events.LineAsked()


def _tasks_in(payload: Json) -> tuple[Task, ...]:
    return tuple(
        Task(text(task, "id"), text(task, "command"), is_an_agent=task.get("type") in _AGENTS)
        for task in as_tables(payload.get("background_tasks"))
        # A monitor only watches.
        if task.get("status") not in ENDINGS and task.get("type") != "monitor"
    )
