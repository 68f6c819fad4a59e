"""Each agent's files and formats. `root` is the project, or None for the user's own settings."""

import json
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ...core.records import Json
from ..agents.hook_follower import HOOK_SECONDS
from ..standalone.homes import folder_in, home_of
from .entries import MARK, Entry, Hooks, JsonServer, TomlServer, WholeFile

_PROMPT_AND_STOP = ("UserPromptSubmit", "Stop")
_PLUGIN = Path(__file__).parents[1] / "agents" / "opencode_plugin.js"
# Codex hands an MCP server only the variables that are named for it.
_SERVER_VARIABLES = ["CODEX_HOME", "HOLDSUP_HOME", "HOLDSUP_SESSION", "XDG_STATE_HOME"]


class Setup(NamedTuple):
    hooks: Entry
    server: Entry
    next_step: str


def _codex(root: Path | None, program: Sequence[str]) -> Setup:
    folder = root / ".codex" if root else home_of("codex")
    handler = _handler(program, "codex", timeout=HOOK_SECONDS)
    limits = {"startup_timeout_sec": 60, "tool_timeout_sec": HOOK_SECONDS}
    defaults = {"env_vars": _SERVER_VARIABLES, **limits}
    return Setup(
        Hooks(folder / "hooks.json", _PROMPT_AND_STOP, handler),
        TomlServer(folder / "config.toml", "mcp_servers", _start(program), defaults),
        "Start `codex` and trust the two hooks when it asks. Until then it skips them in silence.",
    )


def _claude_code(root: Path | None, program: Sequence[str]) -> Setup:
    folder = root / ".claude" if root else home_of("claude-code")
    users_servers = (folder_in("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
    handler = _handler(program, "claude-code", timeout=HOOK_SECONDS)
    return Setup(
        Hooks(folder / "settings.json", _PROMPT_AND_STOP, handler),
        JsonServer(root / ".mcp.json" if root else users_servers, "mcpServers", _start(program)),
        "Start `claude` anew, and approve the holdsup server if it asks.",
    )


def _gemini(root: Path | None, program: Sequence[str]) -> Setup:
    settings = (root / ".gemini" if root else home_of("gemini")) / "settings.json"
    handler = _handler(program, "gemini", name="holdsup", timeout=HOOK_SECONDS * 1000)
    return Setup(
        Hooks(settings, ("BeforeAgent", "AfterAgent"), handler),
        JsonServer(settings, "mcpServers", _start(program)),
        "Start `gemini` anew. It runs hooks only in a folder that you trust.",
    )


def _opencode(root: Path | None, program: Sequence[str]) -> Setup:
    command = json.dumps([*program, "hook", "opencode"])
    plugin = _PLUGIN.read_text().replace("const COMMAND = null;", f"const COMMAND = {command};")
    plugins = (root / ".opencode" if root else home_of("opencode")) / "plugins"
    commented = (root or home_of("opencode")) / "opencode.jsonc"
    settings = commented if commented.exists() else commented.with_suffix(".json")
    start = {"type": "local", "command": [*program, "mcp"]}
    return Setup(
        WholeFile(plugins / "holdsup.js", f"// {MARK}, which replaces any edit.\n{plugin}"),
        JsonServer(settings, "mcp", start, {"timeout": HOOK_SECONDS * 1000}),
        "Start `opencode` anew.",
    )


def _cursor(root: Path | None, program: Sequence[str]) -> Setup:
    folder = root / ".cursor" if root else home_of("cursor")
    events = ("beforeSubmitPrompt", "afterShellExecution", "afterAgentResponse", "stop")
    # Cursor's own limit is for a whole conversation. Ours is for each prompt.
    handler = _handler(program, "cursor", timeout=HOOK_SECONDS, loop_limit=None)
    return Setup(
        Hooks(folder / "hooks.json", events, handler, grouped=False, header={"version": 1}),
        JsonServer(
            folder / "mcp.json", "mcpServers", _start(program, "--cwd", "${workspaceFolder}")
        ),
        "Cursor shows no message from a hook: follow the verdicts with `holdsup watch`.",
    )


def _copilot(root: Path | None, program: Sequence[str]) -> Setup:
    folder = root / ".github" if root else home_of("copilot")
    hooks = folder / "hooks" / "holdsup.json"
    servers = folder / ("mcp.json" if root else "mcp-config.json")
    handler = _handler(program, "copilot", timeoutSec=HOOK_SECONDS)
    defaults = {"type": "local", "tools": ["*"], "timeout": HOOK_SECONDS * 1000}
    return Setup(
        Hooks(hooks, _PROMPT_AND_STOP, handler, grouped=False, header={"version": 1}),
        JsonServer(servers, "mcpServers", _start(program), defaults),
        "Start `copilot` anew, and follow the verdicts with `holdsup watch`.",
    )


def _handler(program: Sequence[str], agent: str, **options: object) -> Json:
    return {"type": "command", "command": shlex.join([*program, "hook", agent]), **options}


def _start(program: Sequence[str], *options: str) -> Json:
    return {"command": program[0], "args": [*program[1:], "mcp", *options]}


SETUPS: dict[str, Callable[[Path | None, Sequence[str]], Setup]] = {
    "codex": _codex,
    "claude-code": _claude_code,
    "gemini": _gemini,
    "opencode": _opencode,
    "cursor": _cursor,
    "copilot": _copilot,
}
