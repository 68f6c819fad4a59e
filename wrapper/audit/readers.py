"""The live readers, taught what only the past needs: older formats, and work out of sight."""

import json
import re
import shlex
from typing import Any

from ...core.records import Json
from ...core.tables import as_table
from ..transcripts.aider import AiderReader
from ..transcripts.claude_code import ClaudeCodeReader
from ..transcripts.codex import CodexReader
from ..transcripts.gemini import GeminiReader
from ..transcripts.reader import AgentTurn, Reader, text_of

# Tools whose commands are in another transcript, or in none.
_DELEGATING = re.compile(
    r"Task|Agent|Skill|Workflow|(?:spawn|invoke|delegate_to)_agent|generalist"
    r"|mcp_.*(?:test|run|exec|shell|bash|verify).*"
)
_CODEX_SHELLS = ("shell", "shell_command", "exec_command", "container.exec")
_CODEX_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


class PastReader(Reader):
    unknown = 0  # rows of a kind that we do not know
    delegated = False  # something may have run out of sight, since this was last reset

    def _note_tool(self, name: object) -> None:
        self.delegated |= bool(_DELEGATING.fullmatch(str(name)))


class PastCodex(PastReader, CodexReader):
    """Older rollouts have no completed items, only the model's calls and their results."""

    _KNOWN = (
        *("session_meta", "turn_context", "event_msg", "response_item", "compacted"),
        *("world_state", "token_usage_record"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._has_items = False
        self._calls: dict[str, str] = {}

    def _read_row(self, row: Json) -> AgentTurn | None:
        self.unknown += row["type"] not in self._KNOWN
        payload = as_table(row, "payload")
        match payload.get("type"):
            case "item_completed" if payload["item"]["type"] in ("CommandExecution", "FileChange"):
                self._has_items = True
            case "user_message" if self.turn.message:
                self._calls.clear()
                return self.take()
            case "function_call" | "custom_tool_call":
                self._note_call(payload)
            case "function_call_output" | "custom_tool_call_output":
                command = self._calls.pop(payload["call_id"], None)
                if command is not None and not self._has_items:
                    self._read_output(command, text_of(payload["output"]))
            case _:
                pass
        return super()._read_row(row)

    def _note_call(self, call: Json) -> None:
        self._note_tool(f"{call.get('namespace') or ''}{call['name']}")
        self._note_tool(call["name"])
        if call["name"] == "apply_patch":
            self._calls[call["call_id"]] = call.get("input") or ""
        elif call["name"] in _CODEX_SHELLS:
            given: Json = json.loads(call["arguments"])
            words: Any = given.get("cmd") or given["command"]
            if not isinstance(words, str):
                words = words[2] if words[1:2] in (["-lc"], ["-c"]) else shlex.join(words)
            self._calls[call["call_id"]] = words

    def _read_output(self, command: str, output: str) -> None:
        if output.startswith('{"output"'):
            result = json.loads(output)
            code, output = as_table(result, "metadata").get("exit_code"), result["output"]
        else:
            code = int(found[1]) if (found := _CODEX_EXIT.search(output[:400])) else None
        if paths := _PATCHED.findall(command):
            for path in paths if code == 0 or output.startswith("Success") else ():
                self.turn.edited(path)
        else:
            self.turn.ran(command, code, output)


class PastClaudeCode(PastReader, ClaudeCodeReader):
    _KNOWN = (
        *("user", "assistant", "system", "summary", "attachment", "progress", "queue-operation"),
        *("file-history-snapshot", "last-prompt", "permission-mode", "ai-title", "custom-title"),
        *("api-request", "api-request-route", "api-request-blob", "api-request-shape"),
        *("atis-latch", "call-started", "tools-used", "cost-state"),
    )

    def _read_row(self, row: Json) -> AgentTurn | None:
        self.unknown += row["type"] not in self._KNOWN
        if row["type"] == "assistant":
            for block in row["message"]["content"]:
                self._note_tool(as_table(block).get("name"))
        elif row["type"] == "user":  # the user's own `!command`
            self.delegated |= text_of(row["message"]["content"]).startswith("<bash-input>")
        return super()._read_row(row)


class PastGemini(PastReader, GeminiReader):
    _KNOWN = ("user", "gemini", "info", "warning", "error")

    def _read_row(self, row: Json) -> AgentTurn | None:
        is_header = "sessionId" in row or "$set" in row or "$rewindTo" in row
        self.unknown += not is_header and row.get("type") not in self._KNOWN
        for call in row.get("toolCalls") or ():
            self._note_tool(call["name"])
        return super()._read_row(row)


class PastAider(PastReader, AiderReader):
    def _read_line(self, line: bytes) -> AgentTurn | None:
        self.delegated |= line.startswith((b"#### /run ", b"#### /test", b"#### !"))
        return super()._read_line(line)


READERS: dict[str, type[PastReader]] = {
    "codex": PastCodex,
    "claude-code": PastClaudeCode,
    "gemini": PastGemini,
    "aider": PastAider,
}
