"""The format of hooks that most agents share: a JSON object on stdin, and one on stdout."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from ...core.errors import HoldsupError
from ...core.records import Json
from ...core.redact import redact
from ...core.text import one_line
from .. import events

PROMPT = "UserPromptSubmit"
STOP = "Stop"
START = "SessionStart"
END = "SessionEnd"
INTERRUPT = "Interrupt"
SUB_AGENT_START = "SubagentStart"
SUB_AGENT_STOP = "SubagentStop"

DOORBELL = ".doorbell"  # how the name ends of the file by which an idle agent hears of news
WAKE = "--wake"  # the flag of a hook that sends an idle agent back to work, by exit code 2
WAKE_KEY = "holdsup_wake"  # what that flag adds to the payload

HOOK_SECONDS = 600  # the time limit that we give our hooks
LET_GO_AFTER = HOOK_SECONDS - 30


class Place(TypedDict):
    folder: Path | None
    transcript: str | None
    conversation: str | None


def event_in(payload: Json, prompt: str = PROMPT, stop: str = STOP) -> events.HookEvent | None:
    """`prompt` and `stop` are the agent's names for those hooks."""
    name = required(payload, "hook_event_name")
    if is_subagents(payload):
        return _sub_agents_event(payload, name)
    place = place_in(payload)
    if name == prompt:
        return events.PromptSent(text=text(payload, "prompt"), **place)
    if name == stop:
        message = text(payload, "last_assistant_message")
        return events.Stopped(message=message, model=model_in(payload), **place)
    if name == INTERRUPT:
        return events.CutShort(**place)
    if name == START:
        return events.Started(goes_on=payload.get("source") in ("clear", "compact"), **place)
    if name == END:
        return events.Ended(goes_on=payload.get("reason") == "clear", **place)
    return None


def _sub_agents_event(payload: Json, name: str) -> events.HookEvent | None:
    """The transcript that it names may be the sub-agent's own."""
    id, folder = text(payload, "agent_id"), place_in(payload)["folder"]
    if name in (SUB_AGENT_START, PROMPT):  # it may be given more work after its end
        return events.SubAgentStarted(id=id, folder=folder)
    if name == SUB_AGENT_STOP:
        return events.SubAgentEnded(id=id, folder=folder)
    return None


def answer(feedback: str | None, notice: str | None, refusal: str = "block") -> Json:
    reply: Json = {}
    if notice:
        lines = (f"holdsup: {one_line(line, 600)}" for line in notice.split("\n"))
        reply["systemMessage"] = "\n".join(lines)
    if feedback:
        reply["decision"] = refusal
        reply["reason"] = feedback
    return reply


def context(feedback: str) -> Json:
    """The part of an answer that the model reads beside the user's prompt."""
    return {"hookSpecificOutput": {"hookEventName": PROMPT, "additionalContext": feedback}}


def while_waiting(checks: Sequence[str]) -> str:
    """For the agent's spinner."""
    return f"holdsup runs {one_line(redact(', '.join(checks)), 60) or 'the checks'}"


def handler(command: str, **options: object) -> Json:
    """The entry in an agent's settings that runs our hook."""
    return {"type": "command", "command": command, **options}


def is_subagents(payload: Json) -> bool:
    return bool(payload.get("agent_id") or payload.get("parent_agent_id"))


def place_in(payload: Json) -> Place:
    folder = text(payload, "cwd")
    return Place(
        folder=Path(folder) if folder else None,
        transcript=text(payload, "transcript_path") or None,
        conversation=text(payload, "session_id") or None,
    )


def model_in(payload: Json) -> str | None:
    model = payload.get("model")
    return model if isinstance(model, str) else None


def text(payload: Json, key: str) -> str:
    """Empty where the payload has none."""
    if payload.get(key) is None:
        return ""
    return required(payload, key)


def required(payload: Json, key: str) -> str:
    value = payload.get(key)
    if not isinstance(value, str):
        raise HoldsupError(
            f"the hook's input has no text under `{key}`. Is the hook set up for this agent?"
        )
    return value
