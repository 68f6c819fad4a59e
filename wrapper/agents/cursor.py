"""Cursor, by its documented hooks. Its words and its commands each come in a hook of their own."""

from pathlib import Path

from ...core.records import Json
from ...evidence.workspaces import AgentSandbox
from ..events import CommandRan, HookEvent, MessageSent, PromptSent, Stopped
from ..install.entries import Hooks, JsonServer
from ..install.setup import Setup, Target
from . import hook_format
from .agent import Agent, AgentRun
from .hook_format import HOOK_SECONDS, required, text

_EVENTS = ("beforeSubmitPrompt", "afterShellExecution", "afterAgentResponse", "stop")


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    command_variables = ("CURSOR_AGENT",)
    has_hooks = True

    def sandbox(self, run: AgentRun) -> AgentSandbox | None:
        return None if run.ran_in_sandbox is False else AgentSandbox()

    def setup(self, target: Target) -> Setup:
        folder = (Path.home() if target.scope == "user" else target.root) / ".cursor"
        # Cursor's own limit is for a whole conversation. Ours is for each prompt.
        command = target.hook_command(self.name)
        handler = hook_format.handler(command, timeout=HOOK_SECONDS, loop_limit=None)
        handlers = {event: [handler] for event in _EVENTS}
        server = target.server_command("--cwd", "${workspaceFolder}")
        return Setup(
            Hooks(folder / "hooks.json", handlers, grouped=False, header={"version": 1}),
            JsonServer(folder / "mcp.json", ("mcpServers",), server),
            "Cursor shows no message from a hook: follow the verdicts with `holdsup watch`.",
        )

    def event_in(self, payload: Json) -> HookEvent | None:
        if hook_format.is_subagents(payload):
            return None
        folder = _folder_in(payload)
        match required(payload, "hook_event_name"):
            case "beforeSubmitPrompt":
                return PromptSent(folder=folder, text=text(payload, "prompt"))
            case "afterShellExecution":
                return CommandRan(folder=folder, sandboxed=payload.get("sandbox") is not False)
            case "afterAgentResponse":
                return MessageSent(folder=folder, text=text(payload, "text"))
            case "stop":
                completed = payload.get("status", "completed") == "completed"
                model = hook_format.model_in(payload)
                return Stopped(folder=folder, model=model, interrupted=not completed)
            case _:
                return None

    def conversation_in(self, payload: Json) -> str:
        return text(payload, "conversation_id") or required(payload, "session_id")

    def answer(self, feedback: str | None, notice: str | None) -> Json:
        return {"followup_message": feedback} if feedback else {}


def _folder_in(payload: Json) -> Path | None:
    match payload:
        case {"workspace_roots": [str(first), *_]}:
            return Path(first)
        case _:
            return hook_format.place_in(payload)["folder"]


AGENT = Cursor()
