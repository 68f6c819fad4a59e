"""What happens in a conversation with an agent, in the same terms for every agent."""

from dataclasses import dataclass
from pathlib import Path

from ..core.records import Verdict
from .pending import Task
from .transcripts.reader import AgentTurn


@dataclass(frozen=True, kw_only=True)
class HookEvent:
    """An event that the agent itself tells of."""

    folder: Path | None = None  # where it works now
    transcript: str | None = None
    conversation: str | None = None  # the agent's own id for it
    key: str = ""  # the same for every hook that one event starts; empty where there is one hook


@dataclass(frozen=True, kw_only=True)
class Started(HookEvent):
    """The agent has started, or has begun another conversation."""

    goes_on: bool = False  # in the same process as before, whose background work is still there


@dataclass(frozen=True, kw_only=True)
class Ended(HookEvent):
    goes_on: bool = False  # the user has cleared the conversation, and another follows


@dataclass(frozen=True, kw_only=True)
class Moved(HookEvent):
    """It works in another folder now."""


@dataclass(frozen=True, kw_only=True)
class PromptSent(HookEvent):
    text: str = ""
    is_from_a_person: bool = True  # and not from a timer, or from background work that has ended


@dataclass(frozen=True, kw_only=True)
class SubAgentStarted(HookEvent):
    id: str


@dataclass(frozen=True, kw_only=True)
class SubAgentEnded(HookEvent):
    id: str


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
    pending: tuple[Task, ...] | None = None  # None where only its transcript tells
    scheduled: tuple[str, ...] = ()  # the prompts that its timers will send


@dataclass(frozen=True, kw_only=True)
class CutShort(HookEvent):
    """Esc or a failed request has ended the turn."""


@dataclass(frozen=True, kw_only=True)
class LineAsked(HookEvent):
    """It has heard that we have news, and can show the user a line."""


@dataclass(frozen=True, kw_only=True)
class FeedbackAsked(HookEvent):
    """It is idle, and can be sent back to work."""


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
    """Time has passed. The transcript may tell of an end for which no hook fires."""


class Posted:
    """A person may have sent the agent a verdict."""


class KeptWaiting:
    """The agent has waited long enough for the user to wonder why."""


class Exited:
    """The agent has gone."""


@dataclass(frozen=True)
class Judged:
    stop: str  # the id of a `Checks`
    verdicts: tuple[tuple[Path, Verdict], ...]  # each after its worktree
    is_late: bool = False  # the hook that waited for them has gone


@dataclass(frozen=True)
class TimedOut:
    """The agent's hook does not wait any longer for this stop's verdicts."""

    stop: str
    is_at_the_limit: bool = True  # else it waited only a moment, for a line to show
    is_for_the_examiner: bool = False  # or the checks are done, and the exam is not written yet


@dataclass(frozen=True)
class Failed:
    """A fault of ours, through which we may have missed a turn."""

    cause: str


Event = (
    HookEvent
    | PromptSeen
    | TurnSeen
    | FeedbackTyped
    | Polled
    | Posted
    | KeptWaiting
    | Exited
    | Judged
    | TimedOut
    | Failed
)
