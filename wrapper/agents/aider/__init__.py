"""aider. It has no hooks and no sandbox, and its command line stays as it is."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from ....core.project import Project
from ...channel import Channel
from ...command import Command
from ..agent import Agent
from ..launch import Headless, Launch, Window
from .transcript import AiderReader

_HISTORY = ".aider.chat.history.md"
_HISTORY_VARIABLE = "AIDER_CHAT_HISTORY_FILE"
_MESSAGE_FLAGS = ("--message", "--msg", "-m")


class Aider(Agent):
    name = "aider"
    title = "aider"
    # Its output repeats the task, so its message is read from the history.
    headless = Headless(
        'aider --message "TASK"', flags=_MESSAGE_FLAGS, transcript_variable=_HISTORY_VARIABLE
    )
    reader = AiderReader
    is_audited = True

    def launch(self, command: Command, channel: Channel, window: Window) -> Launch:
        from .follower import AiderFollower

        history = _history_file(command, Project.at(Path.cwd()).root)
        one_shot = command.has(*_MESSAGE_FLAGS, "--message-file", "-f")
        return Launch(
            command.argv,
            follower=partial(AiderFollower, history=history),
            takes_feedback=window.interactive and not one_shot,
        )

    def transcripts_of(self, root: Path) -> list[Path]:
        history = root / _HISTORY
        return [history] if history.is_file() else []


def _history_file(command: Command, root: Path) -> Path:
    """Looked up in aider's own order: flag, .env files, environment, config files."""
    folders = (Path.cwd(), root, Path.home())
    dotenvs = [command.value("--env-file"), *(folder / ".env" for folder in folders)]
    configs = [command.value("--config", "-c"), *(f / ".aider.conf.yml" for f in folders)]
    configured = (
        command.value("--chat-history-file")
        or _setting(dotenvs, f"(?:export )?{_HISTORY_VARIABLE} *=")
        or os.environ.get(_HISTORY_VARIABLE)
        or _setting(configs, "chat-history-file *:")
    )
    return Path(configured or root / _HISTORY).absolute()


def _setting(files: list[Path | str | None], key: str) -> str | None:
    for file in filter(None, files):
        with suppress(OSError):
            text = Path(file).read_text(errors="replace")
            if match := re.search(rf"^{key} *[\"']?([^\"'#\n]+)", text, re.MULTILINE):
                return match[1].strip()
    return None


AGENT = Aider()
