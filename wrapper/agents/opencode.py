"""opencode: a plugin for this run, which calls us as a hook would. No port is opened."""

import json
import os
from pathlib import Path

from ...core.records import Json
from ..channel import Channel
from ..transcripts.opencode import OpencodeReader
from ..transcripts.reader import AgentTurn
from .command import Command
from .follower import Launch
from .hook_follower import HookFollower

_CONFIG = "OPENCODE_CONFIG_CONTENT"
_PLUGIN = Path(__file__).with_name("opencode_plugin.js")


class Opencode(HookFollower):
    name = "opencode"
    reader_type = OpencodeReader

    @classmethod
    def folder(cls, command: Command) -> Path:
        first = [word for word in command.arguments[:1] if word != "run" and Path(word).is_dir()]
        return Path(command.value("--dir") or next(iter(first), ".")).absolute()

    def launch(self, command: Command, channel: Channel) -> Launch:
        if command.positions("--pure", "--attach") or command.arguments[:1] == ("attach",):
            return Launch(command.argv, without_signals="opencode loads no plugin in this mode")
        try:
            config: Json = json.loads(os.environ.get(_CONFIG) or "{}")
            config["plugin"] = [*config.get("plugin", []), _PLUGIN.as_uri()]
        except (ValueError, AttributeError, TypeError):
            return Launch(command.argv, without_signals=f"{_CONFIG} is not plain JSON")
        return Launch(
            command.argv, {_CONFIG: json.dumps(config), "HOLDSUP_CHANNEL": channel.address}
        )

    def takes_feedback(self, command: Command) -> bool:
        return self.view.interactive and "run" not in command.arguments  # `run` exits when idle

    def read_turn(self, payload: Json) -> AgentTurn | None:
        for row in payload.get("rows", ()):
            self.reader.feed(json.dumps(row).encode())
        return self.reader.take()


FOLLOWER = Opencode
