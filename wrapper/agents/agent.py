"""What holdsup asks of an agent. Only its names are required: every other part has a default."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ...core.records import Json
from ..command import Command
from ..events import HookEvent
from ..transcripts.reader import Reader
from . import hook_format
from .launch import Headless, Launch, Window

if TYPE_CHECKING:
    from ...evidence.workspaces import AgentSandbox
    from ..channel import Channel
    from ..install.setup import Setup, Target
    from ..replies import Reply
    from .examiner import Examiner


@dataclass(frozen=True)
class AgentRun:
    """What an entry point knows about one run of an agent."""

    folder: Path  # where it started
    command: Command | None = None  # where we started it
    transcript: Path | None = None
    ran_in_sandbox: bool | None = None  # as its hooks said of its commands
    conversation: str | None = None  # its own id for the one under way
    doorbell: Path | None = None  # a file that it may watch, to hear that we have news


class Agent(Protocol):
    name: str  # as in the registry and the history
    title: str  # as its makers write it
    command_variables: tuple[str, ...] = ()  # it sets one of these for the commands that it runs
    editor_variables: tuple[str, ...] = ()  # likewise, but also in an editor's terminals

    def sandbox(self, run: AgentRun) -> "AgentSandbox | None":
        """How far it is confined. Every entry point asks here, and confines the checks alike.

        Where it has a sandbox and we cannot tell what that allows, it allows nothing.
        """
        return None

    # `wrap` and `attempt`

    headless: Headless | None = None  # without it, `attempt` hands feedback over in a variable

    def folder(self, command: Command) -> Path:
        """Where it will work."""
        return Path.cwd()

    def launch(self, command: Command, channel: "Channel", window: Window) -> Launch:
        """How `wrap` starts and follows it. By default, turns are read from the screen."""
        return Launch(command.argv)

    # `--examiner`

    provider: str = "its model's provider"  # who gets what it reads
    # Patterns for the variables that tell its hooks and commands of the session that they are in.
    session_variables: tuple[str, ...] = ()

    def examiner(self) -> "Examiner | None":
        """For one run. None where we cannot start it with few enough rights."""
        return None

    # Hooks and MCP

    has_hooks: bool = False

    def setup(self, target: "Target") -> "Setup | None":
        """What `install` writes, and `doctor` looks for."""
        return None

    def event_in(self, payload: Json) -> HookEvent | None:
        """What a hook's call tells of. None where it is of no concern."""
        return hook_format.event_in(payload)

    def conversation_in(self, payload: Json) -> str:
        return hook_format.required(payload, "session_id")

    def answer(self, feedback: str | None, notice: str | None) -> Json:
        """What a hook prints, to send the agent back to work and to tell the user."""
        return hook_format.answer(feedback, notice)

    def answer_to(self, event: HookEvent, reply: "Reply", run: AgentRun) -> Json:
        """The same, for an agent that has more to say at some of its events."""
        return self.answer(reply.feedback, reply.notice)

    # Background work, and verdicts that come after its stop

    wakes_after_work: bool = False  # when background work ends, it has a turn and stops again
    reads_feedback_beside_a_prompt: bool = False

    def sub_agent_has_ended(self, id: str) -> bool:
        """For one whose end neither a hook nor the agent's own transcript has told of."""
        return False

    def is_headless(self, run: AgentRun) -> bool:
        """Whether it is known to exit at its stop, so that nothing reaches it later."""
        return bool(run.command and self.headless and self.headless.task_in(run.command))

    def can_be_reached(self, run: AgentRun) -> bool:
        """Whether it stays open after its stop, and `reach` can send it back to work."""
        return False

    def reach(self, run: AgentRun, feedback: str | None) -> bool:
        """Tell it that there is news. Returns whether it has taken the feedback."""
        return False

    def mcp_conversation(self, meta: Json) -> str | None:
        """The conversation that an MCP call is of. None stands for its latest turn under way."""
        return None

    # Transcripts

    reader: type[Reader] | None = None
    is_audited: bool = False

    def transcripts_of(self, root: Path) -> Iterable[Path]:
        """Those of this project, for `audit`."""
        return ()

    def transcript_of(self, conversation: str) -> Path | None:
        """For an MCP call in a conversation that no hook has told of."""
        return None


def folder_in(variable: str) -> Path | None:
    """Most agents have a variable that moves their settings."""
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
