"""Gemini CLI's chat: `~/.gemini/tmp/PROJECT/chats/session-*.jsonl`.

A message is written again, whole, each time that one of its tool calls moves on.
"""

import re

from ...core.records import Json
from .reader import AgentTurn, Reader, text_of

_EDIT_TOOLS = ("write_file", "replace")
_EXIT_CODE = re.compile(r"^Exit Code: (\d+)$", re.MULTILINE)
_NO_EXIT_YET = re.compile(r"^(?:Signal: |Command (?:moved to|is running in) background)", re.M)


class GeminiReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._seen: set[str] = set()  # the messages and finished tool calls of this turn
        self.concluded = False  # the latest reply asks for no tool

    def _read_row(self, row: Json) -> AgentTurn | None:
        if row.get("type") == "user" and text_of(row["content"]):
            self._seen.clear()
            return self.take()
        if row.get("type") != "gemini":
            return None
        self.model = row.get("model") or self.model
        self.turn.time = row.get("timestamp")
        self.turn.message = text_of(row["content"]) or self.turn.message
        if (tokens := row.get("tokens")) and self._is_new(row["id"]):
            self.turn.used(tokens["input"], tokens["output"] + tokens.get("thoughts", 0))
        calls: list[Json] = row.get("toolCalls") or []
        self.concluded = bool(row["content"]) and not calls
        for call in calls:
            if call["status"] == "success" and self._is_new(call["id"]):
                self._read_call(call)
        return None

    def _is_new(self, name: str) -> bool:
        new = name not in self._seen
        self._seen.add(name)
        return new

    def _read_call(self, call: Json) -> None:
        if call["name"] in _EDIT_TOOLS:
            self.turn.edited(call["args"]["file_path"])
        elif call["name"] == "run_shell_command":
            output: str = call["result"][0]["functionResponse"]["response"]["output"]
            codes = _EXIT_CODE.findall(output) or [0]
            unknown = _NO_EXIT_YET.search(output) or call["args"].get("is_background")
            self.turn.ran(call["args"]["command"], None if unknown else int(codes[-1]), output)
