"""Gemini CLI: its chat file, and the window title in which it says that it is ready.

It takes hooks for one run only from a file that root owns, so there are none here.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

from ..channel import Channel
from ..transcripts.gemini import GeminiReader
from ..transcripts.reader import AgentTurn
from ..transcripts.tail import Tail, size_of
from .command import Command
from .follower import Launch
from .prompt_follower import PromptFollower

_READY, _ASKING, _WORKING = "◇", "✋", ("✦", "⏲")
_PLACEHOLDER = "Type your message"


class Gemini(PromptFollower):
    name = "gemini"
    pause_before_typing = 1.5  # an Enter soon after a paste counts as part of it

    def launch(self, command: Command, channel: Channel) -> Launch:
        self._home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
        self._folder: Path | None = None
        self._sizes = {path: size_of(path) for path in self._chats()}
        self._reader = GeminiReader()
        self._chat: Tail | None = None
        if command.positions("-w", "--worktree"):
            self.turns.unverifiable = "the agent works in a worktree of its own"
            return Launch(command.argv, remarks=[f"{self.turns.unverifiable}, which is unchecked."])
        return Launch(command.argv)

    def takes_feedback(self, command: Command) -> bool:
        return self.view.interactive and not command.positions("-p", "--prompt")

    def at_prompt(self) -> bool:
        title = self.view.screen.title
        if title.startswith((_READY, _ASKING, *_WORKING)):
            return title.startswith(_READY)
        shown = self._bottom()  # the user has turned the title off
        idle = "esc to cancel" not in shown and not self.at_question()
        return idle and (_PLACEHOLDER in shown or not self.working)

    def at_question(self) -> bool:
        return self.view.screen.title.startswith(_ASKING) or "● 1. " in self._bottom()

    def keys_for(self, feedback: str) -> list[str] | None:
        if not (self.at_prompt() and _PLACEHOLDER in self._bottom()):
            return None
        # `@name` would pull a file into the prompt.
        return [f"\x1b[200~{feedback.replace('@', '(at)')}\x1b[201~", "\r"]

    def catch_up(self) -> bool:
        if self._chat and self._chat.catch_up():
            self.heard = True
            return True
        if self.working and not self._reader.turn.answered:
            self._find_chat()
        return bool(self._chat and self._chat.catch_up())

    def has_concluded(self) -> bool:
        return self._reader.concluded and self._reader.turn.answered

    def take(self) -> AgentTurn | None:
        concluded = self.has_concluded()
        if (said := self._chat.take() if self._chat else None) and not concluded:
            said.message, said.interrupted = "", True
        return said

    def on_enter(self, held: bool) -> None:
        if not self.working:  # so that what other sessions wrote meanwhile is not taken for ours
            self._sizes = {path: size_of(path) for path in self._chats()}
        super().on_enter(held)

    def _find_chat(self) -> None:
        """A new, cleared or resumed session goes on in another file."""
        if self._chat and self._chat.offset > self._sizes.get(self._chat.path, 0):
            return
        for path in sorted(self._chats(), reverse=True):
            if size_of(path) > (known := self._sizes.get(path, 0)):
                self._chat, self.heard = Tail(path, self._reader, known), True
                return

    def _chats(self) -> list[Path]:
        if self._folder is None:
            with suppress(OSError, ValueError, LookupError, TypeError):
                projects = json.loads((self._home / "projects.json").read_bytes())["projects"]
                self._folder = self._home / "tmp" / projects[str(Path.cwd())] / "chats"
        return list(self._folder.glob("session-*.jsonl")) if self._folder else []

    def _bottom(self) -> str:
        return "\n".join(self.view.screen.visible()[-12:])


FOLLOWER = Gemini
