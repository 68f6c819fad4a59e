"""Take a hook's call. Whatever goes wrong, the agent may stop, and the user is told."""

import json
import os
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.project import Project
from ...core.records import Json
from ...core.redact import redact
from ...core.tables import as_table
from .folders import ATTEMPT, wrapping_session

AGENTS = ("codex", "claude-code", "gemini", "opencode", "cursor", "copilot")


def answer(agent: str, request: bytes) -> Json:
    try:
        return _answer(agent, as_table(json.loads(request)))
    except Exception as error:
        if os.environ.get("HOLDSUP_DEBUG"):
            raise
        from .calls import reply

        own = "" if isinstance(error, HoldsupError) else f"it failed with {type(error).__name__}: "
        return reply(agent, for_user=redact(f"this turn is not checked: {own}{error}"))


def _answer(agent: str, payload: Json) -> Json:
    if agent not in AGENTS:
        raise HoldsupError(f"`holdsup hook` takes one of: {', '.join(AGENTS)}.")
    folders = (Path.cwd(), Path(payload.get("cwd") or "."))
    if os.environ.get("HOLDSUP_SESSION") == ATTEMPT:
        return {}
    if any(wrapping_session(Project.at(folder)) for folder in folders):
        return {}
    from .calls import Call, is_borrowed
    from .conversation import play

    if is_borrowed(agent, payload) or (call := Call.of(payload)).event is None:
        return {}
    return play(agent, call)
