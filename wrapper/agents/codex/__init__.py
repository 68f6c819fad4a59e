"""Codex. Under `wrap` it gets our hooks, given and trusted with `-c`, beside the user's own."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.records import Json
from ....core.tables import as_table
from ....evidence.workspaces import AgentSandbox
from ...channel import HOOK_COMMAND, Channel
from ...command import Command
from ...events import HookEvent, PromptSent
from ...install.setup import Setup, Target
from ...replies import Reply
from ...transcripts.files import may_belong_to
from .. import hook_format
from ..agent import Agent, AgentRun, folder_in
from ..launch import Headless, Launch, Window
from . import hooks
from .queue import queue
from .transcript import CodexReader, folder_of, is_in_a_turn, is_of_a_script, latest_sandbox_policy
from .trust import trust_for

if TYPE_CHECKING:
    from ..examiner import Examiner

_NO_SANDBOX = "danger-full-access"


class Codex(Agent):
    name = "codex"
    title = "Codex"
    command_variables = ("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED")
    headless = Headless('codex exec "TASK"', modes=("exec", "e"))
    has_hooks = True
    reader = CodexReader
    is_audited = True
    provider = "OpenAI, or the provider that you have set up"
    session_variables = (
        "CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_*", "CODEX_MCP_PARENT*",
        "CODEX_PERMISSION_PROFILE", "CODEX_INTERNAL_*",
    )  # fmt: skip
    reads_feedback_beside_a_prompt = True

    def sandbox(self, run: AgentRun) -> AgentSandbox | None:
        """The rollout says what really held. Before there is one, the flags and the config do."""
        policy: Json = {}
        # A rollout elsewhere could be one that the sandboxed agent wrote itself.
        if run.transcript and run.transcript.resolve().is_relative_to(home().resolve()):
            policy = latest_sandbox_policy(run.transcript)
        if not policy and run.command:
            policy = _configured_policy(run.command)
        if policy.get("type") in (_NO_SANDBOX, "external-sandbox"):
            return None
        writable = tuple(map(str, policy.get("writable_roots") or ()))
        return AgentSandbox(network=policy.get("network_access") is True, writable=writable)

    def folder(self, command: Command) -> Path:
        return Path(command.value("-C", "--cd") or ".").absolute()

    def launch(self, command: Command, channel: Channel, window: Window) -> Launch:
        if any(value.startswith("hooks") for value in command.values("-c", "--config")):
            return Launch.without_hooks(command, "the command line sets Codex's hooks itself")
        flags = hooks.as_flags(hooks.entries(HOOK_COMMAND, window.checks))
        hashes = trust_for(command.start, flags)
        if not hashes:
            return Launch.without_hooks(command, "this Codex takes no hooks for one run")
        trusted = ",".join(
            f"{json.dumps(key)}={{trusted_hash={json.dumps(digest)}}}"
            for key, digest in hashes.items()
        )
        flags += ["-c", f"hooks.state={{{trusted}}}"]
        # Any -c after a subcommand replaces those before it, so ours stand with the user's last.
        at = max(command.positions("-c", "--config"), default=0)
        launch = Launch.with_hooks(command.adding(*flags, at=at), channel)
        launch.remarks.append(
            "Codex trusts holdsup's hooks for this run. Your config is unchanged."
        )
        return launch

    def examiner(self) -> "Examiner":
        from .examiner import CodexExaminer

        return CodexExaminer()

    def setup(self, target: Target) -> Setup:
        from .install import setup

        return setup(target)

    def answer_to(self, event: HookEvent, reply: Reply, run: AgentRun) -> Json:
        if isinstance(event, PromptSent) and reply.feedback:
            return self.answer(None, reply.notice) | hook_format.context(reply.feedback)
        return self.answer(reply.feedback, reply.notice)

    def sub_agent_has_ended(self, id: str) -> bool:
        """No hook tells of one that was closed or interrupted."""
        rollout = self.transcript_of(id)
        return rollout is not None and not is_in_a_turn(rollout)

    def is_headless(self, run: AgentRun) -> bool:
        return bool(run.transcript and run.transcript.is_file() and is_of_a_script(run.transcript))

    def can_be_reached(self, run: AgentRun) -> bool:
        if not (run.conversation and run.transcript and run.transcript.is_file()):
            return False
        return not is_of_a_script(run.transcript)

    def reach(self, run: AgentRun, feedback: str | None) -> bool:
        return bool(feedback) and queue(run, feedback)

    def mcp_conversation(self, meta: Json) -> str:
        """Each thread has a sandbox of its own, so the latest turn of any will not do."""
        return str(meta.get("threadId") or "")

    def transcripts_of(self, root: Path) -> list[Path]:
        plain = set(home().glob("*sessions/**/rollout-*.jsonl"))
        packed = home().glob("*sessions/**/rollout-*.jsonl.zst")
        paths = [*plain, *(path for path in packed if path.with_suffix("") not in plain)]
        # The names start with the time, so a thread comes before its forks.
        paths.sort(key=lambda path: (path.name, path))
        return [path for path in paths if may_belong_to(path, root, folder_of)]

    def transcript_of(self, conversation: str) -> Path | None:
        rollouts = home().glob("sessions/*/*/*/rollout-*.jsonl")
        return next((path for path in rollouts if path.stem.endswith(f"-{conversation}")), None)


def home() -> Path:
    return folder_in("CODEX_HOME") or Path.home() / ".codex"


def _configured_policy(command: Command) -> Json:
    """In the form that a rollout has."""
    if command.has("--dangerously-bypass-approvals-and-sandbox", "--yolo"):
        return {"type": _NO_SANDBOX}
    config = _config(command)
    mode = command.value("-s", "--sandbox") or config.get("sandbox_mode")
    if mode == "workspace-write":
        return {**as_table(config, "sandbox_workspace_write"), "type": mode}
    return {"type": _NO_SANDBOX} if mode == _NO_SANDBOX else {}


def _config(command: Command) -> Json:
    config: Json = {}
    if not command.has("--ignore-user-config"):
        profiles = [f"{name}.config.toml" for name in command.values("-p", "--profile")]
        for name in ["config.toml", *profiles]:
            with suppress(OSError, ValueError):
                config |= tomllib.loads((home() / name).read_text())
    for override in command.values("-c", "--config"):
        try:
            config |= tomllib.loads(override)
        except ValueError:  # Codex takes what is not TOML as a string
            key, _, value = override.partition("=")
            config[key] = value
    return config


AGENT = Codex()
