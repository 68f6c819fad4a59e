"""Codex's rollout: `~/.codex/sessions/Y/M/D/rollout-*.jsonl`.

Older rollouts have no completed items, only the model's calls and their results.
"""

import json
import mmap
import re
from contextlib import suppress
from pathlib import Path

from ....core.commands import line_of
from ....core.records import Json
from ....core.tables import as_table
from ...transcripts.files import first_lines
from ...transcripts.reader import AgentTurn, Reader, row_in, text_of

_ROWS = frozenset(
    """session_meta turn_context event_msg response_item compacted world_state
    token_usage_record""".split()
)
_SHELL_TOOLS = ("shell", "shell_command", "exec_command", "container.exec")
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


class CodexReader(Reader):
    delegating_tools = ("spawn_agent",)

    def __init__(self) -> None:
        super().__init__()
        self._total_usage: Json | None = None
        self._has_items = False
        self._calls: dict[str, str] = {}  # the commands and patches that wait for their result

    @classmethod
    def recognises(cls, line: bytes) -> bool:
        row = row_in(line)
        return "payload" in row and "type" in row

    def _read_row(self, row: Json) -> AgentTurn | None:
        payload = as_table(row, "payload")
        if payload.get("type") == "user_message" and self.turn.message:
            self._calls.clear()
            return self.take()
        self.turn.time = row.get("timestamp")
        match row["type"], payload:
            case "session_meta", {"cwd": str(folder)}:
                self.folder = folder
            case "turn_context", {"model": str(model)}:
                self.model = model
            case "event_msg", _:
                return self._read_event(payload)
            case "response_item", _:
                self._read_response(payload)
            case kind, _ if kind not in _ROWS:
                self.unknown += 1
            case _:
                pass
        return None

    def _read_event(self, event: Json) -> AgentTurn | None:
        match event:
            case {"type": "task_started"}:
                return self.take()
            case {"type": "task_complete" | "turn_aborted"}:
                self.turn.interrupted = "reason" in event or bool(event.get("error"))
                return self.take()
            case {"type": "token_count", "info": dict()}:
                self._count(event["info"])
            case {"type": "item_completed"}:
                self._read_item(event["item"])
            case _:
                pass
        return None

    def _count(self, info: Json) -> None:
        # The row is written again, with the same total, whenever the rate limits change.
        if info["total_token_usage"] != self._total_usage:
            self._total_usage = info["total_token_usage"]
            usage = info["last_token_usage"]
            self.turn.used(usage["input_tokens"], usage["output_tokens"])

    def _read_item(self, item: Json) -> None:
        if item["type"] == "CommandExecution":
            self._has_items = True
            if item.get("status") != "declined":
                output = item.get("aggregated_output") or ""
                self.turn.ran(line_of(item["command"]), item.get("exit_code"), output)
        elif item["type"] == "FileChange":
            self._has_items = True
            if item.get("status") == "completed":
                for path in item["changes"]:
                    self.turn.edited(path)

    def _read_response(self, response: Json) -> None:
        match response:
            case {"type": "message", "role": "assistant"}:
                self.turn.message = text_of(response["content"])
            case {"type": "function_call" | "custom_tool_call"}:
                self._read_call(response)
            case {"type": "function_call_output" | "custom_tool_call_output"}:
                given = self._calls.pop(response["call_id"], None)
                if given is not None and not self._has_items:
                    self._read_output(given, text_of(response["output"]))
            case _:
                pass

    def _read_call(self, call: Json) -> None:
        self._note_tool(call["name"])
        if namespace := call.get("namespace"):
            self._note_tool(f"{namespace}{call['name']}")
        if call["name"] == "apply_patch":
            self._calls[call["call_id"]] = call.get("input") or ""
        elif call["name"] in _SHELL_TOOLS:
            arguments: Json = json.loads(call["arguments"])
            given: str | list[str] = arguments.get("cmd") or arguments["command"]
            self._calls[call["call_id"]] = given if isinstance(given, str) else line_of(given)

    def _read_output(self, given: str, output: str) -> None:
        code = None
        if output.startswith('{"output"'):
            result = json.loads(output)
            code = as_table(result, "metadata").get("exit_code")
            output = result["output"]
        elif found := _EXIT_CODE.search(output[:400]):
            code = int(found[1])
        patched = _PATCHED.findall(given)
        if not patched:
            self.turn.ran(given, code, output)
        elif code == 0 or output.startswith("Success"):
            for path in patched:
                self.turn.edited(path)


def folder_of(rollout: Path) -> str | None:
    """Where it worked. None for a sub-agent, which reports to an agent and not to the user."""
    with suppress(OSError):
        for line in first_lines(rollout):
            payload = as_table(row_in(line), "payload")
            if "subagent" in as_table(payload, "source"):
                return None
            folder = payload.get("cwd")
            if isinstance(folder, str):
                return folder
    return None


def latest_sandbox_policy(rollout: Path) -> Json:
    """Empty where it has none. In a rollout's strings quotes are escaped, so none can pose."""
    with (
        suppress(OSError, ValueError),
        rollout.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        found = data.rfind(b'"turn_context"')
        while found >= 0:
            line_start = data.rfind(b"\n", 0, found) + 1
            file.seek(line_start)
            row = as_table(json.loads(file.readline()))
            if row.get("type") == "turn_context":
                return as_table(row, "payload", "sandbox_policy")
            found = data.rfind(b'"turn_context"', 0, line_start)
    return {}
