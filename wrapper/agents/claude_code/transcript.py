"""Claude Code's transcript: `~/.claude/projects/PROJECT/SESSION.jsonl`."""

import re
from pathlib import Path
from typing import NamedTuple

from ....core.actions import OutOfSight, Ran
from ....core.records import Json
from ....core.tables import as_table, json_table
from ...pending import Task
from ...transcripts.reader import OUTPUT_KEPT, AgentTurn, Reader, text_of
from .background import NOTICE, tagged
from .calls import Calls, blocks_of
from .sub_agents import SubAgents

_MESSAGES = ("user", "assistant")
_OTHER_ROWS = frozenset(
    """system summary attachment progress queue-operation file-history-snapshot file-history-delta
    last-prompt mode permission-mode ai-title custom-title agent-name agent-color agent-setting tag
    pr-link bridge-session worktree-state api-request api-request-route api-request-blob
    api-request-shape atis-latch call-started tools-used cost-state""".split()
)
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_NOT_TYPED = re.compile(r"<local-command-|<command-(?:name|message)>|\[Request interrupted by user")
_POINTS_BACK = re.compile(r"read the full transcript at: |\AThis session is being continued")
_EARLIER = OutOfSight("it may have run in the session that this one continues")


class _Usage(NamedTuple):
    reply: str
    sent: int
    received: int


class ClaudeCodeReader(Reader):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path)
        beside = path.with_suffix("") if path else None
        self._sub_agents = SubAgents(beside)
        self._calls = Calls(beside, self._sub_agents)
        self._counted = _Usage("", 0, 0)
        self._users_command: str | None = None  # a `!command` that waits for its output

    @classmethod
    def recognises(cls, line: bytes) -> bool:
        row = json_table(line)
        return "message" in row and row.get("type") in _MESSAGES

    def take(self) -> AgentTurn | None:
        self.turn.actions += self._calls.end_turn()
        return super().take()

    def still_running(self) -> list[Task]:
        return self._calls.still_running()

    def _read_row(self, row: Json) -> AgentTurn | None:
        match row:
            case {"type": "user" | "assistant", "isSidechain": True}:
                self._sub_agents.read(row.get("agentId") or "", row)
            case {"type": "user" | "assistant"}:
                return self._read_message(row)
            case {"type": "progress", "data": {"message": {"message": dict()}}}:
                inner = {"cwd": row.get("cwd")} | row["data"]["message"]
                agent = row["data"].get("agentId") or ""
                self._sub_agents.read(agent, inner, row.get("parentToolUseID"))
            case {"type": "queue-operation", "operation": "enqueue", "content": str(text)}:
                self._calls.hear(text, row.get("timestamp"))
            case {"type": "attachment", "attachment": {"type": "queued_command"}}:
                self._read_words(text_of(as_table(row, "attachment")["prompt"]), row)
            case _ if row["type"] not in _OTHER_ROWS:
                self.unknown += 1
            case _:
                pass
        return None

    def _read_message(self, row: Json) -> AgentTurn | None:
        content = row["message"]["content"]
        blocks = blocks_of(row)
        has_results = any(block["type"] == "tool_result" for block in blocks)
        is_first = self.folder is None and row.get("parentUuid")
        if is_first and (has_results or row["type"] == "assistant"):
            self._unanswered.append(_EARLIER)
        self.folder = self.folder or row.get("cwd")
        if row.get("isApiErrorMessage"):
            self.turn.interrupted = True
            return self.take()
        if row["type"] == "assistant":
            self._read_reply(row, blocks)
        elif has_results:
            self.turn.actions += self._calls.read(row)
        else:
            text = text_of(content)
            if self.model is None and (row.get("isCompactSummary") or _POINTS_BACK.search(text)):
                self._unanswered.append(_EARLIER)
            if not (row.get("isMeta") or row.get("isCompactSummary")):
                return self._read_prompt(text, row)
        self.turn.time = row.get("timestamp")
        return None

    def _read_prompt(self, text: str, row: Json) -> AgentTurn | None:
        self.turn.interrupted = text.startswith("[Request interrupted by user")
        ended = self.take()
        self._calls.forget_waiting()
        self._read_words(text, row)
        return ended

    def _read_words(self, text: str, row: Json) -> None:
        if text.startswith(NOTICE):
            self._calls.hear(text, row.get("timestamp"))
        elif text.startswith("<bash-input>"):
            self._users_command = tagged("bash-input", text)
        elif text.startswith("<bash-stdout>") and self._users_command:
            output = "\n".join(filter(None, [tagged(f"bash-std{s}", text) for s in ("out", "err")]))
            ran = Ran(self._users_command, None, output[-OUTPUT_KEPT:], row.get("cwd"))
            self._unanswered.append(ran)
            self.turn.users_command_ended = row.get("timestamp")
            self._users_command = None
        elif _NOT_TYPED.match(text):
            self._prompted(tagged("command-args", text))
        else:
            self._prompted(text)

    def _read_reply(self, row: Json, blocks: list[Json]) -> None:
        reply = row["message"]
        if reply["model"] == "<synthetic>":  # worded by Claude Code itself
            return
        if self._users_command:
            self._unanswered.append(OutOfSight("the user may have run it"))
            self._users_command = None
        self._model_answers()
        self.model = reply["model"]
        self.turn.message = text_of(blocks) or self.turn.message
        self.turn.actions += self._calls.read(row)
        self._count(reply)

    def _count(self, reply: Json) -> None:
        """A reply has a row for each block, and each repeats its usage so far."""
        usage: Json = reply["usage"]
        sent = sum(usage.get(key) or 0 for key in _INPUT_TOKENS)
        now = _Usage(reply["id"], sent, usage["output_tokens"])
        before = self._counted if self._counted.reply == now.reply else _Usage("", 0, 0)
        self.turn.used(now.sent - before.sent, now.received - before.received)
        self._counted = now
