"""Claude Code. Under `wrap` it gets our hooks with `--settings`, which adds to the user's own."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.project import Project, write_private
from ....core.records import Json
from ....evidence.workspaces import AgentSandbox
from ...channel import HOOK_COMMAND, Channel
from ...command import Command
from ...events import HookEvent
from ...install.setup import Setup, Target
from ...replies import Reply
from ...transcripts.files import first_rows, may_belong_to
from ..agent import Agent, AgentRun, folder_in
from ..launch import Headless, Launch, Window
from ..settings import enables_sandbox, file_enables_sandbox
from . import hooks
from .transcript import ClaudeCodeReader

if TYPE_CHECKING:
    from ..examiner import Examiner

MANAGED_FOLDERS = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))


class ClaudeCode(Agent):
    name = "claude-code"
    title = "Claude Code"
    command_variables = ("CLAUDE_CODE_CHILD_SESSION",)  # since 2.1.172
    editor_variables = ("CLAUDECODE",)
    headless = Headless('claude -p "TASK"', modes=("-p", "--print"))
    has_hooks = True
    reader = ClaudeCodeReader
    is_audited = True
    provider = "Anthropic, or the provider that you have set up"
    session_variables = (
        "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_PLUGIN_*",
        "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_*SESSION*", "CLAUDE_CODE_SSE_PORT",
        "CLAUDE_CODE_MESSAGING_*", "CLAUDE_CODE_CHILD_*", "CLAUDE_CODE_STARTER_*", "CLAUDE_PID",
        "CLAUDE_EFFORT",
    )  # fmt: skip
    wakes_after_work = True
    reads_feedback_beside_a_prompt = True

    def sandbox(self, run: AgentRun) -> AgentSandbox | None:
        """Any settings may switch it on and none off, since the agent may be able to write some."""
        if any(map(file_enables_sandbox, _settings_files(run.folder))):
            return AgentSandbox()
        given = run.command.value("--settings") if run.command else None
        if given and _may_enable_sandbox(given, run.folder):
            return AgentSandbox()
        return None

    def launch(self, command: Command, channel: Channel, window: Window) -> Launch:
        if command.has("--bare", "--safe-mode"):
            return Launch.without_hooks(command, "Claude Code runs no hooks in this mode")
        try:
            settings = _given_settings(command.value("--settings"))
            for event, ours in hooks.entries(HOOK_COMMAND, window.checks).items():
                settings.setdefault("hooks", {}).setdefault(event, []).append({"hooks": ours})
        except (OSError, ValueError, AttributeError):
            return Launch.without_hooks(command, "the given --settings cannot be read")
        path = channel.folder / "settings.json"
        write_private(path, json.dumps(settings).encode())
        # Only the last --settings counts, so ours, with the user's in it, goes after theirs.
        theirs = command.value_position("--settings")
        at = 0 if theirs is None else theirs + 1
        return Launch.with_hooks(command.adding("--settings", str(path), at=at), channel)

    def examiner(self) -> "Examiner":
        from .examiner import ClaudeCodeExaminer

        return ClaudeCodeExaminer()

    def setup(self, target: Target) -> Setup:
        from .install import setup

        return setup(target)

    def event_in(self, payload: Json) -> HookEvent | None:
        # Cursor and Copilot also run the hooks in Claude Code's settings.
        is_cursors = "cursor_version" in payload
        is_copilots = "timestamp" in payload and "permission_mode" not in payload
        if is_cursors or is_copilots:
            return None
        return hooks.event_in(payload)

    def answer_to(self, event: HookEvent, reply: Reply, run: AgentRun) -> Json:
        return hooks.answer_to(event, reply, run.doorbell)

    def is_headless(self, run: AgentRun) -> bool:
        return not self.can_be_reached(run)

    def can_be_reached(self, run: AgentRun) -> bool:
        if run.command:
            return not run.command.has("-p", "--print")
        return not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")

    def reach(self, run: AgentRun, feedback: str | None) -> bool:
        """It calls our hooks when the file changes, and they fetch the news."""
        if run.doorbell:
            hooks.ring(run.doorbell)
        return False

    def transcripts_of(self, root: Path) -> list[Path]:
        # Its name for a folder fits others too, so the rows are asked as well.
        slug = re.sub(r"[^A-Za-z0-9]", "-", str(root))[:200]
        paths = sorted((home() / "projects").glob(f"{slug}*/*.jsonl"))
        return [path for path in paths if may_belong_to(path, root, _folder_of)]


def home() -> Path:
    return folder_in("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"


def _settings_files(folder: Path) -> Iterator[Path]:
    for managed in MANAGED_FOLDERS:
        yield managed / "managed-settings.json"
        yield from managed.glob("managed-settings.d/*.json")
    yield home() / "remote-settings.json"  # its copy of what the organisation's server sets
    yield home() / "settings.json"
    for project in {folder, Project.at(folder).root}:
        yield from project.glob(".claude/settings*.json")


def _is_inline(given: str) -> bool:
    return given.lstrip().startswith("{")


def _given_settings(given: str | None) -> Json:
    if given is None:
        return {}
    return json.loads(given if _is_inline(given) else Path(given).read_bytes())


def _may_enable_sandbox(given: str, folder: Path) -> bool:
    if _is_inline(given):
        return enables_sandbox(given)
    # What a pipe held, or a file that has gone, is not known.
    path = folder / given
    return not path.is_file() or file_enables_sandbox(path)


def _folder_of(transcript: Path) -> str | None:
    folders = (row.get("cwd") for row in first_rows(transcript))
    return next((folder for folder in folders if isinstance(folder, str)), None)


AGENT = ClaudeCode()
