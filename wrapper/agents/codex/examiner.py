"""Codex as the examiner. It reads files only through a shell, which its own sandbox confines."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from ....core.project import make_private
from ....core.records import Json
from ....core.tables import as_table
from ...install.entries import settings_in
from ..examiner import Examiner, Room, Usage
from ..launch import Launch
from . import home

_PROFILE = "holdsup-examiner"
# The prompt says that nothing can be run.
_HOW_TO_WORK = "Use your shell to read and search files. Write files with apply_patch."
_FEATURES_OFF = (
    "hooks", "plugins", "apps", "memories", "multi_agent", "multi_agent_v2", "goals",
    "browser_use", "computer_use", "image_generation", "view_image", "tool_suggest",
    "skill_mcp_dependency_install", "shell_snapshot", "daemon_auto_start",
)  # fmt: skip
# Its JSON gives the usage only at the end. This log has that of each reply, and no content.
_LOG = "codex_otel.trace_safe"
_USAGE = re.compile(r" input_token_count=(\d+) output_token_count=(\d+)(?: cached_\w+=(\d+))?")
_NO_SANDBOX = re.compile(r"(?:bwrap|sandbox-exec): .*")


class CodexExaminer(Examiner):
    login = "Run `codex login`."
    settings = ("CODEX_HOME",)
    in_checkout = (".codex",)
    _has_run_a_command = False
    _sandbox_trouble: str | None = None

    def launch(self, program: str, room: Room, env: Mapping[str, str]) -> Launch:
        ours = {name: env[name] for name in ("HOLDSUP_REQUEST", "HOLDSUP_EXAM")}
        scratch = str(make_private(room.private / "tmp"))  # a shell keeps here-documents in it
        rights = _rights(Path(program), room) | {ours["HOLDSUP_REQUEST"]: "read", scratch: "write"}
        profile = {"filesystem": rights, "network": {"enabled": False}}
        overrides: Json = {
            "default_permissions": _PROFILE,
            "permissions": {_PROFILE: profile},
            "developer_instructions": _HOW_TO_WORK,
            "approval_policy": "never",
            "web_search": "disabled",
            "agents.enabled": False,
            "notify": [],
            "allow_login_shell": False,
            "shell_environment_policy": {"inherit": "core", "set": ours | {"TMPDIR": scratch}},
            "history.persistence": "none",
            "features": dict.fromkeys(_FEATURES_OFF, False),
            "mcp_servers": {name: {"enabled": False} for name in _servers()},
        }
        argv = [program, "exec", "--json", "--ephemeral", "--ignore-rules"]
        for key, value in overrides.items():
            argv += ["-c", f"{key}={_toml(value)}"]
        return Launch([*argv, "-"], {"RUST_LOG": f"error,{_LOG}=info"})

    def hear(self, row: Json) -> None:
        match row:
            case {"type": "item.completed", "item": {"type": "command_execution"}}:
                self._hear_command(row["item"])
            case {"type": "turn.completed"}:
                self.progress.error = None if self._has_run_a_command else self._sandbox_trouble
                usage = row["usage"]
                counts = (usage[f"{name}_tokens"] for name in ("input", "output", "cached_input"))
                self.progress.usage = {"all": Usage(*map(int, counts))}
            case {"type": "error", "message": str(message)}:
                self.progress.error = message
            case {"type": "turn.failed"}:
                self.progress.error = str(row["error"]["message"])
            case _:
                pass

    def _hear_command(self, command: Json) -> None:
        output = str(command["aggregated_output"])
        if trouble := _NO_SANDBOX.match(output):
            self._sandbox_trouble = f"its sandbox did not start: {trouble[0]}"
        else:
            self._has_run_a_command = True
        self.progress.refused_writes += "Read-only file system" in output

    def hear_log(self, line: str) -> bool:
        usage = self.progress.usage
        self.progress.refused_writes += "error=patch rejected" in line
        if (counts := _USAGE.search(line)) and "all" not in usage:
            usage[line] = Usage(*map(int, counts.groups("0")))
            self.progress.error = None
        return _LOG in line


def _rights(program: Path, room: Room) -> dict[str, str]:
    """The most particular path decides. Codex starts itself anew inside its sandbox."""
    installed = _installation(program)
    rights = {":minimal": "read", str(installed): "read"} if installed else {":root": "read"}
    hidden = [each for each in (*room.off_limits, home() / "sessions") if each.exists()]
    rights |= {str(each): "deny" for each in hidden if not set(each.parents) & set(hidden)}
    return rights | {str(room.checkout): "read", str(room.exam): "write"}


def _installation(program: Path) -> Path | None:
    """None behind a version manager's shim or a script, which may start it from anywhere."""
    real = program.resolve()
    if real.name == "codex.js":
        return next((each for each in reversed(real.parents) if each.name == "node_modules"), None)
    with real.open("rb") as file:
        if file.read(2) == b"#!" or not real.name.startswith("codex"):
            return None
    package = real.parent.parent  # with its own `rg`, where it was installed as one
    return package if (package / "codex-package.json").exists() else real


def _servers() -> set[str]:
    files = (home() / "config.toml", Path("/etc/codex/config.toml"))
    return {name for file in files for name in as_table(settings_in(file), "mcp_servers")}


def _toml(value: object) -> str:
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    pairs = (f"{_toml(key)}={_toml(inner)}" for key, inner in as_table(value).items())
    return f"{{{','.join(pairs)}}}"
