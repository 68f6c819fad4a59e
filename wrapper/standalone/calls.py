"""Each agent's way of calling a hook and of being answered, put into one."""

import hashlib
import json
from enum import Enum, auto
from typing import Any, Self

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from ...core.records import Json
from ...core.text import one_line


class Event(Enum):
    PROMPT = auto()
    COMMAND = auto()
    REPLY = auto()
    STOP = auto()


_EVENTS = {
    **dict.fromkeys(("UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt"), Event.PROMPT),
    "afterShellExecution": Event.COMMAND,
    "afterAgentResponse": Event.REPLY,
    **dict.fromkeys(("Stop", "AfterAgent", "stop"), Event.STOP),
}


class Call(BaseModel):
    hook_event_name: str
    session_id: str = Field(validation_alias=AliasChoices("conversation_id", "session_id"))
    cwd: str | None = Field(
        None, validation_alias=AliasChoices(AliasPath("workspace_roots", 0), "cwd")
    )
    transcript_path: str | None = None
    model: Any = None
    prompt: str | None = None
    message: str | None = Field(
        None, validation_alias=AliasChoices("last_assistant_message", "text")
    )
    prompt_response: str | None = None  # Gemini CLI's, in which streamed text may be repeated
    agent_id: str | None = Field(None, validation_alias=AliasChoices("agent_id", "parent_agent_id"))
    status: str = "completed"  # Cursor's, like the next two
    command: str = ""
    sandbox: Any = None
    rows: list[Json] = []  # opencode's messages and their parts
    digest: str = ""  # the same for every hook that one event starts

    @classmethod
    def of(cls, payload: Json) -> Self:
        timeless = json.dumps({**payload, "timestamp": None}, sort_keys=True)
        digest = hashlib.sha256(timeless.encode()).hexdigest()
        return cls.model_validate(payload | {"digest": digest})

    @property
    def event(self) -> Event | None:
        return None if self.agent_id else _EVENTS.get(self.hook_event_name)


def is_borrowed(agent: str, payload: Json) -> bool:
    """Cursor and Copilot also run the hooks in Claude Code's settings."""
    is_copilots = "timestamp" in payload and "permission_mode" not in payload
    return agent == "claude-code" and ("cursor_version" in payload or is_copilots)


def reply(agent: str, feedback: str | None = None, for_user: str | None = None) -> Json:
    if agent == "cursor":
        return {"followup_message": feedback} if feedback else {}
    answer: Json = {"systemMessage": f"holdsup: {one_line(for_user, 600)}"} if for_user else {}
    if feedback:
        answer |= {"decision": "deny" if agent == "gemini" else "block", "reason": feedback}
    return answer
