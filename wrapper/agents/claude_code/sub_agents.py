"""What Claude Code's sub-agents did.

Each has a file, `SESSION/subagents/agent-ID.jsonl`. Older versions put its rows in the session's
own transcript: marked as a side chain, or inside progress rows.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ....core.actions import IN_SUB_AGENT, Action
from ....core.records import Json
from ....core.tables import as_table, json_table
from ...transcripts.files import lines_of
from .calls import Calls

_ACTING = ("bashCount", "editFileCount", "otherToolCount")
_MOST_ACTIONS = 1000  # that are held for one sub-agent until it ends


@dataclass
class _Record:
    calls: Calls
    actions: list[Action] = field(default_factory=list[Action])

    def add(self, actions: list[Action]) -> None:
        self.actions += actions
        if len(self.actions) > _MOST_ACTIONS:
            self.actions[: -_MOST_ACTIONS // 2] = [IN_SUB_AGENT]


class SubAgents:
    def __init__(self, beside: Path | None) -> None:
        self._beside = beside
        self._inline: dict[str, _Record] = {}  # the oldest rows name no agent, and share one
        self._started_by: dict[str, str] = {}  # agents by call
        self._ended: set[str] = set()
        self._open: set[str] = set()  # whose file is being read

    def read(self, agent: str, row: Json, call: str | None = None) -> None:
        if call:
            self._started_by[call] = agent
        if agent not in self._inline:
            self._inline[agent] = _Record(Calls(self._beside, self))
        record = self._inline[agent]
        record.add(record.calls.read(row))

    def started_by(self, call: str) -> str:
        """The result of one that was interrupted does not name it."""
        return self._started_by.pop(call, "")

    def has_ended(self, agent: str) -> bool:
        return agent in self._ended

    def take(self, agent: str, since: str | None, until: str | None, report: Json) -> list[Action]:
        """What it did between these times. It may be given more work later."""
        self._ended.add(agent)
        inline = self._inline.pop(agent, None) or self._inline.pop("", None)
        record = self._from_file(agent, since, until) or inline
        calls = report.get("totalToolUseCount")
        if record is None:
            counts = as_table(report, "toolStats")
            has_only_read = calls == 0 or (counts and not any(map(counts.get, _ACTING)))
            return [] if has_only_read else [IN_SUB_AGENT]
        actions = [*record.actions, *record.calls.end_turn()]
        is_whole = record.calls.answers >= (calls or 0)
        return actions if is_whole else [*actions, IN_SUB_AGENT]

    def _from_file(self, agent: str, since: str | None, until: str | None) -> _Record | None:
        if self._beside is None or agent in self._open or not re.fullmatch(r"[\w-]+", agent):
            return None
        name = f"agent-{agent}.jsonl"
        self._open.add(agent)
        try:
            for path in (self._beside / "subagents" / name, self._beside.with_name(name)):
                with suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
                    return self._read_file(path, since, until)
        finally:
            self._open.discard(agent)
        return None

    def _read_file(self, path: Path, since: str | None, until: str | None) -> _Record | None:
        record = _Record(Calls(self._beside, self))
        has_rows = False
        for line in lines_of(path):
            row = json_table(line)
            time = row.get("timestamp")
            if time and not (since or time) <= time <= (until or time):
                continue
            if row.get("type") in ("user", "assistant"):
                has_rows = True
                record.add(record.calls.read(row))
            elif isinstance(prompt := as_table(row, "attachment").get("prompt"), str):
                record.calls.hear(prompt, time)
            elif not row and line.strip():
                record.add([IN_SUB_AGENT])
        return record if has_rows else None
