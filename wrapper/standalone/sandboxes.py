"""How far an agent is confined. Hooks and MCP servers run outside that, so checks are put back in.

Where an agent has a sandbox and we cannot tell what it allows, it allows nothing.
"""

import json
import mmap
from contextlib import suppress
from pathlib import Path

from ...core.records import Json
from ...core.tables import as_table
from ...evidence.workspaces import AgentSandbox
from ..agents.codex import sandbox_of
from ..install.jsonc import Document
from .homes import home_of
from .notes import Notes

_MANAGED_CLAUDE_CODE = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))


def sandbox_for(agent: str, root: Path, notes: Notes) -> AgentSandbox | None:
    match agent:
        case "codex":
            return sandbox_of(_codex_policy(notes.transcript))
        case "claude-code":
            files = [folder / "managed-settings.json" for folder in _MANAGED_CLAUDE_CODE]
            files += [home_of(agent) / "settings.json", *(root / ".claude").glob("settings*.json")]
            return AgentSandbox() if any(map(_enables_sandbox, files)) else None
        case "copilot":
            return AgentSandbox() if _enables_sandbox(home_of(agent) / "settings.json") else None
        case "cursor":
            return None if notes.sandboxed is False else AgentSandbox()
        case "gemini" | "opencode":  # where these are confined, so is all that they start
            return None
        case _:
            return AgentSandbox()


def _codex_policy(rollout: str | None) -> Json:
    """Of the latest turn. In a rollout's strings, quotes are escaped, so none can pose as a row."""
    with (
        suppress(OSError, ValueError),
        Path(rollout or "").open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        end = len(data)
        while (found := data.rfind(b'"turn_context"', 0, end)) >= 0:
            file.seek(end := data.rfind(b"\n", 0, found) + 1)
            if (row := as_table(json.loads(file.readline()))).get("type") == "turn_context":
                return as_table(row, "payload", "sandbox_policy")
    return {}


def _enables_sandbox(settings: Path) -> bool:
    """Any file may switch it on and none off, since the agent may be able to write one."""
    try:
        return Document(settings.read_text()).get("sandbox", "enabled") is True
    except (OSError, ValueError):
        return False
