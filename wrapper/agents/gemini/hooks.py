"""The hooks that we ask Gemini CLI to run."""

from ....core.records import Json
from ..hook_format import HOOK_SECONDS, handler

PROMPT = "BeforeAgent"
STOP = "AfterAgent"


def entries(command: str) -> dict[str, list[Json]]:
    """The handlers of each event. `command` is the shell line that runs our hook."""
    ours = handler(command, name="holdsup", timeout=HOOK_SECONDS * 1000)
    return {PROMPT: [ours], STOP: [ours]}
