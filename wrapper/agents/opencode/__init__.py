"""opencode. A plugin calls us as a hook would, and sends the turn's record. No port is opened."""

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.records import Json
from ...channel import Channel
from ...command import Command
from ...events import HookEvent, Stopped
from ...install.entries import MARK, JsonServer, WholeFile
from ...install.setup import Setup, Target
from .. import hook_format
from ..agent import Agent, folder_in
from ..hook_format import HOOK_SECONDS
from ..launch import Headless, Launch, Window
from .store import sessions_of
from .transcript import OpencodeReader

if TYPE_CHECKING:
    from ..examiner import Examiner

CONFIG = "OPENCODE_CONFIG_CONTENT"
_PLUGIN = Path(__file__).with_name("plugin.js")


class Opencode(Agent):
    """Where it is confined, so is all that it starts: it needs no `sandbox` of ours."""

    name = "opencode"
    title = "opencode"
    command_variables = ("OPENCODE",)
    headless = Headless('opencode run "TASK"', modes=("run",))
    has_hooks = True
    reader = OpencodeReader
    is_audited = True
    provider = "the provider that you have set up, or else to its makers"
    session_variables = (
        "OPENCODE", "OPENCODE_PID", "OPENCODE_ROUTE", "OPENCODE_WORKSPACE_ID",
        "OPENCODE_EDITOR_SSE_PORT",
    )  # fmt: skip

    def folder(self, command: Command) -> Path:
        if given := command.value("--dir"):
            return Path(given).absolute()
        first = _first_argument(command)
        if first and first != "run" and Path(first).is_dir():
            return Path(first).absolute()
        return Path.cwd()

    def launch(self, command: Command, channel: Channel, window: Window) -> Launch:
        if command.has("--pure", "--attach") or _first_argument(command) == "attach":
            return Launch.without_hooks(command, "opencode loads no plugin in this mode")
        try:
            config: Json = json.loads(os.environ.get(CONFIG) or "{}")
            config["plugin"] = [*config.get("plugin", []), _PLUGIN.as_uri()]
        except (ValueError, AttributeError, TypeError):
            return Launch.without_hooks(command, f"{CONFIG} is not plain JSON")
        launch = Launch.with_hooks(command.argv, channel)
        launch.env[CONFIG] = json.dumps(config)
        # `run` exits as soon as it is idle.
        launch.takes_feedback = window.interactive and "run" not in command.arguments
        return launch

    def examiner(self) -> "Examiner":
        from .examiner import OpencodeExaminer

        return OpencodeExaminer()

    def setup(self, target: Target) -> Setup:
        command = json.dumps([*target.program, "hook", self.name])
        plugin = _PLUGIN.read_text().replace("const COMMAND = null;", f"const COMMAND = {command};")
        folder = home() if target.scope == "user" else target.root / ".opencode"
        plugins = folder / "plugins"
        # It reads settings in both places, and those at the root are the ones that projects share.
        commented = (target.root if target.scope == "project" else folder) / "opencode.jsonc"
        settings = commented if commented.exists() else commented.with_suffix(".json")
        server = {"type": "local", "command": [*target.program, "mcp"]}
        return Setup(
            WholeFile(plugins / "holdsup.js", f"// {MARK}, which replaces any edit.\n{plugin}"),
            JsonServer(settings, ("mcp",), server, {"timeout": HOOK_SECONDS * 1000}),
            "Start `opencode` anew.",
        )

    def event_in(self, payload: Json) -> HookEvent | None:
        event = hook_format.event_in(payload)
        if not isinstance(event, Stopped):
            return event
        lines = (json.dumps(row).encode() for row in payload.get("rows", ()))
        recorded = next(OpencodeReader().turns(lines), None)
        if recorded is None:
            return event
        return replace(event, recorded=recorded, interrupted=recorded.interrupted)

    def transcripts_of(self, root: Path) -> Iterator[Path]:
        data = (folder_in("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "opencode"
        databases = set(data.glob("opencode*.db"))  # each release channel has its own
        chosen = data / os.environ.get("OPENCODE_DB", "")
        if chosen.is_file():
            databases.add(chosen)
        return sessions_of(root, data, sorted(databases))


def home() -> Path:
    return (folder_in("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"


def _first_argument(command: Command) -> str | None:
    return next(iter(command.arguments), None)


AGENT = Opencode()
