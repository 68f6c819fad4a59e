"""Gemini CLI as the examiner. It gets a home of its own, which has only the user's login."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ....core.project import make_private, write_private
from ....core.records import Json
from ....core.tables import as_table, json_table, only_keys
from ...install.entries import settings_in
from ..examiner import Examiner, Room, Usage
from ..launch import Launch
from . import home

_READING = ["read_file", "list_directory", "glob", "grep_search"]
_WRITING = ["write_file", "replace"]
_LOGIN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env")
_CARRIED_OVER = ("model", "modelConfigs", "privacy", "billing")


class GeminiExaminer(Examiner):
    login = "Run `gemini`, and sign in."
    settings = ("GOOGLE_APPLICATION_CREDENTIALS",)
    in_checkout = (".gemini", ".env")

    def __init__(self) -> None:
        super().__init__()
        self._home: Path | None = None
        self._writes: set[str] = set()
        self._status = ""  # of a request that failed

    def launch(self, program: str, room: Room, env: Mapping[str, str]) -> Launch:
        self._home = make_private(room.private / ".gemini")
        for name in _LOGIN_FILES:
            if (home() / name).exists():
                (self._home / name).symlink_to(home() / name)
        write_private(self._home / "settings.json", json.dumps(_settings()).encode())
        write_private(self._home / "policies" / "examiner.toml", _policy(room.exam).encode())
        argv = [program, "--output-format=stream-json", "--skip-trust", "--approval-mode=default"]
        argv += ["--include-directories", str(room.exam), "--prompt", ""]
        variables = {
            "GEMINI_CLI_HOME": str(room.private),
            "TMPDIR": str(room.private),  # after an error, it leaves the whole chat there
            "GEMINI_SANDBOX": "false",  # a container would not have the folders
            "NO_BROWSER": "true",
        }
        return Launch(argv, variables)

    def hear(self, row: Json) -> None:
        match row:
            case {"type": "tool_use", "tool_name": str(tool)} if tool in _WRITING:
                self._writes.add(row["tool_id"])
            case {"type": "tool_result", "status": "error"}:
                self.progress.refused_writes += row["tool_id"] in self._writes
            case {"type": "error", "severity": "error"}:
                self.progress.error = str(row["message"])
            case {"type": "result", "status": "error"}:
                said = as_table(row, "error").get("message") or self.progress.error or "error"
                self.progress.error = f"{said}{self._status}"
            case _:
                pass

    def hear_log(self, line: str) -> bool:
        if status := re.fullmatch(r" +status: (\d{3}),?", line):
            self._status = f" ({status[1]})"
        # Without our rules it is offered no way to write, and would seem to find nothing.
        if "Policy file error" in line:
            self.progress.error = line
        return False

    def look(self) -> None:
        """Its output tells the usage only at the end."""
        for chat in self._home.glob("tmp/*/chats/*.jsonl") if self._home else ():
            with suppress(OSError, KeyError, TypeError, ValueError):
                for row in map(json_table, chat.read_bytes().splitlines()):
                    if tokens := as_table(row, "tokens"):
                        written = int(tokens["output"]) + int(tokens.get("thoughts", 0))
                        used = Usage(int(tokens["input"]), written, int(tokens.get("cached", 0)))
                        self.progress.usage[row["id"]] = used


def _settings() -> Json:
    theirs = settings_in(home() / "settings.json")
    return only_keys(theirs, _CARRIED_OVER) | {
        "security": {"auth": as_table(theirs, "security", "auth")},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "hooksConfig": {"enabled": False},
        "skills": {"enabled": False},
    }


def _policy(exam: Path) -> str:
    """The rule of the highest priority holds. A top-level argument starts with a NUL."""
    in_exam = rf'\x00"file_path":"{re.escape(str(exam))}/'
    upwards = r'\x00"file_path":"[^"]*/\.\./'
    rules: tuple[Json, ...] = (
        {"toolName": "*", "decision": "deny"},
        {"toolName": _READING, "decision": "allow"},
        {"toolName": _WRITING, "decision": "allow", "argsPattern": in_exam},
        {"toolName": _WRITING, "decision": "deny", "argsPattern": upwards},
    )
    lines: list[str] = []
    for priority, rule in enumerate(rules, 900):
        lines += ["[[rule]]", f"priority = {priority}"]
        lines += [f"{key} = {json.dumps(value)}" for key, value in rule.items()]
    return "\n".join(lines)
