"""Codex: two hooks, given and trusted with `-c` for this run, beside the user's own."""

import json
import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import cast

from ...core.records import Json
from ...evidence.workspaces import AgentSandbox
from ..channel import HOOK_COMMAND, Channel
from ..transcripts.codex import CodexReader
from ..transcripts.reader import AgentTurn
from .codex_trust import trust_for
from .command import Command
from .follower import Launch
from .hook_follower import HOOK_SECONDS, HookFollower

_NO_SANDBOX = "danger-full-access"


class Codex(HookFollower):
    name = "codex"
    reader_type = CodexReader

    @classmethod
    def folder(cls, command: Command) -> Path:
        return Path(command.value("-C", "--cd") or ".").absolute()

    @classmethod
    def sandbox(cls, command: Command) -> AgentSandbox | None:
        """By flags and config. Once a turn has ended, the rollout says what really held."""
        config = _config(command)
        if command.positions("--dangerously-bypass-approvals-and-sandbox", "--yolo"):
            return None
        if (mode := command.value("-s", "--sandbox") or config.get("sandbox_mode")) == _NO_SANDBOX:
            return None
        extras = config.get("sandbox_workspace_write") if mode == "workspace-write" else None
        return sandbox_of(cast("Json", extras) if isinstance(extras, dict) else {})

    def launch(self, command: Command, channel: Channel) -> Launch:
        if any(value.startswith("hooks") for value in command.values("-c", "--config")):
            return Launch(
                command.argv, without_signals="the command line sets Codex's hooks itself"
            )
        text = json.dumps(HOOK_COMMAND, ensure_ascii=False)
        hook = f'[{{hooks=[{{type="command",command={text},timeout={HOOK_SECONDS}}}]}}]'
        flags = ["-c", f"hooks.UserPromptSubmit={hook}", "-c", f"hooks.Stop={hook}"]
        if not (hashes := trust_for(command.start, flags)):
            return Launch(command.argv, without_signals="this Codex takes no hooks for one run")
        trusted = (
            f"{json.dumps(key)}={{trusted_hash={json.dumps(h)}}}" for key, h in hashes.items()
        )
        flags += ["-c", f"hooks.state={{{','.join(trusted)}}}"]
        # Any -c after a subcommand replaces those before it, so ours stand with the user's last.
        at = max(command.positions("-c", "--config"), default=0)
        remark = "Codex trusts two hooks of ours for this run. Your config is unchanged."
        return Launch(command.adding(*flags, at=at), {"HOLDSUP_CHANNEL": channel.address}, [remark])

    def read_turn(self, payload: Json) -> AgentTurn | None:
        turn = super().read_turn(payload)
        # A rollout elsewhere could be one that the sandboxed agent wrote itself.
        genuine = self.transcript and self.transcript.path.resolve().is_relative_to(_home())
        if genuine and (policy := cast("CodexReader", self.reader).sandbox_policy):
            self.turns.session.set_sandbox(sandbox_of(policy))
        return turn


def sandbox_of(policy: Json) -> AgentSandbox | None:
    if policy.get("type") in (_NO_SANDBOX, "external-sandbox"):
        return None
    writable = tuple(map(str, policy.get("writable_roots") or ()))
    return AgentSandbox(network=policy.get("network_access") is True, writable=writable)


def _home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").resolve()


def _config(command: Command) -> Json:
    names = ["config.toml", *(f"{name}.config.toml" for name in command.values("-p", "--profile"))]
    config: Json = {}
    for name in [] if command.positions("--ignore-user-config") else names:
        with suppress(OSError, ValueError):
            config |= tomllib.loads((_home() / name).read_text())
    for override in command.values("-c", "--config"):
        try:
            config |= tomllib.loads(override)
        except ValueError:  # Codex takes what is not TOML as a string
            key, _, value = override.partition("=")
            config[key] = value
    return config


FOLLOWER = Codex
