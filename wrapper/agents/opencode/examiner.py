"""opencode as the examiner: an agent of our own, whose permissions come after the user's."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from ....core.records import Json
from ....core.tables import as_table, json_table
from ...install.entries import settings_in
from ..examiner import Examiner, Room, Usage
from ..launch import Launch
from . import CONFIG, home

_NAME = "holdsup-examiner"
_WRITING = ("write", "edit", "apply_patch")
_CONFIG_FILES = ("config.json", "opencode.json", "opencode.jsonc")


class OpencodeExaminer(Examiner):
    login = "Run `opencode auth login`."
    settings = (CONFIG, "OPENCODE_CONFIG")
    in_checkout = (".opencode",)

    def launch(self, program: str, room: Room, env: Mapping[str, str]) -> Launch:
        exam = os.path.relpath(room.exam, room.checkout)  # as it names a file to be edited
        permission: Json = {
            "*": "deny",
            **dict.fromkeys(("read", "glob", "grep", "list"), "allow"),
            "edit": {"*": "deny", f"{exam}/*": "allow"},
            "external_directory": {"*": "deny", f"{room.exam}/*": "allow"},
        }
        config = json_table(env.get(CONFIG, ""))
        config |= {
            "agent": {_NAME: {"mode": "primary", "permission": permission}},
            "mcp": {name: {"enabled": False} for name in _servers(env)},
            "plugin": [],
            "share": "disabled",
            **dict.fromkeys(("snapshot", "lsp", "formatter", "autoupdate"), False),
        }
        variables = {
            CONFIG: json.dumps(config),
            "OPENCODE_DB": str(room.private / "opencode.db"),
            "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
        }
        argv = [program, "run", "--pure", "--format=json", f"--agent={_NAME}", "--title=Exam"]
        return Launch(argv, variables)

    def hear(self, row: Json) -> None:
        part = as_table(row, "part")
        if row["type"] == "step_finish":
            self._hear_step(part)
        elif row["type"] == "tool_use" and part["tool"] in _WRITING:
            self.progress.refused_writes += part["state"]["status"] == "error"
        elif row["type"] == "error":
            details = as_table(row, "error", "data")
            status = f" ({details['statusCode']})" if "statusCode" in details else ""
            self.progress.error = f"{details.get('message') or row['error']['name']}{status}"

    def _hear_step(self, step: Json) -> None:
        progress, tokens = self.progress, step["tokens"]
        cached = int(tokens["cache"]["read"])
        read = int(tokens["input"] + tokens["cache"]["write"]) + cached
        progress.usage[step["id"]] = Usage(
            read, int(tokens["output"] + tokens["reasoning"]), cached
        )
        progress.has_declined = step.get("reason") == "content-filter"
        if step.get("cost"):  # 0 where it knows no price
            progress.dollars = (progress.dollars or 0) + float(step["cost"])


def _servers(env: Mapping[str, str]) -> set[str]:
    """Those in the user's files. It would start them, though it may call none."""
    folders = [home(), Path.home() / ".opencode", *filter(None, [env.get("OPENCODE_CONFIG_DIR")])]
    files = [Path(folder, name) for folder in folders for name in _CONFIG_FILES]
    files += map(Path, filter(None, [env.get("OPENCODE_CONFIG")]))
    return {name for file in files for name in as_table(settings_in(file), "mcp")}
