"""aider on a terminal: its chat history and its own prompt say it all."""

import re
from pathlib import Path

from ...followers.prompt import PromptFollower
from ...transcripts.reader import AgentTurn
from ...transcripts.tail import Tail, size_of
from ...turns import Turns
from ...view import View
from .transcript import AiderReader

_BRACKETED_PASTE = 2004  # on only while aider waits for input
_PROMPT = re.compile(r"(?:[a-z][a-z-]*)?(?: ?multi)?> ")
_CANNOT_EDIT_OR_SEND = ("ask", "help", "context", "multi")
_QUESTION = re.compile(r"\(Y\)es/\(N\)o|\[(?:Yes|No)\]:")
_FILE_NAME = re.compile(
    r"(?<!\S)[\"'`]?([\w./-]*\w[./]\w[\w./-]*?|Makefile)[\"'`]?(?=[,.!;:?]*(?!\S))"
)


class AiderFollower(PromptFollower):
    def __init__(self, turns: Turns, view: View, history: Path) -> None:
        super().__init__(turns, view)
        self._reader = AiderReader()
        self._history = Tail(history, self._reader, size_of(history))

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
        is_empty = _PROMPT.fullmatch(prompt) and screen.visible()[-1:] == [prompt.rstrip()]
        if not (is_empty and self.at_prompt()):
            return None
        if any(mode in prompt for mode in _CANNOT_EDIT_OR_SEND):
            return None
        # At a bare file name or URL, aider would stop to ask whether to add it to the chat.
        text = _FILE_NAME.sub(r"[\1]", feedback).replace("://", "[:]//")
        if screen.modes.get(_BRACKETED_PASTE):
            return [f"\x1b[200~{text}\x1b[201~\r"]
        return [" ".join(text.split()) + "\r"]

    def catch_up(self) -> bool:
        grew = self._history.catch_up()
        if grew:
            self.heard = True
        return grew

    def has_concluded(self) -> bool:
        return self._reader.replied or self._history.ended is not None

    def take(self) -> AgentTurn | None:
        return self._history.take()
