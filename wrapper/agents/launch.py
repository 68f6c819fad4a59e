"""How an agent is started: on the user's terminal by `wrap`, and without one by `attempt`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..command import Command

if TYPE_CHECKING:
    from ..channel import Channel
    from ..followers.follower import Follower
    from ..turns import Turns
    from ..view import View


@dataclass(frozen=True)
class Window:
    """What the user will see of a wrapped agent."""

    interactive: bool
    checks: Sequence[str] = ()  # the commands that it may have to wait for


@dataclass
class Launch:
    argv: list[str]
    env: dict[str, str] = field(default_factory=dict[str, str])  # additions
    remarks: list[str] = field(default_factory=list[str])  # for the user, before the agent starts
    follower: "Callable[[Turns, View], Follower] | None" = None  # else the screen is read
    takes_feedback: bool = False
    unverifiable: str | None = None  # why no check of ours would be about its work

    @classmethod
    def with_hooks(cls, argv: list[str], channel: "Channel") -> "Launch":
        """For an agent that is set up to call us on this channel."""
        from ..followers.hooks import HookFollower

        env = {"HOLDSUP_CHANNEL": channel.address}
        return cls(argv, env, follower=HookFollower, takes_feedback=True)

    @classmethod
    def without_hooks(cls, command: Command, why: str) -> "Launch":
        return cls(command.argv, remarks=[f"{why}, so turns are read from the screen."])


@dataclass(frozen=True)
class Headless:
    """Where an agent that runs without a terminal takes its task."""

    example: str
    flags: tuple[str, ...] = ()  # the task is the value of one of these,
    modes: tuple[str, ...] = ()  # or it stands by itself, beside one of these words
    transcript_variable: str | None = None  # where its output is more than its message

    def task_position(self, command: Command) -> int | None:
        if self.flags:
            at = command.value_position(*self.flags)
            return at if at is not None and at < len(command.arguments) else None
        if not any(mode in command.arguments for mode in self.modes):
            return None
        return self._lone_task_position(command.arguments)

    def task_in(self, command: Command) -> str | None:
        at = self.task_position(command)
        if at is None:
            return None
        return command.value(*self.flags) if self.flags else command.arguments[at]

    def with_task(self, command: Command, task: str) -> tuple[str, ...]:
        """The arguments of a command that may have a task of its own, or none."""
        words = list(command.arguments)
        at = self.task_position(command)
        if at is not None and (self.flags or _is_sentence(words[at])):
            if task not in words[at]:
                words[at] += f"\n\n{task}"
            return tuple(words)
        task = f"The task:\n{task}"  # a sentence, and no flag
        if self.flags:
            has_the_flag = bool(words) and words[-1] in self.flags
            return (*words, task) if has_the_flag else (*words, self.flags[0], task)
        mode = next((at for at, word in enumerate(words) if word in self.modes), None)
        if mode is None:
            return (self.modes[0], task, *words)
        # Not last, where a flag that takes a list would swallow it.
        return (*words[: mode + 1], task, *words[mode + 1 :])

    def _lone_task_position(self, words: Sequence[str]) -> int | None:
        plain = [at for at, word in enumerate(words) if not word.startswith("-")]
        # A flag's value is a plain word too, but seldom a sentence.
        places = [at for at in plain if _is_sentence(words[at])]
        places = places or [at for at in plain if words[at] not in self.modes]
        return places[-1] if places else None


def _is_sentence(word: str) -> bool:
    first, space, _ = word.lstrip().partition(" ")
    return bool(space) and "=" not in first
