"""Claude Code's transcript: `~/.claude/projects/PROJECT/SESSION.jsonl`."""

import re

from ...core.records import Json
from .reader import AgentTurn, Reader, text_of

_EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_EXIT_CODE = re.compile(r"Exit code (\d+)")


class ClaudeCodeReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._calls: dict[str, Json] = {}  # tool calls that wait for their result
        self._counted = ("", 0, 0)  # a reply has a row for each block, and each repeats its usage

    def _read_row(self, row: Json) -> AgentTurn | None:
        if row["type"] not in ("user", "assistant") or row.get("isSidechain"):
            return None
        self.folder = self.folder or row.get("cwd")
        content = row["message"]["content"]
        blocks: list[Json] = [] if isinstance(content, str) else content
        if row.get("isApiErrorMessage"):
            self.turn.interrupted = True
            return self.take()
        if row["type"] == "assistant":
            self._read_reply(row["message"], blocks)
        elif results := [block for block in blocks if block["type"] == "tool_result"]:
            for result in results:
                self._read_result(result, row.get("toolUseResult"))
        elif not (row.get("isMeta") or row.get("isCompactSummary")):
            self._calls.clear()
            self.turn.interrupted = text_of(content).startswith("[Request interrupted by user")
            return self.take()
        self.turn.time = row.get("timestamp")
        return None

    def _read_reply(self, reply: Json, blocks: list[Json]) -> None:
        if reply["model"] == "<synthetic>":  # worded by Claude Code itself
            return
        self.model = reply["model"]
        self.turn.message = text_of(blocks) or self.turn.message
        self._calls |= {block["id"]: block for block in blocks if block["type"] == "tool_use"}
        usage: Json = reply["usage"]
        sent, received = sum(usage.get(key) or 0 for key in _INPUT_TOKENS), usage["output_tokens"]
        same = self._counted[0] == reply["id"]
        self.turn.used(sent - same * self._counted[1], received - same * self._counted[2])
        self._counted = (reply["id"], sent, received)

    def _read_result(self, result: Json, details: object) -> None:
        if (call := self._calls.pop(result["tool_use_id"], None)) is None:
            return
        given: Json = call["input"]
        output = text_of(result.get("content") or "")
        if call["name"] in _EDIT_TOOLS and not result.get("is_error"):
            self.turn.edited(given.get("file_path") or given["notebook_path"])
        elif call["name"] == "Bash" and not result.get("is_error"):
            self.turn.ran(given["command"], 0 if _plain_success(details) else None, output)
        elif call["name"] == "Bash" and (failed := _EXIT_CODE.match(output)):
            self.turn.ran(given["command"], int(failed[1]), output)


def _plain_success(details: object) -> bool:
    """No error is also reported for a command that still runs, and for `grep` finding nothing."""
    match details:
        case {"backgroundTaskId": str()} | {"returnCodeInterpretation": str()}:
            return False
        case {"interrupted": True}:
            return False
        case _:
            return True
