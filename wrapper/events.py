"""What happens in a conversation with an agent, in the same terms for every agent."""

from dataclasses import dataclass
from pathlib import Path

from ..core.records import Verdict
from ..history.events import Turn
from .transcripts.reader import AgentTurn


@dataclass(frozen=True, kw_only=True)
class HookEvent:
    """An event that the agent itself tells of."""

    folder: Path | None = None  # where it works now
    transcript: str | None = None
    key: str = ""  # the same for every hook that one event starts; empty where there is one hook


@dataclass(frozen=True, kw_only=True)
class Started(HookEvent):
    """The agent is heard from for the first time."""


@dataclass(frozen=True, kw_only=True)
class PromptSent(HookEvent):
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class CommandRan(HookEvent):
    sandboxed: bool


@dataclass(frozen=True, kw_only=True)
class MessageSent(HookEvent):
    """From an agent whose stop does not carry its words."""

    text: str


@dataclass(frozen=True, kw_only=True)
class Stopped(HookEvent):
    """The agent is about to stop, and waits for an answer."""

    message: str = ""
    rough_message: str = ""  # used only where the transcript has none
    model: str | None = None
    recorded: AgentTurn | None = None  # from an agent that sends its record along
    interrupted: bool = False


@dataclass(frozen=True)
class PromptSeen:
    """The screen shows that the user sent a prompt."""

    in_time: bool  # the agent has not yet had a chance to edit


@dataclass(frozen=True)
class TurnSeen:
    """A turn has ended, going by the screen, a transcript or the agent's API calls."""

    said: AgentTurn
    takes_feedback: bool = False


class FeedbackTyped:
    """Feedback is about to be typed at the prompt, where the agent has been idle."""


class Polled:
    """Time has passed. No hook fires for Esc or a failed request, but the transcript tells."""


class Exited:
    """The agent has gone."""


@dataclass(frozen=True)
class Judged:
    turn: Turn
    verdict: Verdict


@dataclass(frozen=True)
class TimedOut:
    """The agent's hook cannot wait any longer for this turn's verdict."""

    turn: Turn


@dataclass(frozen=True)
class Failed:
    """A fault of ours, through which we may have missed a turn."""

    cause: str


Event = (
    HookEvent | PromptSeen | TurnSeen | FeedbackTyped | Polled | Exited | Judged | TimedOut | Failed
)
