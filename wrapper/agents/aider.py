"""aider: its chat history and its own prompt say it all, so its command line stays as it is."""

import os
import re
from contextlib import suppress
from pathlib import Path

from ..channel import Channel
from ..transcripts.aider import AiderReader
from ..transcripts.reader import AgentTurn
from ..transcripts.tail import Tail, size_of
from .command import Command
from .follower import Launch
from .prompt_follower import PromptFollower

_BRACKETED_PASTE = 2004  # on only while aider waits for input
_PROMPT = re.compile(r"(?:[a-z][a-z-]*)?(?: ?multi)?> ")
_CANNOT_EDIT_OR_SEND = ("ask", "help", "context", "multi")
_QUESTION = re.compile(r"\(Y\)es/\(N\)o|\[(?:Yes|No)\]:")
_FILE_NAME = re.compile(
    r"(?<!\S)[\"'`]?([\w./-]*\w[./]\w[\w./-]*?|Makefile)[\"'`]?(?=[,.!;:?]*(?!\S))"
)


class Aider(PromptFollower):
    name = "aider"

    def launch(self, command: Command, channel: Channel) -> Launch:
        path = _history_file(command, self.turns.session.project.root)
        self._reader = AiderReader()
        self._history = Tail(path, self._reader, size_of(path))
        return Launch(command.argv)

    def takes_feedback(self, command: Command) -> bool:
        one_shot = command.positions("--message", "--msg", "-m", "--message-file", "-f")
        return self.view.interactive and not one_shot

    def at_prompt(self) -> bool:
        screen = self.view.screen
        if screen.modes.get(_BRACKETED_PASTE) is False or self.at_question():
            return False
        # A long draft wraps, and leaves the prompt some rows above the cursor.
        drafted = not self.working and screen.modes.get(_BRACKETED_PASTE, False)
        return drafted or bool(_PROMPT.match(screen.before_cursor()))

    def at_question(self) -> bool:
        return bool(_QUESTION.search("".join(self.view.screen.visible()[-1:])))

    def keys_for(self, feedback: str) -> list[str] | None:
        screen = self.view.screen
        prompt = screen.before_cursor()
        empty = _PROMPT.fullmatch(prompt) and screen.visible()[-1:] == [prompt.rstrip()]
        if not (empty and self.at_prompt()) or any(mode in prompt for mode in _CANNOT_EDIT_OR_SEND):
            return None
        # At a bare file name or URL, aider would stop to ask whether to add it to the chat.
        text = _FILE_NAME.sub(r"[\1]", feedback).replace("://", "[:]//")
        if screen.modes.get(_BRACKETED_PASTE):
            return [f"\x1b[200~{text}\x1b[201~\r"]
        return [" ".join(text.split()) + "\r"]

    def catch_up(self) -> bool:
        grew = self._history.catch_up()
        self.heard |= grew
        return grew

    def has_concluded(self) -> bool:
        return self._reader.replied or self._history.ended is not None

    def take(self) -> AgentTurn | None:
        return self._history.take()


def _history_file(command: Command, root: Path) -> Path:
    """Looked up in aider's own order: flag, .env files, environment, config files."""
    folders = (Path.cwd(), root, Path.home())
    dotenvs = [command.value("--env-file"), *(folder / ".env" for folder in folders)]
    configs = [command.value("--config", "-c"), *(f / ".aider.conf.yml" for f in folders)]
    configured = (
        command.value("--chat-history-file")
        or _setting(dotenvs, r"(?:export )?AIDER_CHAT_HISTORY_FILE *=")
        or os.environ.get("AIDER_CHAT_HISTORY_FILE")
        or _setting(configs, "chat-history-file *:")
    )
    return Path(configured or root / ".aider.chat.history.md").absolute()


def _setting(files: list[Path | str | None], key: str) -> str | None:
    for file in filter(None, files):
        with suppress(OSError):
            text = Path(file).read_text(errors="replace")
            if match := re.search(rf"^{key} *[\"']?([^\"'#\n]+)", text, re.MULTILINE):
                return match[1].strip()
    return None


FOLLOWER = Aider
