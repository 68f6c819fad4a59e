"""Gemini CLI's chat: `~/.gemini/tmp/PROJECT/chats/session-*.jsonl`.

A message is written again, whole, each time that one of its tool calls moves on. Older
versions wrote one indented JSON document.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ....core.actions import OutOfSight
from ....core.records import Json
from ....core.tables import as_table, json_table
from ...transcripts.files import indented_items, is_indented, lines_of
from ...transcripts.patches import edits_in_diff
from ...transcripts.plugins import actions_of_plugin
from ...transcripts.reader import AgentTurn, Reader, text_of

_ROWS = ("user", "gemini", "info", "warning", "error")
_HEADER_KEYS = ("sessionId", "$set", "$rewindTo")
_EDIT_TOOLS = ("write_file", "replace")
_SUB_AGENTS = ("invoke_agent", "delegate_to_agent", "generalist")
_EXIT_CODE = re.compile(r"^Exit Code: (\d+)$", re.MULTILINE)
_LABEL = re.compile(r"^Output: ", re.MULTILINE)
_TRAILER = re.compile(
    r"\n(?:(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*|Error: \(none\))$", re.M
)
_NO_EXIT_YET = re.compile(r"^(?:Signal: |Command (?:moved to|is running in) background)", re.M)


class GeminiReader(Reader):
    records_interruptions = False

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path)
        self._seen: set[str] = set()  # the messages and finished tool calls of this turn
        self.concluded = False  # the latest reply asks for no tool

    @classmethod
    def recognises(cls, line: bytes) -> bool:
        return b'"projectHash"' in line or json_table(line).get("type") == "gemini"

    @classmethod
    def lines(cls, path: Path) -> Iterator[bytes]:
        return indented_items(path) if is_indented(path) else lines_of(path)

    def _read_row(self, row: Json) -> AgentTurn | None:
        kind = row.get("type")
        if kind == "user" and text_of(row["content"]):
            self._seen.clear()
            self._prompted(text_of(row["content"]))
            return self.take()
        if kind == "gemini":
            self._read_reply(row)
        elif kind not in _ROWS and not any(key in row for key in _HEADER_KEYS):
            self.unknown += 1
        return None

    def _read_reply(self, row: Json) -> None:
        self._model_answers()
        self.model = row.get("model") or self.model
        self.turn.time = row.get("timestamp")
        self.turn.message = text_of(row["content"]) or self.turn.message
        tokens = row.get("tokens")
        if tokens and self._is_new(row["id"]):
            self.turn.used(tokens["input"], tokens["output"] + tokens.get("thoughts", 0))
        calls: list[Json] = row.get("toolCalls") or []
        self.concluded = bool(row["content"]) and not calls
        for call in calls:
            if call["name"] in _SUB_AGENTS:
                self.turn.actions.append(OutOfSight())
            if call["status"] == "success" and self._is_new(call["id"]):
                self._read_call(call)

    def _is_new(self, name: str) -> bool:
        new = name not in self._seen
        self._seen.add(name)
        return new

    def _read_call(self, call: Json) -> None:
        if call["name"] in _EDIT_TOOLS:
            self._read_edit(call["args"], as_table(call, "resultDisplay"))
        elif call["name"] == "run_shell_command":
            output: str = call["result"][0]["functionResponse"]["response"]["output"]
            codes = _EXIT_CODE.findall(output) or [0]
            unknown = _NO_EXIT_YET.search(output) or call["args"].get("is_background")
            code = None if unknown else int(codes[-1])
            folder = call["args"].get("dir_path") or call["args"].get("directory")
            self.turn.ran(call["args"]["command"], code, _printed(output), folder)
        elif call["name"].startswith("mcp_"):
            self.turn.actions += actions_of_plugin(call["name"], as_table(call, "args"))

    def _read_edit(self, given: Json, shown: Json) -> None:
        path = given["file_path"]
        if isinstance(shown.get("fileDiff"), str):
            self.turn.actions += edits_in_diff(path, shown["fileDiff"])
        else:
            after = given.get("new_string", given.get("content"))
            self.turn.edited(path, given.get("old_string"), after)


def _printed(result: str) -> str:
    output = _TRAILER.sub("", _LABEL.split(result, maxsplit=1)[-1])
    return "" if output.strip() == "(empty)" else output


def chat_folders(home: Path) -> dict[str, Path]:
    """Where the chats lie, by the folder that they were held in."""
    with suppress(OSError):
        projects = as_table(json_table((home / "projects.json").read_bytes()), "projects")
        return {folder: home / "tmp" / str(name) / "chats" for folder, name in projects.items()}
    return {}
