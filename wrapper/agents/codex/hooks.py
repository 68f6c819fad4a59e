"""The hooks that we ask Codex to run."""

from ....core.records import Json
from ..hook_format import HOOK_SECONDS, PROMPT, STOP, handler


def entries(command: str) -> dict[str, list[Json]]:
    """The handlers of each event. `command` is the shell line that runs our hook."""
    return {event: [handler(command, timeout=HOOK_SECONDS)] for event in (PROMPT, STOP)}
