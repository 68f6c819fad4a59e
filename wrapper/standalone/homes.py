"""Where each agent keeps the user's own settings and transcripts."""

import os
from pathlib import Path


def home_of(agent: str) -> Path:
    match agent:
        case "codex":
            return folder_in("CODEX_HOME") or Path.home() / ".codex"
        case "claude-code":
            return folder_in("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"
        case "gemini":
            return (folder_in("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
        case "opencode":
            return (folder_in("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"
        case "copilot":
            return folder_in("COPILOT_HOME") or Path.home() / ".copilot"
        case _:
            return Path.home() / f".{agent}"


def folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
