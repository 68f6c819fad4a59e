"""Claude Code as the examiner: five file tools, and none of the user's permissions."""

import json
from collections.abc import Mapping

from ....core.project import write_private
from ....core.records import Json
from ....core.tables import as_list, as_strings, as_table, only_keys
from ...install.entries import settings_in
from ..examiner import Examiner, Room, Usage
from ..launch import Launch
from . import home

_WRITING = ("Write", "Edit")
_FLAGS = (
    "--print", "--output-format=stream-json", "--verbose", "--include-partial-messages",
    "--restricted",  # no settings but ours, and no file outside the two folders
    "--safe-mode", "--strict-mcp-config", "--no-session-persistence",
    "--permission-mode=dontAsk", f"--tools=Read,Glob,Grep,{','.join(_WRITING)}",
)  # fmt: skip
# Of the user's settings, those that choose the model and reach it.
_CARRIED_OVER = (
    "model", "modelOverrides", "effortLevel", "env", "apiKeyHelper", "awsAuthRefresh",
    "awsCredentialExport", "gcpAuthRefresh", "forceLoginMethod", "forceLoginOrgUUID",
)  # fmt: skip


class ClaudeCodeExaminer(Examiner):
    login = "Run `claude auth login`."
    settings = ("CLAUDE_CONFIG_DIR",)
    _reply = ""  # the id of the one that is being streamed

    def launch(self, program: str, room: Room, env: Mapping[str, str]) -> Launch:
        theirs = settings_in(home() / "settings.json")
        settings = only_keys(theirs, _CARRIED_OVER)
        settings["disableAllHooks"] = True
        settings["permissions"] = {
            "allow": [f"Edit(/{room.exam}/**)"],
            "deny": as_strings(as_table(theirs, "permissions").get("deny")),
        }
        path = room.private / "settings.json"
        write_private(path, json.dumps(settings).encode())
        return Launch([program, *_FLAGS, "--settings", str(path), "--add-dir", str(room.exam)])

    def hear(self, row: Json) -> None:
        match row:
            case {"type": "stream_event"}:
                self._hear_event(as_table(row, "event"))
            case {"type": "system", "subtype": "api_retry"}:
                self.progress.error = f"{row.get('error')} ({row.get('error_status')})"
                # The first tries may renew a token.
                self.progress.is_hopeless = row.get("error_status") == 401 and row["attempt"] > 2
            case {"type": "result"}:
                self._hear_result(row)
            case _:
                pass

    def _hear_event(self, event: Json) -> None:
        """A reply's input is told at its start, and its output at its end."""
        usage = self.progress.usage
        if event["type"] == "message_start":
            self.progress.error = None
            self._reply = event["message"]["id"]
            usage[self._reply] = _usage(event["message"]["usage"])
        elif event["type"] == "message_delta":
            start, end = usage[self._reply], _usage(event["usage"])
            usage[self._reply] = Usage(
                max(start.tokens_in, end.tokens_in), end.tokens_out, max(start.cached, end.cached)
            )

    def _hear_result(self, row: Json) -> None:
        progress = self.progress
        progress.has_declined = row.get("stop_reason") == "refusal"
        progress.error = None
        if row.get("is_error") or row.get("subtype") != "success":
            said = row.get("result") or " ".join(as_strings(row.get("errors")))
            progress.error = str(said or row.get("subtype"))
        denied = map(as_table, as_list(row.get("permission_denials")))
        progress.refused_writes = sum(each.get("tool_name") in _WRITING for each in denied)
        if (total := _usage(row["usage"])).tokens_in:
            progress.usage = {"all": total}
            progress.dollars = float(row["total_cost_usd"])


def _usage(usage: Json) -> Usage:
    def count(name: str) -> int:
        return int(usage.get(f"{name}_tokens") or 0)

    cached = count("cache_read_input")
    return Usage(count("input") + count("cache_creation_input") + cached, count("output"), cached)
