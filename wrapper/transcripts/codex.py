"""Codex's rollout: `~/.codex/sessions/Y/M/D/rollout-*.jsonl`."""

import shlex

from ...core.records import Json
from .reader import AgentTurn, Reader, text_of


class CodexReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self.sandbox_policy: Json | None = None
        self._total_usage: Json | None = None

    def _read_row(self, row: Json) -> AgentTurn | None:
        self.turn.time = row.get("timestamp")
        payload: Json = row.get("payload") or {}
        match row["type"], payload:
            case "session_meta", {"cwd": str(folder)}:
                self.folder = folder
            case "turn_context", {"model": str(model)}:
                self.model, self.sandbox_policy = model, payload.get("sandbox_policy")
            case "event_msg", {"type": "task_started"}:
                return self.take()
            case "event_msg", {"type": "task_complete" | "turn_aborted"}:
                self.turn.interrupted = "reason" in payload or bool(payload.get("error"))
                return self.take()
            case "event_msg", {"type": "token_count", "info": dict()}:
                self._count(payload["info"])
            case "event_msg", {"type": "item_completed"}:
                self._read_item(payload["item"])
            case "response_item", {"type": "message", "role": "assistant"}:
                self.turn.message = text_of(payload["content"])
            case _:
                pass
        return None

    def _count(self, info: Json) -> None:
        # The row is written again, with the same total, whenever the rate limits change.
        if info["total_token_usage"] != self._total_usage:
            self._total_usage, usage = info["total_token_usage"], info["last_token_usage"]
            self.turn.used(usage["input_tokens"], usage["output_tokens"])

    def _read_item(self, item: Json) -> None:
        match item:
            case {"type": "CommandExecution"} if item.get("status") != "declined":
                output = item.get("aggregated_output") or ""
                self.turn.ran(_script(item["command"]), item.get("exit_code"), output)
            case {"type": "FileChange", "status": "completed"}:
                for path in item["changes"]:
                    self.turn.edited(path)
            case _:
                pass


def _script(argv: list[str]) -> str:
    return argv[2] if len(argv) == 3 and argv[1] in ("-lc", "-c") else shlex.join(argv)
