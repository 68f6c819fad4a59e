"""What the agent said and did since it last stopped, from its hook calls and its transcript."""

import json
import time
from pathlib import Path

from ...core.records import Json
from ..transcripts.claude_code import ClaudeCodeReader
from ..transcripts.codex import CodexReader
from ..transcripts.gemini import GeminiReader
from ..transcripts.opencode import OpencodeReader
from ..transcripts.reader import AgentTurn, Reader
from ..transcripts.tail import Tail, size_of
from .calls import Call
from .notes import Notes

_TRANSCRIPT_LAG = 1.0


class _CopilotReader(Reader):
    """Only the words of `events.jsonl`."""

    def _read_row(self, row: Json) -> AgentTurn | None:
        match row:
            case {"type": "user.message"}:
                self.turn = AgentTurn()
            case {"type": "assistant.message", "data": {"content": str(text)}} if text:
                if not (row.get("agentId") or row["data"].get("parentToolCallId")):
                    self.turn.message, self.model = text, row["data"].get("model")
            case _:
                pass
        return None


_READERS: dict[str, type[Reader]] = {
    "codex": CodexReader,
    "claude-code": ClaudeCodeReader,
    "gemini": GeminiReader,
    "copilot": _CopilotReader,
}


def skip_transcript(notes: Notes, call: Call) -> None:
    """What it holds by now is not of the turn that begins."""
    notes.transcript = call.transcript_path or notes.transcript
    notes.offset = size_of(Path(notes.transcript)) if notes.transcript else 0


def may_have_edited(notes: Notes) -> bool:
    """In a turn that has not ended. A shell command can edit too."""
    if (tail := _tail(notes, _reader(notes))) is None or notes.agent == "copilot":
        return True
    return bool((turn := tail.take()) and (turn.edits or turn.commands))


def take_turn(notes: Notes, call: Call) -> tuple[AgentTurn, bool]:
    """The turn, and whether its commands are known."""
    if notes.agent == "cursor":
        recorded = AgentTurn(notes.message, commands=notes.commands)
        recorded.interrupted = call.status != "completed"
        notes.message, notes.commands = "", []
    elif notes.agent == "opencode":
        rows = (json.dumps(row).encode() for row in call.rows)
        recorded = next(OpencodeReader().turns(rows), None)
    else:
        recorded = _from_transcript(notes, call)
    turn = recorded or AgentTurn()
    turn.message = call.message or turn.message or call.prompt_response or ""
    turn.model = turn.model or (call.model if isinstance(call.model, str) else None)
    return turn, recorded is not None and notes.agent not in ("copilot", "cursor")


def _from_transcript(notes: Notes, call: Call) -> AgentTurn | None:
    if call.transcript_path and call.transcript_path != notes.transcript:
        notes.transcript, notes.offset = call.transcript_path, 0
    reader = _reader(notes)
    if (tail := _tail(notes, reader)) is None:
        return None
    deadline = time.monotonic() + _TRANSCRIPT_LAG
    tail.catch_up()
    while not _holds_last_words(reader, call) and time.monotonic() < deadline:
        time.sleep(0.02)
        tail.catch_up()
    turn, notes.offset = tail.take(), tail.offset
    if turn:
        turn.interrupted = False  # it is the agent's own hook that says it has stopped
    return turn


def _holds_last_words(reader: Reader, call: Call) -> bool:
    words = reader.turn.message.strip()
    return bool(words) and (call.message or words).strip().endswith(words)


def _reader(notes: Notes) -> Reader:
    return _READERS.get(notes.agent, Reader)()


def _tail(notes: Notes, reader: Reader) -> Tail | None:
    if notes.agent in _READERS and notes.transcript and Path(notes.transcript).is_file():
        return Tail(Path(notes.transcript), reader, notes.offset)
    return None
