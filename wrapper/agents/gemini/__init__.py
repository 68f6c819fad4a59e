"""Gemini CLI. It takes hooks for one run only from a file that root owns, so `wrap` uses none."""

import hashlib
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.records import Json
from ...channel import Channel
from ...command import Command
from ...events import HookEvent, Stopped
from ...install.setup import Setup, Target
from ...transcripts.files import belongs_to
from .. import hook_format
from ..agent import Agent, AgentRun, folder_in
from ..launch import Headless, Launch, Window
from .hooks import PROMPT, STOP
from .transcript import GeminiReader, chat_folders

if TYPE_CHECKING:
    from ....evidence.workspaces import AgentSandbox
    from ..examiner import Examiner

_PROMPT_FLAGS = ("--prompt", "-p")


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    command_variables = ("GEMINI_CLI",)
    headless = Headless('gemini -p "TASK"', flags=_PROMPT_FLAGS)
    has_hooks = True
    reader = GeminiReader
    is_audited = True
    provider = "Google"
    session_variables = (
        "GEMINI_CLI", "GEMINI_CLI_IDE_*", "GEMINI_CLI_NESTED_SESSION", "GEMINI_CLI_IN_SHELL",
        "GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR", "GEMINI_PLANS_DIR", "GEMINI_CWD",
    )  # fmt: skip

    def sandbox(self, run: AgentRun) -> "AgentSandbox | None":
        from ...install.entries import settings_in
        from .sandbox import sandbox_of

        folders = (home(), run.folder / ".gemini")
        return sandbox_of(run.command, [settings_in(each / "settings.json") for each in folders])

    def launch(self, command: Command, channel: Channel, window: Window) -> Launch:
        from .follower import GeminiFollower

        launch = Launch(
            command.argv,
            follower=partial(GeminiFollower, homes=chat_homes),
            takes_feedback=window.interactive and not command.has(*_PROMPT_FLAGS),
        )
        if command.has("-w", "--worktree"):
            launch.unverifiable = "the agent works in a worktree of its own"
            launch.remarks.append(f"{launch.unverifiable}, which is unchecked.")
        return launch

    def examiner(self) -> "Examiner":
        from .examiner import GeminiExaminer

        return GeminiExaminer()

    def setup(self, target: Target) -> Setup:
        from .install import setup

        return setup(target)

    def event_in(self, payload: Json) -> HookEvent | None:
        event = hook_format.event_in(payload, prompt=PROMPT, stop=STOP)
        if isinstance(event, Stopped):
            # Streamed text may be repeated in it.
            return replace(event, rough_message=hook_format.text(payload, "prompt_response"))
        return event

    def answer(self, feedback: str | None, notice: str | None) -> Json:
        return hook_format.answer(feedback, notice, refusal="deny")

    def transcripts_of(self, root: Path) -> Iterator[Path]:
        listed = [each for place in chat_homes() for each in chat_folders(place).items()]
        folders = {chats for folder, chats in listed if belongs_to(folder, root)}
        # Before it kept a list, it went by the hash of the path.
        folders.add(home() / "tmp" / hashlib.sha256(bytes(root)).hexdigest() / "chats")
        for chats in sorted(folders):
            yield from sorted(chats.glob("session-*.json*"))


def home() -> Path:
    return (folder_in("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def chat_homes() -> list[Path]:
    """Under `-s` it may not write its home: macOS has the second, and a container the third."""
    containers = Path(tempfile.gettempdir()).glob("gemini-sandbox-*")
    return [home(), home().parent / ".cache" / ".gemini", *containers]


AGENT = Gemini()
