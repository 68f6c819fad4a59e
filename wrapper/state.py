"""What one event of a conversation leaves for the next. Hooks store it, so names stay."""

from dataclasses import dataclass, field
from pathlib import Path

from ..verdicts.sessions.session import Session
from .agents.agent import Agent, AgentRun
from .command import Command
from .entry_point import EntryPoint
from .feedback import Rounds
from .pending import Task

FORMAT = 3


@dataclass
class Places:
    """The worktrees of the repository, by their roots."""

    joined: list[str] = field(default_factory=list[str])  # with a session, beside the first
    here: str | None = None  # which holds the agent's folder
    visited: list[str] = field(default_factory=list[str])  # by it or a sub-agent, in this turn
    latest: str | None = None  # where a turn was last judged
    unjudged: list[str] = field(default_factory=list[str])  # edited before a stop that was no end
    began: float = 0.0  # when this turn did, in seconds since 1970
    reflogs: dict[str, int] = field(default_factory=dict[str, int])  # their sizes then
    turns: int = 0  # in all of them


@dataclass
class State:
    agent: str = ""
    root: str | None = None
    folder: str | None = None  # where the agent started
    session: str | None = None
    conversation: str | None = None  # the agent's own id for it
    places: Places = field(default_factory=Places)

    working: bool = False  # a prompt came, and no stop since
    prompt: str | None = None  # the user's latest, as it may be stored
    missed_start: bool = False  # the session began in the middle of this turn
    unverifiable: str | None = None  # why no check of ours would be about the agent's work
    last_call: str = ""  # the key of the latest prompt or stop
    was_cleared: bool = False  # with work pending or a task, which the next conversation takes over

    pending: list[Task] = field(default_factory=list[Task])
    has_detached: bool = False  # the last turn left a process whose end nothing tells of
    paused_with: str | None = None  # the message of a stop that waits for that work
    scheduled: list[str] = field(default_factory=list[str])  # digests of the timers' prompts

    checked: str | None = None  # the id of the latest stop that is to have a verdict
    running: list[str] = field(default_factory=list[str])  # the commands that judge it
    awaited: str | None = None  # the same, while the agent waits for it
    interrupted: bool = False  # that turn was cut short, so it gets no feedback
    is_slow: bool = False  # the last checks took longer than anyone waits for a line
    rounds: Rounds = field(default_factory=lambda: Rounds(0))
    unsent: str | None = None  # feedback that came after the stop
    offered: list[str] = field(default_factory=list[str])  # verdicts in its inbox
    untold: list[str] = field(default_factory=list[str])  # the lines of verdicts that did so
    alarm: str | None = None  # of one of those, until the bell has rung

    transcript: str | None = None
    offset: int = 0  # where the turn under way starts in the transcript
    message: str = ""  # sent ahead of the stop
    sandboxed: bool | None = None  # whether any command ran in the agent's sandbox
    format: int = FORMAT

    @classmethod
    def of(cls, agent: Agent, session: Session, folder: Path) -> "State":
        return cls(
            agent=agent.name,
            root=str(session.project.root),
            folder=str(folder.absolute()),
            session=session.id,
            rounds=Rounds(session.settings.feedback_rounds),
        )

    @property
    def is_idle(self) -> bool:
        return not (self.working or self.awaited or self.paused_with is not None)

    def takes_feedback(self, entry_point: EntryPoint) -> bool:
        return entry_point.feedback and self.rounds.limit > 0

    def agent_run(self, command: Command | None = None, doorbell: Path | None = None) -> AgentRun:
        return AgentRun(
            folder=Path(self.folder or self.root or "."),
            command=command,
            transcript=Path(self.transcript) if self.transcript else None,
            ran_in_sandbox=self.sandboxed,
            conversation=self.conversation,
            doorbell=doorbell,
        )
