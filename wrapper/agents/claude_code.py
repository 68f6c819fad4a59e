"""Claude Code: two hooks, given with `--settings`, which adds to the user's own."""

import json
from pathlib import Path

from ...core.project import write_private
from ...core.records import Json
from ..channel import HOOK_COMMAND, Channel
from ..transcripts.claude_code import ClaudeCodeReader
from .command import Command
from .follower import Launch
from .hook_follower import HOOK_SECONDS, HookFollower


class ClaudeCode(HookFollower):
    name = "claude-code"
    reader_type = ClaudeCodeReader

    def launch(self, command: Command, channel: Channel) -> Launch:
        if command.positions("--bare", "--safe-mode"):
            return Launch(command.argv, without_signals="Claude Code runs no hooks in this mode")
        try:
            settings = _given_settings(command.value("--settings"))
            hook = {"type": "command", "command": HOOK_COMMAND, "timeout": HOOK_SECONDS}
            for event in ("UserPromptSubmit", "Stop"):
                settings.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [hook]})
        except (OSError, ValueError, AttributeError):
            return Launch(command.argv, without_signals="the given --settings cannot be read")
        path = channel.folder / "settings.json"
        write_private(path, json.dumps(settings).encode())
        # Only the last --settings counts, so ours, with the user's in it, goes after theirs.
        given = command.positions("--settings")
        at = given[-1] + (1 + (command.arguments[given[-1]] == "--settings")) if given else 0
        argv = command.adding("--settings", str(path), at=at)
        return Launch(argv, {"HOLDSUP_CHANNEL": channel.address})


def _given_settings(value: str | None) -> Json:
    if value is None:
        return {}
    return json.loads(value if value.lstrip().startswith("{") else Path(value).read_bytes())


FOLLOWER = ClaudeCode
