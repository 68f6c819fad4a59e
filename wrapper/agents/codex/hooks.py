"""The hooks that we ask Codex to run."""

import json
from collections.abc import Sequence

from ....core.records import Json
from .. import hook_format
from ..hook_format import HOOK_SECONDS, handler

_BRIEF_SECONDS = 3  # the most that Codex allows at Esc and at exit


def entries(command: str, checks: Sequence[str] = ()) -> dict[str, list[Json]]:
    """The handlers of each event. `command` is the shell line that runs our hook."""
    ours = handler(command, timeout=HOOK_SECONDS)
    brief = handler(command, timeout=_BRIEF_SECONDS)
    return {
        hook_format.PROMPT: [ours],
        hook_format.STOP: [ours | {"statusMessage": hook_format.while_waiting(checks)}],
        hook_format.INTERRUPT: [brief],
        hook_format.SUB_AGENT_START: [ours],
        hook_format.SUB_AGENT_STOP: [ours],
        hook_format.END: [brief],
    }


def as_flags(hooks: dict[str, list[Json]]) -> list[str]:
    flags: list[str] = []
    for event, handlers in hooks.items():
        tables = ",".join(map(_inline_table, handlers))
        flags += ["-c", f"hooks.{event}=[{{hooks=[{tables}]}}]"]
    return flags


def _inline_table(table: Json) -> str:
    pairs = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in table.items())
    return f"{{{','.join(pairs)}}}"
