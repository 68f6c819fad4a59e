"""Gemini CLI. It takes hooks for one run only from a file that root owns, so `wrap` uses none."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ....core.records import Json
from ...channel import Channel
from ...command import Command
from ...events import HookEvent, Stopped
from ...install.setup import Setup, Target
from ...transcripts.files import belongs_to
from .. import hook_format
from ..agent import Agent, folder_in
from ..launch import Headless, Launch, Window
from .hooks import PROMPT, STOP
from .transcript import GeminiReader, chat_folders

_PROMPT_FLAGS = ("--prompt", "-p")


class Gemini(Agent):
    """Where it is confined, so is all that it starts: it needs no `sandbox` of ours."""

    name = "gemini"
    title = "Gemini CLI"
    headless = Headless('gemini -p "TASK"', flags=_PROMPT_FLAGS)
    has_hooks = True
    reader = GeminiReader
    is_audited = True

    def launch(self, command: Command, channel: Channel, window: Window) -> Launch:
        from .follower import GeminiFollower

        launch = Launch(
            command.argv,
            follower=partial(GeminiFollower, home=home()),
            takes_feedback=window.interactive and not command.has(*_PROMPT_FLAGS),
        )
        if command.has("-w", "--worktree"):
            launch.unverifiable = "the agent works in a worktree of its own"
            launch.remarks.append(f"{launch.unverifiable}, which is unchecked.")
        return launch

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
        listed = chat_folders(home())
        folders = {chats for folder, chats in listed.items() if belongs_to(folder, root)}
        # Before it kept a list, it went by the hash of the path.
        folders.add(home() / "tmp" / hashlib.sha256(bytes(root)).hexdigest() / "chats")
        for chats in sorted(folders):
            yield from sorted(chats.glob("session-*.json*"))


def home() -> Path:
    return (folder_in("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


AGENT = Gemini()
