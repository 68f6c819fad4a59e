"""opencode's messages and their parts, as its events and its store carry them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from ....core.actions import IN_SUB_AGENT, Edited
from ....core.records import Json
from ....core.tables import as_table
from ...transcripts.patches import edits_in_diff, edits_in_patch
from ...transcripts.plugins import actions_of_plugin
from ...transcripts.reader import AgentTurn, Reader
from .store import DATABASE_START, NEW_SESSION, rows_of

_EDIT_TOOLS = ("write", "edit", "multiedit", "apply_patch", "patch")
_OTHER_PARTS = frozenset(
    """text reasoning tool step-start step-finish patch snapshot file agent subtask retry
    compaction""".split()
)
_SESSION_ID = re.compile(rb'\{?\s*"(?:id|sessionID)": ?"ses_|\{"(?:info|messages)":.*?"id": ?"ses_')
_REMARKS = re.compile(
    r"\A\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n|\A\(no output\)"
    r"|\n*<(?:shell|bash)_metadata>\n[^<]*</\w+>\s*\Z"
)


class OpencodeReader(Reader):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path)
        self._sessions_seen: set[str] = set()  # in this turn; a sub-agent has one of its own

    @classmethod
    def recognises(cls, line: bytes) -> bool:
        if line.startswith(DATABASE_START):
            return True
        return _SESSION_ID.match(line.removeprefix(b"\xef\xbb\xbf")) is not None

    @classmethod
    def lines(cls, path: Path) -> Iterator[bytes]:
        return rows_of(path)

    def _read_row(self, row: Json) -> AgentTurn | None:
        self._sessions_seen.add(row.get("sessionID") or "")
        match row:
            case {"role": "user"}:
                self._sessions_seen.clear()
                self._prompted(row.get("text") or "")
                return self.take()
            case {"role": "assistant", "modelID": str(model)}:
                self.model = model
                self._read_reply(row)
            case {"type": "text", "text": str(text)} if text:
                self.turn.message = text
            case {"type": "tool", "tool": str(tool)}:
                self._read_call(tool, row["state"])
            case _ if row == NEW_SESSION:
                self.sessions += 1
                return self.take()
            case _ if row.get("type") not in _OTHER_PARTS:
                self.unknown += 1
            case _:
                pass
        return None

    def _read_reply(self, reply: Json) -> None:
        self._model_answers()
        self.folder = as_table(reply, "path").get("cwd") or self.folder
        times = as_table(reply, "time")
        if milliseconds := times.get("completed") or times.get("created"):
            time = datetime.fromtimestamp(milliseconds / 1000, UTC)
            self.turn.time = time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        tokens = reply["tokens"]
        cached = tokens["cache"]["read"] + tokens["cache"]["write"]
        self.turn.used(tokens["input"] + cached, tokens["output"] + tokens["reasoning"])
        self.turn.interrupted = "error" in reply

    def _read_call(self, tool: str, state: Json) -> None:
        given = as_table(state, "input")
        details = as_table(state, "metadata")
        is_completed = state["status"] == "completed"
        if tool == "task":
            is_on_record = details.get("sessionId", "?") in self._sessions_seen
            if details.get("background") or not is_on_record:
                self.turn.actions.append(IN_SUB_AGENT)
        elif tool == "bash" and (is_completed or "output" in details):  # else it never started
            output = _REMARKS.sub("", state.get("output") or details.get("output") or "")
            folder = given.get("workdir")
            folder = str(Path(self.folder or "", folder)) if folder else self.folder
            self.turn.ran(given["command"], details.get("exit"), output, folder)
        elif tool in _EDIT_TOOLS and is_completed:
            self.turn.actions += _edits(given, details) or [Edited(state["title"])]
        elif "_" in tool and is_completed:  # SERVER_TOOL
            self.turn.actions += actions_of_plugin(tool, given)


def _edits(given: Json, details: Json) -> list[Edited]:
    path = given.get("filePath")
    if path is None:
        return edits_in_patch(given.get("patchText") or "")
    if details.get("diff"):
        return edits_in_diff(path, details["diff"])
    if "content" in given:
        return [Edited(path, "" if details.get("exists") is False else None, given["content"])]
    edits: list[Json] = given.get("edits") or [given]
    return [Edited(path, edit.get("oldString"), edit.get("newString")) for edit in edits]
