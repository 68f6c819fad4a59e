"""The format of hooks that most agents share: a JSON object on stdin, and one on stdout."""

from pathlib import Path
from typing import TypedDict

from ...core.errors import HoldsupError
from ...core.records import Json
from ...core.text import one_line
from ..events import HookEvent, PromptSent, Stopped

PROMPT = "UserPromptSubmit"
STOP = "Stop"

HOOK_SECONDS = 600  # the time limit that we give our hooks
LET_GO_AFTER = HOOK_SECONDS - 30


class Place(TypedDict):
    folder: Path | None
    transcript: str | None


def event_in(payload: Json, prompt: str = PROMPT, stop: str = STOP) -> HookEvent | None:
    """`prompt` and `stop` are the agent's names for those hooks."""
    name = required(payload, "hook_event_name")
    if is_subagents(payload):
        return None
    if name == prompt:
        return PromptSent(text=text(payload, "prompt"), **place_in(payload))
    if name == stop:
        message = text(payload, "last_assistant_message")
        return Stopped(message=message, model=model_in(payload), **place_in(payload))
    return None


def answer(feedback: str | None, notice: str | None, refusal: str = "block") -> Json:
    reply: Json = {}
    if notice:
        reply["systemMessage"] = f"holdsup: {one_line(notice, 600)}"
    if feedback:
        reply["decision"] = refusal
        reply["reason"] = feedback
    return reply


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
