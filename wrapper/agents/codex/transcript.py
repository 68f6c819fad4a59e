"""Codex's rollout: `~/.codex/sessions/Y/M/D/rollout-*.jsonl`."""

import json
import mmap
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ....core.actions import IN_SUB_AGENT, OutOfSight, Ran
from ....core.records import Json
from ....core.tables import as_table, json_table
from ...pending import Task
from ...transcripts.files import end_of, first_rows
from ...transcripts.reader import OUTPUT_KEPT, AgentTurn, Reader, text_of
from .calls import Calls
from .results import exit_code_in

_ROWS = frozenset(
    """session_meta turn_context event_msg response_item compacted world_state
    token_usage_record inter_agent_communication inter_agent_communication_metadata""".split()
)
_USERS_COMMAND = re.compile(
    r"<user_shell_command>\s*<command>\n(.*?)\n</command>\s*<result>\s*"
    r"Exit code: (-?\d+)\n.*?Output:\n(.*)</result>",
    re.DOTALL,
)
_IN_PARENT = OutOfSight("it may have run in the thread that this one was forked from")
# In a session that Codex took over from another agent, that agent's tool calls are only text.
_IMPORTED_TOOL = "[external_agent_tool_"
_IN_ANOTHER_AGENT = OutOfSight("it may have run in the agent that this session was imported from")
_TURN_MARK = re.compile(r'"type": ?"(task_started|task_complete|turn_aborted)"')
_LAST_ROWS = 1 << 18  # bytes
_COPYING_SECONDS = 1  # a fork writes its parent's rows at once, each with the time of writing


