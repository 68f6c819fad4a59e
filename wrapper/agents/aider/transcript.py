"""aider's `.aider.chat.history.md`.

The user's lines start with `#### ` and aider's own with `> `. Both end in two spaces, which tells
them from the headings and quotes in a model's reply. It has no exit codes, and rounded tokens.
"""

import re
from pathlib import Path

from ....core.actions import OutOfSight
from ...transcripts.reader import OUTPUT_KEPT, AgentTurn, Reader

_FOR_THE_MODEL = ("/code ", "/architect ", "/ask ")
_STARTED = "# aider chat started at "
_USERS_COMMANDS = ("#### /run ", "#### /test", "#### !")
_MODEL = re.compile(r"(?:Main model|Model): (\S+) with ")
_TOKENS = re.compile(r"Tokens: ([\d.]+k?) sent,.* ([\d.]+k?) received")
_SEARCH_AND_REPLACE = re.compile(
    r"^(?:\S+\n)?(`{3,})[^\n]*\n(?:\S+\n)?<{5,9} SEARCH\n.*?^>{5,9} REPLACE\n\1[ \t]*$",
    re.MULTILINE | re.DOTALL,
)


class AiderReader(Reader):
    dates_each_turn = False

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path)
        self._reply: list[str] = []
        self._typed = ""
        self._started: str | None = None

    @classmethod
    def recognises(cls, line: bytes) -> bool:
        return line.lstrip().startswith(_STARTED.encode())

    @property
    def replied(self) -> bool:
        return self.turn.answered or any(self._reply)

    def take(self) -> AgentTurn | None:
        self._end_reply()
        self.turn.time = self._started
        return super().take()

    def _read_line(self, line: bytes) -> AgentTurn | None:
        text = line.decode(errors="replace").rstrip("\r\n")
        if text.startswith(_STARTED):
            ended = self.take()
            self.sessions += 1
            self._started = text.removeprefix(_STARTED).strip().replace(" ", "T")
            return ended
        if text.startswith(_USERS_COMMANDS):
            self.turn.actions.append(OutOfSight())
        if text.startswith("####") and text.endswith("  "):
            ended = self.take()
            self._typed = f"{self._typed}{text[5:-2]}\n"[-OUTPUT_KEPT:]
            return ended
        if text.startswith(">") and text.endswith("  "):
            self._end_reply()
            self._read_report(text[1:].strip())
            if self._typed.startswith("/") and not self._typed.startswith(_FOR_THE_MODEL):
                self._typed = ""  # aider has answered it, so it is no part of the next prompt
        else:
            self._reply.append(text)
        return None

    def _end_reply(self) -> None:
        prose = _SEARCH_AND_REPLACE.sub("", "\n".join(self._reply)).strip()
        self.turn.message = prose or self.turn.message
        self._reply = []
        if prose:
            self._prompted(self._typed)
            self._typed = ""
            self._model_answers()

    def _read_report(self, report: str) -> None:
        if model := _MODEL.match(report):
            self.model = model[1]
        elif tokens := _TOKENS.match(report):
            self.turn.used(_number(tokens[1]), _number(tokens[2]))
        elif report.startswith("Applied edit to "):
            self.turn.edited(report.removeprefix("Applied edit to "))
        elif report.startswith("Running ") and self.turn.answered:
            self.turn.ran(report.removeprefix("Running "), None)
        elif report.startswith("^C") and self.turn.answered:
            self.turn.interrupted = True


def _number(rounded: str) -> int:
    return round(float(rounded[:-1]) * 1000) if rounded.endswith("k") else int(rounded)
