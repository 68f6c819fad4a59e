"""Send a message to a running Codex. It shows as a prompt, once the thread is idle."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from ..agent import AgentRun

_PATIENCE_SECONDS = 10


def queue(run: AgentRun, message: str) -> bool:
    """Returns whether Codex has taken it."""
    if run.conversation is None or run.transcript is None:
        return False
    # `watch` may not have the agent's variables, but the rollout lies in its home.
    homes = [folder.parent for folder in run.transcript.parents if folder.name == "sessions"]
    environment = dict(os.environ)
    if homes:
        environment["CODEX_HOME"] = str(homes[0])
    argv = [*_program(run), "queue", "--thread", run.conversation, "--message", message]
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(
            argv,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
        return done.returncode == 0
    return False


def _program(run: AgentRun) -> list[str]:
    if run.command:
        return list(run.command.start)
    # Its hooks are told of the npm package, which need not be on PATH.
    if package := os.environ.get("CODEX_MANAGED_PACKAGE_ROOT"):
        return [str(Path(package, "bin", "codex.js"))]
    return ["codex"]