class CodexReader(Reader):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path)
        self._total_usage: Json | None = None
        self._calls = Calls()
        self._sub_agents: set[str] = set()  # the threads of those at work
        self._forked_at: float | None = None  # in seconds since 1970
        self._turn_began: float | None = None

    @classmethod
    def recognises(cls, line: bytes) -> bool:
        row = json_table(line)
        return "payload" in row and "type" in row

    def take(self) -> AgentTurn | None:
        self.turn.actions += self._calls.end_turn()
        if self.turn.is_copy:  # a sub-agent's copy has the words, and not the commands
            self.turn.actions.append(_IN_PARENT)
        return super().take()

    def still_running(self) -> list[Task]:
        sub_agents = [Task(id, is_an_agent=True) for id in sorted(self._sub_agents)]
        return [*sub_agents, *self._calls.still_running()]

    def _read_row(self, row: Json) -> AgentTurn | None:
        payload = as_table(row, "payload")
        if payload.get("type") == "user_message":
            self._prompted(payload.get("message") or "")
            if self.turn.message:
                return self.take()
        self.turn.time = row.get("timestamp")
        match row["type"], payload:
            case "session_meta", {"cwd": str()}:
                self._read_start(payload)
            case "turn_context", {"model": str(model)}:
                self.model = model
                self._calls.folder = payload.get("cwd") or self.folder
            case "event_msg", _:
                return self._read_event(payload)
            case "response_item", _:
                self._read_response(payload)
            case "compacted", _:
                self._read_compaction(payload.get("message") or "")
            case kind, _ if kind not in _ROWS:
                self.unknown += 1
            case _:
                pass
        return None

    def _read_start(self, session: Json) -> None:
        self.folder = self._calls.folder = session["cwd"]
        if session.get("history_mode") == "paginated":
            self._calls.has_all_events = True
        is_fork = session.get("forked_from_id") or session.get("history_base")
        if is_fork or "subagent" in as_table(session, "source"):
            self._unanswered.append(_IN_PARENT)
        if is_fork and self._forked_at is None:
            self._forked_at = _seconds(self.turn.time)

    def _read_compaction(self, summary: str) -> None:
        """The rows before it stay in the file, unless the file starts here."""
        if self._total_usage is None and not self.turn.message:
            self._unanswered.append(OutOfSight("it may have run before the transcript starts"))
        if self.turn.message and summary.endswith(self.turn.message):
            self.turn.message = ""  # the model's notes to itself

    def _read_event(self, event: Json) -> AgentTurn | None:
        match event:
            case {"type": "task_started"}:
                ended = self.take()
                self._turn_began = event.get("started_at")
                return ended
            case {"type": "task_complete" | "turn_aborted"}:
                self.turn.interrupted = "reason" in event or bool(event.get("error"))
                return self.take()
            case {"type": "token_count", "info": dict()}:
                self._count(event["info"])
            case {"type": "item_completed", "item": {"type": "UserMessage"}}:
                self._prompted(text_of(event["item"]["content"]))
            case {"type": "item_completed", "item": {"type": "CommandExecution"}}:
                self._read_command(event["item"])
            case {"type": "item_completed", "item": {"type": "CollabAgentToolCall"}}:
                self._read_delegation(event["item"])
            case {"type": "exec_command_end"}:
                self._read_command(event)
            case {"type": "item_completed", "item": {"type": "FileChange"}}:
                self.turn.actions += self._calls.patch_ended(event["item"])
            case {"type": "patch_apply_end"}:
                self.turn.actions += self._calls.patch_ended(event)
            case {"type": "exited_review_mode" | "sub_agent_activity"}:
                self.turn.actions.append(IN_SUB_AGENT)
            case _:
                pass
        return None

    def _count(self, info: Json) -> None:
        # The row is written again, with the same total, whenever the rate limits change.
        if info["total_token_usage"] != self._total_usage:
            self._total_usage = info["total_token_usage"]
            usage = info["last_token_usage"]
            self.turn.used(usage["input_tokens"], usage["output_tokens"])

    def _read_command(self, event: Json) -> None:
        if event.get("source") == "user_shell":  # a message to the model has it too
            return
        if self._calls.has_outlived_its_turn(event):
            self._unanswered.extend(self._calls.command_ended(event))
        else:
            self._model_answers()
            self.turn.actions += self._calls.command_ended(event)

    def _read_delegation(self, call: Json) -> None:
        """Codex may stop before the hook for the sub-agent's start has run."""
        threads = set[str](call.get("receiver_thread_ids") or ())
        if call.get("tool") in ("spawn_agent", "send_input"):
            self._sub_agents |= threads
        elif call.get("tool") == "close_agent":
            self._sub_agents -= threads

    def _read_response(self, response: Json) -> None:
        match response:
            case {"type": "message", "role": "assistant"}:
                self._model_answers()
                self._read_words(text_of(response["content"]))
            case {"type": "message", "role": "user"}:
                self._read_context(text_of(response["content"]))
            case {"type": "agent_message"}:
                self._unanswered.append(IN_SUB_AGENT)
            case {"type": "function_call" | "custom_tool_call" | "local_shell_call"}:
                self._model_answers()
                self._calls.called(response)
            case {"type": "function_call_output" | "custom_tool_call_output"}:
                self.turn.actions += self._calls.answered(response)
            case _:
                pass

    def _read_words(self, text: str) -> None:
        if _IMPORTED_TOOL in text:
            self.turn.actions.append(_IN_ANOTHER_AGENT)
            return
        self.turn.message = text
        self.turn.is_copy = self._is_copied()

    def _read_context(self, text: str) -> None:
        """What Codex tells the model in the user's name."""
        if text.startswith("<subagent_notification>"):
            self._sub_agents = {thread for thread in self._sub_agents if thread not in text}
            self._unanswered.append(IN_SUB_AGENT)
        elif found := _USERS_COMMAND.match(text):
            command, code, output = found.groups()
            ran = Ran(command, exit_code_in(int(code)), output[-OUTPUT_KEPT:], self._calls.folder)
            self._unanswered.append(ran)

    def _is_copied(self) -> bool:
        if self._forked_at is None:
            return False
        if self._turn_began is not None:  # in whole seconds
            return self._turn_began < int(self._forked_at)
        written = _seconds(self.turn.time)
        return written is not None and written - self._forked_at < _COPYING_SECONDS


def _seconds(time: str | None) -> float | None:
    with suppress(ValueError):
        return datetime.fromisoformat(time or "").timestamp()
    return None


def folder_of(rollout: Path) -> str | None:
    """Where it worked. None for a sub-agent, which reports to an agent and not to the user."""
    for row in first_rows(rollout):
        payload = as_table(row, "payload")
        if "subagent" in as_table(payload, "source"):
            return None
        folder = payload.get("cwd")
        if isinstance(folder, str):
            return folder
    return None


def is_of_a_script(rollout: Path) -> bool:
    """Whether `codex exec` wrote it, which exits at the end of its turn."""
    return any(as_table(row, "payload").get("source") == "exec" for row in first_rows(rollout))


def is_in_a_turn(rollout: Path) -> bool:
    marks = _TURN_MARK.findall(end_of(rollout, _LAST_ROWS) or "")
    return not marks or marks[-1] == "task_started"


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
