"""Take a hook's call. Whatever goes wrong, the agent may stop, and the user is told."""

import hashlib
import json
import os
from dataclasses import replace
from pathlib import Path

from ...core.errors import HoldsupError
from ...core.faults import log_fault
from ...core.project import Project
from ...core.records import Json
from ...core.redact import redact
from ...core.tables import as_table
from ...core.text import one_line
from .. import agents
from ..agents.hook_format import WAKE_KEY
from ..projects import ATTEMPT, is_wrapped


def answer(name: str, request: bytes, wakes: bool = False) -> Json:
    try:
        return _answer(name, _payload_in(request) | {WAKE_KEY: wakes})
    except HoldsupError as error:
        cause = str(error)
    except Exception as error:
        if os.environ.get("HOLDSUP_DEBUG"):
            raise
        cause = f"holdsup itself failed: {log_fault(error)}"
    return agents.load(name).answer(
        None, redact(one_line(f"this turn is not checked: {cause}", 600))
    )


def _payload_in(request: bytes) -> Json:
    try:
        return as_table(json.loads(request))
    except (ValueError, RecursionError) as error:
        raise HoldsupError(f"the hook was not given JSON: {error}.") from None


def _answer(name: str, payload: Json) -> Json:
    if name in agents.NAMES and _is_checked_already(payload):
        return {}
    agent = agents.load(name)
    if not agent.has_hooks:
        names = [each.name for each in agents.load_all() if each.has_hooks]
        raise HoldsupError(f"`holdsup hook` takes one of: {', '.join(names)}.")
    event = agent.event_in(payload)
    if event is None:
        return {}

    from .turns import handle_event

    return handle_event(agent, agent.conversation_in(payload), replace(event, key=_key(payload)))


def _is_checked_already(payload: Json) -> bool:
    session = os.environ.get("HOLDSUP_SESSION")
    if session in (None, ATTEMPT):
        return session == ATTEMPT
    folders = (Path.cwd(), Path(str(payload.get("cwd") or ".")))
    return any(is_wrapped(Project.at(folder).root) for folder in folders)


def _key(payload: Json) -> str:
    timeless = json.dumps({**payload, "timestamp": None}, sort_keys=True)
    return hashlib.sha256(timeless.encode()).hexdigest()
